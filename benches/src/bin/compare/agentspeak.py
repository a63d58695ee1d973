"""Runs AgentSpeak files in the `agentspeak` package, and prints its best time and its answer."""

import sys
import time
from collections.abc import Iterator

import agentspeak
import agentspeak.runtime
import agentspeak.stdlib

actions = agentspeak.Actions(agentspeak.stdlib.actions)
answers: list[float] = []


@actions.add(".print", 2)
def keep_answer(
    agent: agentspeak.runtime.Agent, term: agentspeak.Literal, intention: agentspeak.runtime.Intention
) -> Iterator[None]:
    """Each program ends by printing a word and a number."""
    answers.append(agentspeak.grounded(term.args[1], intention.scope))
    yield


def seconds_to_run(paths: list[str]) -> float:
    """Leaves out the time that it takes to read the files."""
    environment = agentspeak.runtime.Environment()
    for path in paths:
        with open(path, encoding="utf-8") as source:
            environment.build_agent(source, actions)
    start = time.process_time()
    environment.run()
    return time.process_time() - start


print(min(seconds_to_run(sys.argv[1:]) for _ in range(3)), answers[-1])
