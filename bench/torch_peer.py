"""Has torch.compile build every job at once, each in a process, and then times them in turn."""

import json
import os
import select
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from tools import TIME_LIMIT, Tools


class TorchPeer(ExitStack):
    def __init__(
        self, tools: Tools, jobs: list[str], script: str = "torch_jobs.py", *options: str
    ) -> None:
        """The script takes a job and the options, and answers with a line of JSON."""
        super().__init__()
        self.tools, self.script, self.options = tools, script, options
        self.workers = {job: self.start(job) for job in jobs}

    def start(self, job: str) -> tuple[subprocess.Popen[bytes], IO[bytes]]:
        log = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        process = subprocess.Popen(
            [sys.executable, Path(__file__).with_name(self.script), job, *self.options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            bufsize=0,
            env=os.environ | {"TORCHINDUCTOR_COMPILE_THREADS": "1"},
        )
        self.enter_context(process)
        self.callback(process.kill)
        return process, log

    def reply(self, job: str, deadline: float) -> bytes:
        """The worker's next line. Without one, the job has failed and is dropped."""
        process, log = self.workers[job]
        assert process.stdout
        ready, _, _ = select.select([process.stdout], [], [], max(deadline - time.monotonic(), 0))
        line = process.stdout.readline() if ready else b""
        if not line:
            process.kill()
            log.seek(0)
            self.tools.fail(f"torch {job}", log.read().decode(errors="replace")[-500:] or "timeout")
            del self.workers[job]
        return line

    def wait_until_compiled(self) -> None:
        deadline = time.monotonic() + TIME_LIMIT
        for job in list(self.workers):
            self.reply(job, deadline)

    def times(self) -> dict[str, Any]:
        times = {}
        for job, (process, _) in list(self.workers.items()):
            assert process.stdin
            process.stdin.close()
            if line := self.reply(job, time.monotonic() + TIME_LIMIT):
                times[job] = json.loads(line)
        return times
