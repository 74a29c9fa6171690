"""A baseline's process. It stays alive between cases, because starting CUDA or JAX is slower than a timing.

It prints DONE when it is ready. For each request, a line on standard input, it then times one case and
prints DONE, or FAILED and a reason. It is idle in between. If it ends, the next request starts it again.
"""

import contextlib
import os
import subprocess
import threading
from collections.abc import Sequence
from pathlib import Path

from benchmarks import process

DONE = "done"
FAILED = "failed"
NO_DEVICE_STATUS = 77


class Worker:
    def __init__(self, command: process.Command, environment: process.Environment, log: Path) -> None:
        self._command = command
        self._environment = environment
        self._log = log
        self._child: subprocess.Popen[str] | None = None

    def start(self, arguments: Sequence[str] = ()) -> subprocess.Popen[str]:
        with self._log.open("w") as messages:
            self._child = child = subprocess.Popen(
                [*self._command, *arguments],
                cwd=Path(__file__).parents[1],  # where Python finds this package
                env={**os.environ, **self._environment},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=messages,
                text=True,
            )
        self._await_reply(child, process.PREPARATION_LIMIT)
        return child

    def ask(self, request: str) -> None:
        child = self._child or self.start()
        assert child.stdin is not None
        with contextlib.suppress(BrokenPipeError):  # the missing reply reports it
            print(request, file=child.stdin, flush=True)
        self._await_reply(child, process.TIMING_LIMIT)

    def stop(self) -> None:
        if self._child:
            self._child.kill()
            self._child.communicate()
            self._child = None

    def _await_reply(self, child: subprocess.Popen[str], limit: float) -> None:
        assert child.stdout is not None
        watchdog = threading.Timer(limit, child.kill)
        watchdog.start()
        try:
            for line in child.stdout:
                word, _, reason = line.strip().partition(" ")
                if word == DONE:
                    return
                if word == FAILED:
                    raise process.Failed(reason)
            status = child.wait()
        finally:
            watchdog.cancel()
        self.stop()
        messages = self._log.read_text(errors="replace")
        if status == NO_DEVICE_STATUS:
            raise process.Unavailable(messages.strip().splitlines()[-1])
        if status < 0:
            messages += f"\nA signal ended it, as happens after {limit} s without an answer."
        raise process.failure(self._command, status, messages)
