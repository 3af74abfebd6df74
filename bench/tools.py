"""Runs the benchmark's programs so that one failure costs one figure."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cases import Case

Figures = dict[str, float]
Request = tuple[str, ...]

TIME_LIMIT = 150  # seconds for one process


def run_program(
    command: Sequence[str | Path], lines: str = "", cache: str | None = None
) -> tuple[str, str | None]:
    """Gives what the program printed, and why it failed if it did."""
    environment = os.environ | ({"WEFT_CACHE_DIR": cache} if cache else {})
    try:
        done = subprocess.run(
            command, input=lines.encode(), capture_output=True, timeout=TIME_LIMIT, env=environment
        )
    except subprocess.TimeoutExpired as expired:
        return (expired.stdout or b"").decode(), f"no end after {TIME_LIMIT} s"
    except OSError as error:
        return "", str(error)
    cause = done.stderr.decode(errors="replace").strip()[:1500] or f"status {done.returncode}"
    return done.stdout.decode(), cause if done.returncode else None


class Tools:
    def __init__(self, build: Path) -> None:
        self.build = build
        self.failures: list[str] = []

    def fail(self, what: str, cause: str) -> None:
        self.failures.append(f"{what}: {cause}")
        print(f"FAILED {what}: {cause}", file=sys.stderr, flush=True)

    def right_cases(self, device: str, cases: Iterable[Case]) -> set[Case]:
        """Those whose outputs on the device satisfy the reference."""

        def passes(case: Case) -> bool:
            _, cause = run_program([self.build / "bench_check", device, *case.fields()])
            if cause:
                self.fail(f"check {' '.join(case.fields())}", cause)
            return not cause

        listed = list(cases)
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            return {case for case, ok in zip(listed, pool.map(passes, listed), strict=True) if ok}

    def measure(self, requests: list[Request], cache: str | None = None) -> dict[Request, Figures]:
        """Asks bench_gpu, and starts it again after a request that fails."""
        answers: dict[Request, Figures] = {}
        while requests:
            lines = "".join("\t".join(request) + "\n" for request in requests)
            output, cause = run_program([self.build / "bench_gpu"], lines, cache)
            figures = [json.loads(line) for line in output.splitlines()]
            answers.update(zip(requests, figures, strict=False))
            if cause:
                self.fail(" ".join(requests[min(len(figures), len(requests) - 1)]), cause)
            requests = requests[len(figures) + 1 :]
        return answers
