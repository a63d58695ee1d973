"""Evaluates BBOB functions with `ioh`.

Each line of input is the JSON of [function, instance, genomes]. Each line of output lists how far
the genomes' values are above the function's optimum.
"""

import functools
import json
import sys

import ioh


@functools.cache
def load(function: int, instance: int, genes: int) -> ioh.problem.BBOB:
    return ioh.get_problem(function, instance, genes, ioh.ProblemClass.BBOB)


for line in sys.stdin:
    function, instance, genomes = json.loads(line)
    problem = load(function, instance, len(genomes[0]))
    optimum = problem.optimum.y
    print(json.dumps([problem(genome) - optimum for genome in genomes]), flush=True)
