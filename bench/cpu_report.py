"""The figures on the CPU. A job whose check failed is not timed."""

import subprocess
from collections.abc import Iterator

from cases import JOBS
from tables import Row, Table, ratio
from tools import Tools


def job_row(tools: Tools, job: str, threads: int, with_opencv: bool) -> Row:
    import cpu  # only here, so that the GPU's figures need no OpenCV

    times = {}
    try:
        command = tools.build / "weft"
        if with_opencv:
            times = cpu.measure(job, command, threads)
        else:
            times = {"weft": cpu.weft_time(job, command, threads)}
    except (OSError, subprocess.CalledProcessError) as error:
        tools.fail(f"{job} on the CPU", str(error))
    weft, opencv = times.get("weft"), times.get("opencv")
    return {"Job": job, "weft": weft, "OpenCV": opencv, "OpenCV / weft": ratio(opencv, weft)}


def cpu_tables(
    tools: Tools, jobs: list[str], peers: list[str], threads: list[int]
) -> Iterator[Table]:
    right = tools.right_cases("cpu", (JOBS[job] for job in jobs))
    for count in threads:
        rows: list[Row] = [
            job_row(tools, job, count, "opencv" in peers) if JOBS[job] in right else {"Job": job}
            for job in jobs
        ]
        title = f"Jobs on {count} CPU thread{'s' * (count > 1)}, in microseconds"
        yield Table(title, rows).with_means("OpenCV / weft")
