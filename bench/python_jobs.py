"""One job on PyTorch's tensors, by weft and by its peers. Prints a line once all are compiled,
waits for the standard input to end, then prints as JSON each one's microseconds on the wall clock.

Usage: python_jobs.py JOB DEVICE THREADS [PEER...]"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from itertools import cycle, islice
from typing import Any

import torch
import torch_jobs
from cases import JOBS

import weft

COLD_BYTES = 256 << 20
ROUNDS = 5
CALLS_PER_ROUND = {"cpu": 2, "cuda": 40}


def contenders(job: str, peers: tuple[str, ...]) -> dict[str, Callable[..., Any]]:
    plan = weft.plan(JOBS[job].text)
    found: dict[str, Callable[..., Any]] = {"weft": plan}
    if "torch" in peers:
        found["torch.compile"] = torch.compile(getattr(torch_jobs, job), dynamic=False)
    if "torchvision" in peers:
        from torchvision_jobs import SEQUENCES

        if job in SEQUENCES:
            found["torchvision"] = SEQUENCES[job]
    return found


def cold_inputs(job: str, device: str) -> list[dict[str, Any]]:
    layouts = JOBS[job].inputs.split()
    first = {each.split("=")[0]: torch_jobs.random_input(each, device) for each in layouts}
    count = COLD_BYTES // sum(tensor.nbytes for tensor in first.values()) + 1
    return [{name: tensor.clone() for name, tensor in first.items()} for _ in range(count)]


def microseconds(call: Callable[..., Any], copies: list[dict[str, Any]], device: str) -> float:
    turns, count, rounds = cycle(copies), CALLS_PER_ROUND[device], []
    for _ in range(ROUNDS + 1):
        start = time.perf_counter()
        for inputs in islice(turns, count):
            call(**inputs)
        getattr(torch, device).synchronize()
        rounds.append(time.perf_counter() - start)
    return 1e6 * statistics.median(rounds[1:]) / count


def main(job: str, device: str, threads: str, *peers: str) -> None:
    weft.set_threads(int(threads))
    torch.set_num_threads(int(threads))
    calls, copies = contenders(job, peers), cold_inputs(job, device)
    for call in calls.values():
        call(**copies[0])
    getattr(torch, device).synchronize()
    print("compiled", flush=True)
    sys.stdin.read()
    print(json.dumps({name: microseconds(call, copies, device) for name, call in calls.items()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
