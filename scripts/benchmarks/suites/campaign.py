"""Whole commands of large sweeps, each against what its work alone would take."""

import json
import os
import resource
import shutil
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from benchmarks.outcome import Column, Outcome, Table
from benchmarks.process import Unavailable, announce
from benchmarks.product import Job, Product, Report
from benchmarks.settings import REPOSITORY, Settings
from benchmarks.suites.gpu import product_on_one_gpu

REFERENCE_RUNS = 32768
LARGE_RESULT_BYTES = 20e9

TABLE = Table(
    "Seconds of a whole command, and in its kernels. The ratio is of the first to the reference.",
    (
        Column("row", "row", width=12),
        Column("runs", "runs", ",d", 10),
        Column("seconds", "seconds", ".3f"),
        Column("compute", "compute", ".3f"),
        Column("memory", "peak MB", ".0f"),
        Column("reference", "reference", width=34),
        Column("reference_seconds", "its seconds", ".3f"),
        Column("ratio", "ratio", ".3f"),
    ),
)


def example(name: str, runs: int, times: Job) -> dict[str, object]:
    """A job of configs/, with measures only unless `times` asks for frames."""
    job: dict[str, object] = json.loads((REPOSITORY / f"configs/{name}.json").read_text())
    parameters, old_times = job["parameters"], job["time"]
    assert isinstance(parameters, dict) and isinstance(old_times, dict)
    next(value for value in parameters.values() if isinstance(value, dict))["count"] = runs
    old_times.update({"frames": 0, "samples": 31, **times})
    return {"measure": {"height": "z"}} | job


def stopping_early(name: str, runs: int, times: Job, share: float) -> Job:
    """A random share of the runs stops after a hundredth of the time."""
    job = example(name, runs, times)
    assert isinstance(job["parameters"], dict)
    job["parameters"].update(draw={"uniform": [0, 1], "count": runs}, share=share)
    return job | {"sweep": "zip", "stop_when": f"draw < share && t > {times['stop']}/100"}


def solve_and_weigh(product: Product, job: Job, folder: Path) -> tuple[Report, float]:
    report = product.rehearse(job, folder)
    return report, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6


@dataclass(frozen=True)
class Timer:
    settings: Settings
    outcome: Outcome

    def solve(self, job: Job) -> tuple[Report, float]:
        """The median sample, with its peak memory. That is known only for all children of a process."""
        product = product_on_one_gpu(self.settings)
        timings = []
        for _ in range(self.settings.samples):
            with ProcessPoolExecutor(1) as process:
                timings.append(process.submit(solve_and_weigh, product, job, self.settings.scratch).result())
        self.outcome.device = timings[0][0].device
        return sorted(timings, key=lambda timing: timing[0].wall_seconds)[len(timings) // 2]

    def compare(self, row: str, job: Job, reference: str, seconds: Callable[[Report], float]) -> None:
        report, memory = self.solve(job)
        reference_seconds = seconds(report)
        figures = {"seconds": report.wall_seconds, "compute": report.seconds["compute"], "memory": memory}
        self.outcome.add(
            TABLE,
            {
                "row": row,
                "runs": report.runs,
                **figures,
                "reference": reference,
                "reference_seconds": reference_seconds,
                "ratio": report.wall_seconds / reference_seconds,
            },
        )


def million(timer: Timer, row: str) -> None:
    rate = timer.solve(example("ks", REFERENCE_RUNS, {}))[0].rate
    job = example("ks", 10**6, {})
    timer.compare(row, job, "its steps at the 32,768-run rate", lambda report: report.steps / rate)


def scaling(timer: Timer, row: str) -> None:
    short = {"stop": 0.1, "samples": 1}
    tenth = timer.solve(example("lorenz", 10**6, short))[0].wall_seconds
    timer.compare(row, example("lorenz", 10**7, short), "ten commands of a tenth", lambda _: 10 * tenth)


def plain_write_seconds(path: Path, size: int) -> float:
    piece = os.urandom(1 << 20)
    path.unlink(missing_ok=True)
    start = time.perf_counter()
    with path.open("wb", buffering=0) as file:
        for _ in range(size // len(piece)):
            file.write(piece)
    return time.perf_counter() - start


def large_result(timer: Timer, row: str, runs: int) -> None:
    if shutil.disk_usage(timer.settings.scratch).free < 1.1 * LARGE_RESULT_BYTES:
        raise Unavailable("the temporary folder is too small")
    job = example("ks", runs, {"frames": round(LARGE_RESULT_BYTES / runs / 256 / 8)})

    def reference(report: Report) -> float:
        size = report.result.stat().st_size
        return statistics.median(
            plain_write_seconds(report.result, size) for _ in range(timer.settings.samples)
        )

    timer.compare(row, job, "plainly writing as many bytes", reference)


def early_stops(timer: Timer, row: str, name: str, runs: int, times: Job) -> None:
    steady = timer.solve(stopping_early(name, runs // 8, times, 0))[0]
    job = stopping_early(name, runs, times, 0.9)
    timer.compare(row, job, "its steps where no run stops", lambda report: report.steps / steady.rate)


MEASUREMENTS: dict[str, Callable[[Timer, str], None]] = {
    "million": million,
    "scaling": scaling,
    "write-runs": lambda timer, row: large_result(timer, row, 315000),
    "write-frames": lambda timer, row: large_result(timer, row, 3000),
    "early-ks": lambda timer, row: early_stops(timer, row, "ks", 400000, {"stop": 1500}),
    "early-lorenz": lambda timer, row: early_stops(
        timer, row, "lorenz", 4000000, {"stop": 1000, "step": 0.001, "samples": 1}
    ),
}
ROWS = list(MEASUREMENTS)


def run(settings: Settings, outcome: Outcome) -> None:
    for row in filter(settings.wants, ROWS):
        announce(row)
        with outcome.noting(row):
            MEASUREMENTS[row](Timer(settings, outcome), row)
