"""An iteration of CG and BiCGSTAB on one core and on all, and the reading of a Matrix Market file."""

import os
import statistics
import time
from functools import partial
from pathlib import Path

import scipy.io

from benchmarks import process
from benchmarks.krylov import KrylovTrial, System, write_matrix_market
from benchmarks.launch import EIGEN
from benchmarks.matrices import cloud, drifting, lattice
from benchmarks.outcome import Column, Outcome, Table
from benchmarks.product import Product, write_job
from benchmarks.settings import Settings
from benchmarks.trial import run_trials

SYSTEMS = {
    "cg-4k": System(partial(lattice, 16), 35, "cg", "jacobi"),
    "cg-262k": System(partial(lattice, 64), 55, "cg", "jacobi"),
    "cloud-33k": System(partial(cloud, 33_000), 105, "cg", "jacobi"),
    "bicgstab-4k": System(partial(drifting, 16), 25, "bicgstab", "jacobi"),
    "bicgstab-262k": System(partial(drifting, 64), 35, "bicgstab", "jacobi"),
}
THREADS = {"one": 1, "all": len(os.sched_getaffinity(0))}
CONTESTS = {
    f"{name}-{cores}": (system, threads)
    for name, system in SYSTEMS.items()
    for cores, threads in THREADS.items()
}
ROWS = [*CONTESTS, "read"]
REFUSED_STATUS = 2
READ_SIDE = 61  # for a file of 200 MB

READ_TABLE = Table(
    "Seconds to read a Matrix Market file on all cores. Reading is a whole command that is refused for"
    " a matrix that is not square; the setup also checks a square one and lays it out. The ratio is of"
    " mmread's time to the reading's.",
    (
        Column("row", "row"),
        Column("megabytes", "MB", ".0f"),
        Column("read_seconds", "gpusolve reading", ".3f"),
        Column("setup_seconds", "gpusolve setup", ".3f"),
        Column("mmread_seconds", "mmread", ".3f"),
        Column("tocsr_seconds", "mmread + tocsr", ".3f"),
        Column("ratio", "ratio", ".2f"),
    ),
)


def scipy_seconds(path: os.PathLike[str]) -> tuple[float, float]:
    """Until the entries are read, and until they are in compressed rows."""
    start = time.perf_counter()
    entries = scipy.io.mmread(path)
    read = time.perf_counter() - start
    entries.tocsr()
    return read, time.perf_counter() - start


def reading_seconds(product: Product, job: Path) -> float:
    start = time.perf_counter()
    process.run([product.program, job, "--device", "cpu"], statuses=[REFUSED_STATUS])
    return time.perf_counter() - start


def time_reading(settings: Settings, product: Product, outcome: Outcome) -> None:
    path = settings.scratch / "read.mtx"
    square = lattice(READ_SIDE, weighted=True)
    matrix = write_matrix_market(square, path)
    job = {"task": "linsolve", "matrix": matrix, "rhs": 1, "max_iterations": 1}
    reports = [product.rehearse(job, settings.scratch, runs_may_fail=True) for _ in range(settings.samples)]
    outcome.device = reports[0].device
    setup = statistics.median(report.seconds["setup"] for report in reports)
    write_matrix_market(square[:, :-1], path)
    refused, _ = write_job(job, settings.scratch)
    reading = statistics.median(reading_seconds(product, refused) for _ in range(settings.samples))
    figures = {"megabytes": path.stat().st_size / 1e6, "read_seconds": reading, "setup_seconds": setup}
    if settings.baselines:
        timings = [scipy_seconds(path) for _ in range(settings.samples)]
        read, compressed = map(statistics.median, zip(*timings, strict=True))
        figures |= {"mmread_seconds": read, "tocsr_seconds": compressed, "ratio": read / reading}
    outcome.add(READ_TABLE, {"row": "read", **figures})


def run(settings: Settings, outcome: Outcome) -> None:
    product = Product(settings.program, "cpu", {})
    trials = [KrylovTrial(name, system, (EIGEN,), threads) for name, (system, threads) in CONTESTS.items()]
    if any(map(settings.wants, CONTESTS)):
        run_trials(trials, settings, product, outcome)
    if settings.wants("read"):
        with outcome.noting("read"):
            time_reading(settings, product, outcome)
