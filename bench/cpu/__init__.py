"""Times weft and OpenCV on the CPU, on cold data, in microseconds."""

import json
import statistics
import subprocess
import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np
from cases import JOBS, Case

from cpu.opencv_jobs import SEQUENCES, Array, Call
from cpu.opencv_operations import Function

# As `weft bench` has them.
COLD_BYTES = 256 << 20
MOST_COPIES = 256
ROUNDS = 5
CALLS_PER_ROUND = 8

INTEGERS = {"u8": np.uint8, "u16": np.uint16, "i16": np.int16}
FLOATS = {"f16": np.float16, "f32": np.float32}


def random_input(description: str, generator: np.random.Generator) -> Array:
    """For such as "photo=u8:2160x3840x3"."""
    element, sizes = description.split("=")[1].split(":")
    shape = [int(size) for size in sizes.split("x")]
    if element in INTEGERS:
        return generator.integers(0, 1 << 16, shape, dtype=np.uint16).astype(INTEGERS[element])
    return (generator.random(shape, dtype=np.float32) + 0.5).astype(FLOATS[element])


def median_time(calls: list[Call]) -> float:
    for call in calls:
        call()
    turns = cycle(calls)
    rounds = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        for call in islice(turns, CALLS_PER_ROUND):
            call()
        rounds.append(time.perf_counter() - start)
    return statistics.median(rounds) / CALLS_PER_ROUND * 1e6


def cold_inputs(case: Case) -> list[list[Array]]:
    generator = np.random.default_rng(1)
    first = [random_input(text, generator) for text in case.inputs.split()]
    count = min(COLD_BYTES // (sum(array.nbytes for array in first) + 1) + 1, MOST_COPIES)
    return [first] + [[array.copy() for array in first] for _ in range(count - 1)]


def opencv_job_time(job: str, threads: int) -> float:
    """For the fastest of the job's sequences. Only intermediates may be in the caches."""
    cv2.setNumThreads(threads)
    copies = cold_inputs(JOBS[job])
    binds = (sequence(*copies[0]) for sequence in SEQUENCES[job].values())
    return min(median_time([bind(*inputs) for inputs in copies]) for bind in binds)


def opencv_operation_time(case: Case, function: Function, threads: int) -> float:
    cv2.setNumThreads(threads)
    return median_time(
        [partial(function, *inputs, function(*inputs, None)) for inputs in cold_inputs(case)]
    )


def weft_figures(case: Case, weft: Path, threads: int) -> dict[str, float]:
    command = [str(weft), "bench", "--device", "cpu", "--threads", str(threads), "--json"]
    return dict(json.loads(subprocess.check_output([*command, case.text, *case.inputs.split()])))
