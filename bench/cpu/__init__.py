"""Times a job on the CPU: weft beside OpenCV, on cold data, with the same number of threads."""

import json
import statistics
import subprocess
import time
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np

from cases import JOBS
from cpu.opencv_jobs import SEQUENCES, Array, Call

# As `weft bench` has them.
COLD_BYTES = 256 << 20
ROUNDS = 5
CALLS_PER_ROUND = 8

FLOATS = {"f16": np.float16, "f32": np.float32}


def random_input(description: str, generator: np.random.Generator) -> Array:
    """For such as "photo=u8:2160x3840x3"."""
    element, sizes = description.split("=")[1].split(":")
    shape = [int(size) for size in sizes.split("x")]
    if element == "u8":
        return generator.integers(0, 256, shape, dtype=np.uint8)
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


def opencv_times(job: str, threads: int) -> dict[str, float]:
    """Microseconds for each of the job's sequences. Only intermediates may be in the caches."""
    cv2.setNumThreads(threads)
    generator = np.random.default_rng(1)
    first = [random_input(text, generator) for text in JOBS[job].inputs.split()]
    count = COLD_BYTES // (sum(array.nbytes for array in first) + 1) + 1
    copies = [first] + [[array.copy() for array in first] for _ in range(count - 1)]
    times = {}
    for name, sequence in SEQUENCES[job].items():
        bind = sequence(*first)
        times[name] = median_time([bind(*inputs) for inputs in copies])
    return times


def weft_time(job: str, weft: Path, threads: int) -> float:
    case = JOBS[job]
    command = [str(weft), "bench", "--device", "cpu", "--threads", str(threads), "--json"]
    printed = subprocess.check_output([*command, case.text, *case.inputs.split()])
    return float(json.loads(printed)["microseconds"])


def measure(job: str, weft: Path, threads: int) -> dict[str, float]:
    """Microseconds for weft, and for OpenCV's fastest sequence."""
    return {
        "weft": weft_time(job, weft, threads),
        "opencv": min(opencv_times(job, threads).values()),
    }
