"""The time a user waits for the example job, from starting the command to its exit."""

import statistics
from pathlib import Path

from benchmarks.outcome import Column, Outcome, Row, Table
from benchmarks.process import PREPARATION_LIMIT, Failed
from benchmarks.product import Product, Report
from benchmarks.settings import REPOSITORY, Settings

JOB = "configs/ks.json"
ROWS = ["command"]
PHASES = ("setup", "compile", "compute", "transfer", "write", "total")

COLUMNS = (
    Column("cache", "kernel cache"),
    Column("median", "median", ".3f"),
    Column("minimum", "minimum", ".3f"),
    *(Column(phase, phase, ".3f") for phase in PHASES),
)


def solve_with_caches_in(folder: Path, settings: Settings, result: Path) -> Report:
    # CUDA keeps compiled code in a cache of its own, which would make a cold start look warm.
    caches = {"GPUSOLVE_CACHE": folder / "gpusolve", "CUDA_CACHE_PATH": folder / "cuda"}
    for cache in caches.values():
        cache.mkdir(parents=True, exist_ok=True)
    environment = {variable: str(cache) for variable, cache in caches.items()}
    return Product(settings.program, "auto", environment).solve_file(
        REPOSITORY / JOB, result, PREPARATION_LIMIT
    )


def summarise(cache: str, reports: list[Report]) -> Row:
    return {
        "cache": cache,
        "median": statistics.median(report.wall_seconds for report in reports),
        "minimum": min(report.wall_seconds for report in reports),
        **{phase: statistics.median(report.seconds[phase] for report in reports) for phase in PHASES},
    }


def run(settings: Settings, outcome: Outcome) -> None:
    if not (REPOSITORY / JOB).is_file():
        raise Failed(f"{JOB} is missing")
    result = settings.scratch / "result.h5"
    folders = [settings.scratch / f"caches-{sample}" for sample in range(settings.samples)]
    # The first pass finds each folder empty and fills it for the second.
    for cache in ("cold", "warm"):
        reports = [solve_with_caches_in(folder, settings, result) for folder in folders]
        caption = (
            f"Wall-clock seconds of `gpusolve {JOB}`, which writes {result.stat().st_size / 1e6:.0f} MB: "
            "median and minimum,\nthen the median of each phase that gpusolve reports."
        )
        outcome.device = reports[0].device
        outcome.add(Table(caption, COLUMNS), summarise(cache, reports))
