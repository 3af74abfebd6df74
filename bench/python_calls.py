"""Prints as JSON the host's microseconds for each way to add two 8 x 8 images from Python.

Usage: python_calls.py FRAMEWORK DEVICE"""

import itertools
import json
import sys
import timeit
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy

import weft

ROUNDS, CALLS = 20, 100
WAYS = {
    "Plan with out=": "plan(a, b, out=c)",
    "Plan": "plan(a, b)",
    "weft.add": "weft.add(a, b)",
    "weft.run": "weft.run('add(a, b)', a=a, b=b)",
    "A new constant": "plan(a, next(numbers))",
    "Chain and finish": "(weft.value(a) + b).finish()",
    "The framework's a + b": "a + b",
}


def image_and_wait(framework: str, device: str) -> tuple[Any, Callable[[], object]]:
    module = import_module(framework)
    zeros = numpy.zeros((8, 8), "u1")
    if framework == "jax":
        return module.device_put(zeros, module.devices(device)[0]), lambda: None
    if framework == "cupy":
        return module.array(zeros), module.cuda.Device().synchronize
    if framework == "torch":
        return module.tensor(zeros, device=device), getattr(module, device).synchronize
    return zeros, lambda: None


def main(framework: str, device: str) -> None:
    a, wait = image_and_wait(framework, device)
    names = {"weft": weft, "plan": weft.plan(lambda a, b: a + b), "a": a, "b": a + 1, "c": a + 2}
    names["numbers"] = itertools.cycle(range(256))  # more than a plan remembers
    times = {}
    for way, statement in WAYS.items():
        if framework != "jax" or "out=" not in statement:
            rounds = timeit.repeat(statement, wait, number=CALLS, repeat=ROUNDS, globals=names)
            times[way] = 1e6 * min(rounds) / CALLS
    print(json.dumps(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
