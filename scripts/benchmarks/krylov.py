"""The time of one iteration of CG or BiCGSTAB. baselines/krylov.hpp is the C++ side.

Each side solves twice from a zero guess, cut off after few and after many iterations, so that the difference
of the times is free of all that is done once.

A baseline's case has the matrix in compressed rows (`starts`, `columns`, `values`), a matrix of blocks also
in compressed block rows (`block_starts`, ..), and for Jacobi the `inverses` of the diagonal blocks, entry by
entry. It answers with the `seconds` of an iteration and the norm of the `residual` after the few.
"""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import h5py
import numpy as np
import scipy.io
from numpy.typing import NDArray

from benchmarks import matrices
from benchmarks.case import Case
from benchmarks.launch import Baseline
from benchmarks.matrices import Matrix
from benchmarks.outcome import Column, Table
from benchmarks.process import Failed
from benchmarks.product import Job, Product, Report
from benchmarks.schemes import Array
from benchmarks.trial import Bench, Trial

FEW_ITERATIONS = 5
UNREACHABLE_TOLERANCE = 1e-300
AGREEMENT = 1e-6
# So small that CG on all the systems as one takes the steps that it takes on each.
LARGEST_SHIFT = 1e-9

TABLE = Table(
    "Microseconds an iteration, and the baseline's over gpusolve's. The command is all of gpusolve's, with"
    f" the iterations shown. The difference is of the residuals' norms after {FEW_ITERATIONS} iterations.",
    (
        Column("row", "row", width=18),
        Column("unknowns", "unknowns", ",d", 9),
        Column("entries", "entries", ",d", 10),
        Column("microseconds", "gpusolve", ".1f"),
        Column("baseline_microseconds", "baseline", ".1f"),
        Column("ratio", "ratio", ".2f", 6),
        Column("difference", "difference", ".0e"),
        Column("iterations", "iterations", "d"),
        Column("command_seconds", "command, s", ".2f"),
    ),
)


@dataclass(frozen=True)
class System:
    matrix: Callable[[], Matrix]
    iterations: int  # the many: too few to reach round-off, where gpusolve would stop
    method: str = "cg"
    preconditioner: str = "none"
    shifts: int = 1
    matrix_market: bool = False  # else gpusolve reads neighbour lists


def write_matrix_market(matrix: Matrix, path: Path) -> Job:
    scipy.io.mmwrite(path, matrix, symmetry="general")
    return {"file": str(path)}


def write_arrays(path: Path, **arrays: NDArray[np.generic]) -> dict[str, Job]:
    with h5py.File(path, "w") as file:
        for name, array in arrays.items():
            file[name] = array.T
    return {name: {"file": str(path), "name": name} for name in arrays}


def write_compressed(case: Case, matrix: Matrix, prefix: str = "") -> None:
    case.write_indices(f"{prefix}starts", matrix.indptr)
    case.write_indices(f"{prefix}columns", matrix.indices)
    case.write(f"{prefix}values", matrix.data)


class KrylovTrial(Trial):
    def __init__(self, name: str, system: System, baselines: Sequence[Baseline], threads: int = 0) -> None:
        self.name = name
        self.baselines = baselines
        self._system = system
        self._threads = threads  # on a CPU
        self._shifts = np.linspace(0, LARGEST_SHIFT, system.shifts)
        self._sizes: dict[str, int] = {}
        self._job: Job = {}
        self._residual: float | None = None

    def write_case(self, bench: Bench, case: Case) -> None:
        """Left to `rehearse`, which has the matrix. The baseline compiles meanwhile."""

    def rehearse(self, bench: Bench, case: Case) -> None:
        system = self._system
        matrix = system.matrix()
        rhs = np.random.default_rng(0).standard_normal(matrix.shape[0])
        if bench.usable.intersection(self.baselines):
            self._write_baseline_inputs(case, matrix, rhs)
        self._job = self._write_product_inputs(case.folder, matrix, rhs)
        self._sizes = {"unknowns": len(rhs) * system.shifts, "entries": int(matrix.nnz) * system.shifts}
        report = self._solve(bench, case, FEW_ITERATIONS, Product.rehearse)
        with h5py.File(report.result, "r") as result:
            self._residual = float(np.linalg.norm(result["resvec"][:, FEW_ITERATIONS]))

    def measure(self, bench: Bench, case: Case) -> None:
        if not self._sizes:
            return
        figures: dict[str, float] = {}
        if self._residual is not None:
            with bench.outcome.noting(f"gpusolve on {self}"):
                figures |= self._time_product(bench, case)
        for _ in bench.answered(self, case):
            figures["baseline_microseconds"] = 1e6 * case.number("seconds")
            if "microseconds" in figures:
                figures["ratio"] = figures["baseline_microseconds"] / figures["microseconds"]
            if self._residual is not None:
                figures["difference"] = abs(self._residual / case.number("residual") - 1)
        if figures:
            counts = {**self._sizes, "iterations": self._system.iterations}
            bench.outcome.add(TABLE, {"row": self.name, **counts, **figures})
        if not figures.get("difference", 0) <= AGREEMENT:
            raise Failed(f"its residual differs from the baseline's by {figures['difference']:.1e}")

    def _write_product_inputs(self, folder: Path, matrix: Matrix, rhs: Array) -> Job:
        system = self._system
        if system.matrix_market:
            source = write_matrix_market(matrix, folder / "matrix.mtx")
        else:
            neighbors, values = matrices.neighbour_lists(matrix)
            source = write_arrays(folder / "matrix.h5", neighbors=neighbors, values=values)
        return {
            "task": "linsolve",
            "matrix": source,
            **write_arrays(folder / "rhs.h5", rhs=rhs[:, None]),
            "method": system.method,
            "preconditioner": system.preconditioner,
            "tolerance": UNREACHABLE_TOLERANCE,
            **({"shift": self._shifts.tolist()} if system.shifts > 1 else {}),
        }

    def _write_baseline_inputs(self, case: Case, matrix: Matrix, rhs: Array) -> None:
        system = self._system
        if system.shifts > 1:
            matrix, rhs = matrices.shifted_copies(matrix, self._shifts), np.tile(rhs, system.shifts)
        block, jacobi = matrices.block_size(matrix), system.preconditioner == "jacobi"
        counts = {"few": FEW_ITERATIONS, "many": system.iterations, "threads": self._threads}
        case.create(system.method, {"rhs": rhs, "block": block, "jacobi": jacobi, **counts})
        write_compressed(case, matrix.tocsr())
        if block > 1:
            write_compressed(case, matrix, "block_")
        if jacobi:
            case.write("inverses", np.linalg.inv(matrices.diagonal_blocks(matrix)).transpose(1, 2, 0))

    def _solve(
        self, bench: Bench, case: Case, iterations: int, solve: Callable[[Product, Job, Path, bool], Report]
    ) -> Report:
        product = replace(bench.product, options=["--threads", str(self._threads)] if self._threads else [])
        report = solve(product, {**self._job, "max_iterations": iterations}, case.folder, True)
        if report.steps != iterations * self._system.shifts:
            raise Failed(f"it took {report.steps} iterations, not {iterations * self._system.shifts}")
        return report

    def _time_product(self, bench: Bench, case: Case) -> dict[str, float]:
        few, many = (
            [self._solve(bench, case, iterations, Product.time) for _ in range(bench.samples)]
            for iterations in (FEW_ITERATIONS, self._system.iterations)
        )
        bench.outcome.device = many[0].device
        short, long = (
            statistics.median(report.seconds["compute"] for report in each) for each in (few, many)
        )
        if long <= short:
            raise Failed("more iterations took no longer; try more --samples")
        return {
            "microseconds": 1e6 * (long - short) / (self._system.iterations - FEW_ITERATIONS),
            "command_seconds": statistics.median(report.wall_seconds for report in many),
        }
