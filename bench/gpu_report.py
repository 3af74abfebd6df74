"""The figures on a GPU. A program whose check failed is not timed."""

import tempfile
from collections.abc import Iterator

from cases import CHAINS, JOBS, PRIMITIVE_COUNTS, Case, primitive_cases
from tables import Cell, Row, Table, ratio
from tools import Figures, Request, Tools
from torch_peer import TorchPeer

SECTIONS = ("jobs", "layouts", "chains", "primitives", "host", "compile")
# The least that a primitive moves for each u32. The records are an eighth as many.
PRIMITIVE_BYTES = {"cumsum": 8, "select": 6, "difference": 6}


def timing(case: Case) -> Request:
    return ("time", *case.fields())


def primitive_requests(name: str, count: int) -> tuple[Request, Request]:
    """For weft and for CUB."""
    if name == "difference":
        return (name, str(count // 8)), ("cub", name, str(count // 8))
    return timing(primitive_cases(count)[name]), ("cub", name, str(count))


class GpuReport:
    def __init__(self, tools: Tools, jobs: list[str], peers: list[str], sections: list[str]):
        self.tools, self.peers, self.sections = tools, peers, sections
        self.jobs = {name: JOBS[name] for name in jobs}
        self.answers: dict[Request, Figures] = {}
        self.torch_times: dict[str, float] = {}

    def cases(self) -> Iterator[Case]:
        for job in self.jobs.values():
            if "jobs" in self.sections or "layouts" in self.sections:
                yield job
            if "layouts" in self.sections:
                yield from (job.at_odd_width(), job.on_region())
        if "chains" in self.sections:
            yield from CHAINS
        if "primitives" in self.sections:
            for count in PRIMITIVE_COUNTS:
                yield from primitive_cases(count).values()

    def other_requests(self) -> Iterator[Request]:
        yield ("bandwidth",)
        if "jobs" in self.sections and "npp" in self.peers:
            yield from (("npp", kind, job) for job in self.jobs for kind in ("usual", "tuned"))
        if "primitives" in self.sections:
            for count in PRIMITIVE_COUNTS:
                yield primitive_requests("difference", count)[0]
                if "cub" in self.peers:
                    yield from (primitive_requests(name, count)[1] for name in PRIMITIVE_BYTES)
        if "host" in self.sections:
            yield ("host",)

    def figure(self, request: Request, name: str = "microseconds") -> float | None:
        return self.answers.get(request, {}).get(name)

    def floor(self, size: Cell) -> float | None:
        return ratio(size, self.figure(("bandwidth",), "bytes_a_microsecond"))

    def costs(self, case: Case) -> Row:
        time = self.figure(timing(case))
        floor = self.floor(self.figure(timing(case), "bytes"))
        return {
            "weft": time,
            "Floor": floor,
            "weft / floor": ratio(time, floor),
            "Kernels": self.figure(timing(case), "kernels"),
            "Scratch bytes": self.figure(timing(case), "scratch_bytes"),
        }

    def jobs_table(self) -> Table:
        rows: list[Row] = []
        for name, job in self.jobs.items():
            weft = self.figure(timing(job))
            usual, tuned = (self.figure(("npp", kind, name)) for kind in ("usual", "tuned"))
            best = min((time for time in (usual, tuned) if time), default=None)
            torch = self.torch_times.get(name)
            peers: Row = {"NPP": usual, "NPP / weft": ratio(usual, weft), "NPP tuned": tuned}
            peers |= {"Best NPP / weft": ratio(best, weft)}
            peers |= {"torch.compile": torch, "torch / weft": ratio(torch, weft)}
            rows.append({"Job": name} | self.costs(job) | peers)
        return Table("Jobs, in microseconds", rows).with_means("NPP / weft", "Best NPP / weft")

    def layouts_table(self) -> Table:
        def time_a_byte(case: Case) -> float | None:
            return ratio(self.figure(timing(case)), self.figure(timing(case), "bytes"))

        rows: list[Row] = [
            {
                "Job": name,
                "Odd width": ratio(time_a_byte(job.at_odd_width()), time_a_byte(job)),
                "Unaligned region": ratio(time_a_byte(job.on_region()), time_a_byte(job)),
            }
            for name, job in self.jobs.items()
        ]
        return Table("Cost a pixel, relative to the aligned job", rows)

    def chains_table(self) -> Table:
        rows = [{"Program": c.text, "Inputs": c.inputs} | self.costs(c) for c in CHAINS]
        return Table("Other chains, in microseconds", rows)

    def primitives_table(self) -> Table:
        rows: list[Row] = []
        for name, size in PRIMITIVE_BYTES.items():
            for count in PRIMITIVE_COUNTS:
                weft, cub = primitive_requests(name, count)
                rows.append(
                    {
                        "Primitive": name,
                        "n": f"2^{count.bit_length() - 1}",
                        "weft": self.figure(weft),
                        "CUB": self.figure(cub),
                        "weft / CUB": ratio(self.figure(weft), self.figure(cub)),
                        "Floor": self.floor(size * count),
                        "Kernels": self.figure(weft, "kernels"),
                        "Scratch bytes": self.figure(weft, "scratch_bytes"),
                    }
                )
        return Table("Primitives on n u32, or in place on n/8 records, in microseconds", rows)

    def host_table(self) -> Table:
        labels = {
            "run": "A prepared run, in microseconds",
            "finish": "Recording and finishing again, in microseconds",
            "empty_launch": "An empty CUDA launch, in microseconds",
            "run_allocations": "Allocations by prepared runs",
        }
        rows: list[Row] = [
            {"What": label, "Figure": self.figure(("host",), key)} for key, label in labels.items()
        ]
        return Table("Host cost of the thumbnail chain", rows)

    def compile_table(self) -> Table:
        def preparing(case: Case) -> Request:
            return ("prepare", *case.fields())

        start = preparing(Case("a=u8:64", "a | add(1)"))
        first = [start, *(preparing(job) for job in self.jobs.values())]
        changed = [start, *(preparing(job.with_other_numbers()) for job in self.jobs.values())]
        with tempfile.TemporaryDirectory() as cache:
            cold = self.tools.measure(first + changed[1:], cache)
            warm = self.tools.measure(first, cache)
        rows: list[Row] = [
            {
                "Job": name,
                "Empty cache": cold.get(request, {}).get("milliseconds"),
                "From disk": warm.get(request, {}).get("milliseconds"),
                "Compiled by a second process": warm.get(request, {}).get("compiled"),
                "Compiled for other sizes and constants": (
                    cold.get(other, {}).get("compiled") if request != start else None
                ),
            }
            for name, request, other in zip(
                ["a process's first plan", *self.jobs], first, changed, strict=True
            )
        ]
        return Table("Preparing a plan, in milliseconds", rows)

    def tables(self) -> Iterator[Table]:
        wants_torch = "torch" in self.peers and "jobs" in self.sections
        with TorchPeer(self.tools, list(self.jobs) if wants_torch else []) as torch:
            right = self.tools.right_cases("cuda", self.cases())
            torch.wait_until_compiled()
            timed = [timing(case) for case in self.cases() if case in right]
            self.answers = self.tools.measure([*timed, *self.other_requests()])
            self.torch_times = torch.times()
        bandwidth = ratio(self.figure(("bandwidth",), "bytes_a_microsecond"), 1e6)
        yield Table("The card", [{"What": "Copy bandwidth, in TB/s", "Figure": bandwidth}])
        for section in self.sections:
            yield getattr(self, f"{section}_table")()
