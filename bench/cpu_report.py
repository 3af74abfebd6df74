"""The figures on the CPU. A program whose check failed is not timed."""

import subprocess
from collections.abc import Callable, Iterator
from functools import partial

from cases import JOBS, Case
from tables import Row, Table, ratio
from tools import Tools

OPERATION_SIZES = ((1920, 1080), (64, 64))
RATIO = "OpenCV / weft"


class CpuReport:
    """Imports `cpu` only when it runs, so that the GPU's figures need no OpenCV."""

    def __init__(self, tools: Tools, peers: list[str], threads: list[int]) -> None:
        self.tools = tools
        self.with_opencv = "opencv" in peers
        self.threads = threads

    def figures(self, case: Case, opencv_time: Callable[[int], float], threads: int) -> Row:
        import cpu

        try:
            weft = cpu.weft_figures(case, self.tools.build / "weft", threads)
        except (OSError, subprocess.CalledProcessError) as error:
            self.tools.fail(f"{case.text} on the CPU", str(error))
            return {}
        opencv = opencv_time(threads) if self.with_opencv else None
        return {
            "weft": weft["microseconds"],
            "OpenCV": opencv,
            RATIO: ratio(opencv, weft["microseconds"]),
            "Scratch, KiB": weft["scratch_bytes"] // 1024,
        }

    def timed(
        self, title: str, entries: list[tuple[Row, Case, Callable[[int], float]]]
    ) -> Iterator[Table]:
        right = self.tools.right_cases("cpu", (case for _, case, _ in entries))
        for count in self.threads:
            rows = [
                names | (self.figures(case, opencv_time, count) if case in right else {})
                for names, case, opencv_time in entries
            ]
            where = f"on {count} CPU thread{'s' * (count > 1)}"
            yield Table(f"{title} {where}, in microseconds", rows).with_means(RATIO)

    def jobs(self, jobs: list[str]) -> Iterator[Table]:
        import cpu

        yield from self.timed(
            "Jobs", [({"Job": job}, JOBS[job], partial(cpu.opencv_job_time, job)) for job in jobs]
        )

    def operations(self) -> Iterator[Table]:
        import cpu.opencv_operations

        for width, height in OPERATION_SIZES:
            yield from self.timed(
                f"Operations at {width} x {height}",
                [
                    (
                        {"Program": case.text, "Inputs": case.inputs},
                        case,
                        partial(cpu.opencv_operation_time, case, function),
                    )
                    for case, function in cpu.opencv_operations.operations(width, height).items()
                ],
            )

    def tables(self, jobs: list[str], sections: list[str]) -> Iterator[Table]:
        if "jobs" in sections:
            yield from self.jobs(jobs)
        if "chains" in sections:
            yield from self.operations()
