"""The figures from Python. A job whose check failed is not timed."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cases import JOBS
from tables import Row, Table, ratio
from tools import Tools, run_program
from torch_peer import TorchPeer

FRAMEWORKS = {"cpu": ("numpy", "torch", "jax"), "cuda": ("torch", "cupy", "jax")}


def answer(tools: Tools, *command: str | Path) -> Any:
    printed, cause = run_program(command)
    if cause:
        tools.fail(" ".join(Path(word).name for word in command), cause)
    return None if cause else json.loads(printed)


def calls_table(tools: Tools, device: str) -> Table:
    in_c = answer(tools, tools.build / "bench_call", device)
    script = Path(__file__).with_name("python_calls.py")
    rows: list[Row] = [
        {"Arrays": framework, "C call": in_c}
        | (answer(tools, sys.executable, script, framework, device) or {})
        for framework in FRAMEWORKS[device]
    ]
    return Table(f"Host cost of a small call on {device}, in microseconds", rows)


def job_row(job: str, times: dict[str, float]) -> Row:
    row: Row = {"Job": job, "weft": times.get("weft")}
    for peer in ("torch.compile", "torchvision"):
        row |= {peer: times.get(peer), f"{peer} / weft": ratio(times.get(peer), times.get("weft"))}
    return row


def python_tables(
    tools: Tools, device: str, jobs: list[str], peers: list[str], threads: list[int]
) -> Iterator[Table]:
    right = tools.right_cases(device, (JOBS[job] for job in jobs))
    timed = [job for job in jobs if JOBS[job] in right]
    for count in threads if device == "cpu" else threads[:1]:
        with TorchPeer(tools, timed, "python_jobs.py", device, str(count), *peers) as workers:
            workers.wait_until_compiled()
            times = workers.times()
        place = f"{count} CPU thread{'s' * (count > 1)}" if device == "cpu" else "the GPU"
        rows = [job_row(job, times.get(job, {})) for job in jobs]
        table = Table(f"Jobs from Python on {place}, in microseconds", rows)
        yield table.with_means("torch.compile / weft")
    yield calls_table(tools, device)
