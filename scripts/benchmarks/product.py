"""Runs gpusolve through its public interface: a job file in, a result file and a report out."""

import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

from benchmarks import process
from benchmarks.schemes import Array

Job = Mapping[str, object]

SOME_RUNS_FAILED_STATUS = 3


@dataclass(frozen=True)
class Report:
    device: str
    runs: int
    steps: int
    seconds: dict[str, float]
    wall_seconds: float  # measured from outside, so it includes starting and ending the process
    result: Path

    @property
    def rate(self) -> float:
        return self.steps / self.seconds["compute"]

    def fields(self, names: Sequence[str], runs: Sequence[int]) -> Array:
        """A row for each of `runs`: its only frame, field after field, a complex value as two doubles."""
        with h5py.File(self.result, "r") as result:
            frames = [result[name][...].view(np.float64).reshape(self.runs, -1) for name in names]
        return np.hstack([frame[list(runs)] for frame in frames])


@dataclass(frozen=True)
class Product:
    program: Path
    device: str
    environment: process.Environment
    options: Sequence[str] = ()

    def solve_file(self, job: Path, result: Path, limit: float, runs_may_fail: bool = False) -> Report:
        report_file = result.with_suffix(".report.json")
        # gpusolve does no work when it finds the job's finished result.
        result.unlink(missing_ok=True)
        report_file.unlink(missing_ok=True)
        options = ["--quiet", "--device", self.device, *self.options]
        start = time.perf_counter()
        process.run(
            [self.program, job, "-o", result, "--report", report_file, *options],
            self.environment,
            limit,
            (0, SOME_RUNS_FAILED_STATUS) if runs_may_fail else (0,),
        )
        wall_seconds = time.perf_counter() - start
        try:
            report = json.loads(report_file.read_text())
            device = str(report["device"])
            return Report(device, report["runs"], report["steps"], report["seconds"], wall_seconds, result)
        except (OSError, ValueError, KeyError) as error:
            raise process.Failed(f"{self.program} left no usable report: {error!r}") from error

    def rehearse(self, job: Job, folder: Path, runs_may_fail: bool = False) -> Report:
        """Allows time for compiling on a busy machine."""
        return self.solve_file(*write_job(job, folder), process.PREPARATION_LIMIT, runs_may_fail)

    def time(self, job: Job, folder: Path, runs_may_fail: bool = False) -> Report:
        return self.solve_file(*write_job(job, folder), process.TIMING_LIMIT, runs_may_fail)


def write_job(job: Job, folder: Path) -> tuple[Path, Path]:
    """Returns the paths of the job and of its result."""
    (folder / "job.json").write_text(json.dumps(job))
    return folder / "job.json", folder / "result.h5"
