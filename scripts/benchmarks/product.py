"""Runs gpusolve through its public interface: a job file in, a result file and a report out."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks import process


@dataclass(frozen=True)
class Report:
    device: str
    steps: int
    seconds: dict[str, float]
    wall_seconds: float  # measured from outside, so it includes starting and ending the process

    @property
    def rate(self) -> float:
        return self.steps / self.seconds["compute"]


@dataclass(frozen=True)
class Product:
    program: Path
    options: Sequence[str]
    environment: process.Environment

    def solve(self, job: Path, result: Path) -> Report:
        report_file = result.with_suffix(".report.json")
        # gpusolve does no work when it finds the job's finished result.
        result.unlink(missing_ok=True)
        report_file.unlink(missing_ok=True)
        start = time.perf_counter()
        process.run(
            [self.program, job, "-o", result, "--quiet", "--report", report_file, *self.options],
            self.environment,
        )
        wall_seconds = time.perf_counter() - start
        try:
            report = json.loads(report_file.read_text())
            return Report(str(report["device"]), report["steps"], report["seconds"], wall_seconds)
        except (OSError, ValueError, KeyError) as error:
            raise process.Failed(f"{self.program} left no usable report: {error!r}") from error
