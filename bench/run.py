"""Checks weft's outputs against the reference, then times it beside its peers.

Prints Markdown tables. The exit status is 1 if any check or measurement failed."""

import argparse
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from cases import JOBS
from cpu_report import CpuReport
from gpu_report import SECTIONS, GpuReport
from python_report import python_tables
from tables import Table
from tools import Tools, run_program

PEERS = ("npp", "cub", "torch", "torchvision", "opencv")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="built with WEFT_BENCH")
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto")
    parser.add_argument(
        "--python", action="store_true", help="time the installed package, not the C library"
    )
    parser.add_argument("--jobs", nargs="+", choices=list(JOBS), default=list(JOBS))
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument(
        "--sections", nargs="+", choices=SECTIONS, default=list(SECTIONS), help="CPU: jobs, chains"
    )
    parser.add_argument("--threads", type=int, nargs="+", default=[1], help="on the CPU")
    parser.add_argument("--json", type=Path, help="where to save the figures; default: in BUILD")
    return parser.parse_args()


def has_gpu(build: Path) -> bool:
    return run_program([build / "bench_check", "cuda", "packed", "a=u8:1", "a | copy"])[1] is None


def tables(tools: Tools, arguments: argparse.Namespace) -> Iterator[Table]:
    on_gpu = arguments.device == "cuda" or (arguments.device == "auto" and has_gpu(tools.build))
    if arguments.python:
        device = "cuda" if on_gpu else "cpu"
        yield from python_tables(tools, device, arguments.jobs, arguments.peers, arguments.threads)
    elif on_gpu:
        yield from GpuReport(tools, arguments.jobs, arguments.peers, arguments.sections).tables()
    else:
        report = CpuReport(tools, arguments.peers, arguments.threads)
        yield from report.tables(arguments.jobs, arguments.sections)


def main() -> int:
    arguments = parse_arguments()
    tools = Tools(arguments.build.resolve())
    devices, cause = run_program([tools.build / "weft", "devices"])
    if cause:
        tools.fail("weft devices", cause)
    print(f"```\n{devices}```\n")
    made = []
    for table in tables(tools, arguments):
        print(table.markdown(), flush=True)
        made.append(asdict(table))
    report = {"devices": devices, "tables": made, "failures": tools.failures}
    (arguments.json or tools.build / "bench.json").write_text(json.dumps(report, indent=1))
    for failure in tools.failures:
        print(f"- Failed: {failure.splitlines()[0][:300]}")
    return 1 if tools.failures else 0


if __name__ == "__main__":
    sys.exit(main())
