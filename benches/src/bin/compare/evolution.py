"""Runs pymoo's NSGA-II or pycma with default settings, and prints one JSON object for each run.

    evolution.py nsga2 PROBLEM EVALUATIONS SEEDS
    evolution.py cmaes GENES EVALUATIONS

Times are processor seconds. They leave out imports, and both peers evaluate whole generations
through numpy.
"""

import json
import os
import sys
import time

# One core for each side. The linear algebra library reads this when it is imported.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy


def nsga2(name: str, evaluations: int, seeds: int) -> None:
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.optimize import minimize
    from pymoo.problems import get_problem

    for seed in range(1, seeds + 1):
        problem = get_problem(name)
        start = time.process_time()
        result = minimize(problem, NSGA2(pop_size=100), ("n_eval", evaluations), seed=seed)
        seconds = time.process_time() - start
        run = {"seconds": seconds, "genomes": result.X.tolist(), "scores": result.F.tolist()}
        print(json.dumps(run))


def cmaes(genes: int, evaluations: int) -> None:
    import cma

    # The sphere of `benches::genetic::Problem`, from our start and with our first step. Bounds are
    # left out, because they make pycma slower.
    optimum = 0.4 * 5.12 * numpy.sin(1.7 * numpy.arange(genes) + 0.3)
    step = min(1.2 / genes**0.5, 0.2) * 10.24
    start = time.process_time()
    strategy = cma.CMAEvolutionStrategy([0.0] * genes, step, {"seed": 1, "verbose": -9})
    while strategy.countevals < evaluations:
        batch = strategy.ask()
        strategy.tell(batch, ((numpy.array(batch) - optimum) ** 2).sum(axis=1).tolist())
    seconds = (time.process_time() - start) * evaluations / strategy.countevals
    best = strategy.result
    print(json.dumps({"seconds": seconds, "genomes": [best.xbest.tolist()], "scores": [[best.fbest]]}))


if sys.argv[1] == "nsga2":
    nsga2(sys.argv[2], int(sys.argv[3]), int(sys.argv[4]))
else:
    cmaes(int(sys.argv[2]), int(sys.argv[3]))
