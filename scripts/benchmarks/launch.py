"""The baselines, and how their programs are built and started."""

import importlib.util
import json
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks import process
from benchmarks.case import Case
from benchmarks.worker import Worker

PACKAGE = Path(__file__).resolve().parent

# By the suffix of the source file.
COMPILERS = {
    ".cu": ["nvcc", "-std=c++20", "-O3", "-arch=native", "-Xcompiler=-Wall,-Wextra"],
    ".cpp": ["g++", "-std=c++20", "-O3", "-march=native", "-Wall", "-Wextra"],
}

JAX_ENVIRONMENT = {
    "JAX_ENABLE_X64": "true",
    "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
    "EQX_ON_ERROR": "nan",  # else Diffrax checks for errors by calling back to the host
}


@dataclass(frozen=True)
class Assignment:
    requests: Sequence[str]
    device: str
    environment: process.Environment
    scratch: Path


@dataclass(frozen=True)
class NativeBaseline:
    label: str
    program: str  # its source file
    header: str | None = None  # without it, the baseline is skipped
    options: tuple[str, ...] = ()  # for the compiler

    def require(self) -> None:
        compiler = COMPILERS[Path(self.program).suffix][0]
        if not shutil.which(compiler):
            raise process.Unavailable(f"{compiler} is not on the PATH")

    def request(self, case: Case) -> str:
        return str(case.folder)

    def start(self, assignment: Assignment) -> Worker:
        source = PACKAGE / "baselines" / self.program
        compiler = COMPILERS[source.suffix]
        program = assignment.scratch / source.stem
        try:
            process.run([*compiler, source, "-o", program, *self.options], assignment.environment)
        except process.Failed:
            self._require_header(compiler[0], program.with_suffix(".probe" + source.suffix))
            raise
        worker = Worker([program], assignment.environment, program.with_suffix(".log"))
        worker.start()
        return worker

    def _require_header(self, compiler: str, probe: Path) -> None:
        if self.header:
            probe.write_text(f"#include <{self.header}>\n")
            try:
                process.run([compiler, "-E", probe])
            except process.Failed as error:
                raise process.Unavailable(f"{compiler} cannot include {self.header}") from error


@dataclass(frozen=True)
class JaxBaseline:
    label: str
    package: str
    module: str
    arguments: tuple[str, ...] = ()
    program: str = "jax_server"

    def require(self) -> None:
        if importlib.util.find_spec(self.package) is None:
            raise process.Unavailable(f"{sys.executable} has no {self.package} package")

    def request(self, case: Case) -> str:
        return json.dumps([self.module, str(case.folder), *self.arguments])

    def start(self, assignment: Assignment) -> Worker:
        worker = Worker(
            [sys.executable, "-B", "-m", f"benchmarks.baselines.{self.program}", assignment.device],
            {**assignment.environment, **JAX_ENVIRONMENT},
            assignment.scratch / "jax.log",
        )
        worker.start(assignment.requests)
        return worker


# Baselines with the same `program` share one worker.
Baseline = NativeBaseline | JaxBaseline

JAX = JaxBaseline("JAX, one jitted loop", "jax", "jax_loop")
EXPONAX = JaxBaseline("Exponax", "exponax", "exponax_loop")
TSIT5 = JaxBaseline("Diffrax Tsit5", "diffrax", "diffrax_lorenz", ("Tsit5",))
DOPRI5 = JaxBaseline("Diffrax Dopri5", "diffrax", "diffrax_lorenz", ("Dopri5",))
CUFFT = NativeBaseline("cuFFT in a graph", "etdrk4_cufft.cu", "cufft.h", ("-lcufft",))
STEP_KERNEL = NativeBaseline("kernel per step in a graph", "burgers_kernel.cu")
CUSPARSE = NativeBaseline("cuSPARSE gtsv2 in a graph", "drift_cusparse.cu", "cusparse.h", ("-lcusparse",))
NEWTON_CUSPARSE = NativeBaseline(
    "cuSPARSE Newton in a graph", "newton_cusparse.cu", "cusparse.h", ("-lcusparse",)
)
THOMAS = NativeBaseline("Thomas kernel in a graph", "drift_thomas.cu")
FFTW = NativeBaseline("FFTW", "ks_fftw.cpp", "fftw3.h", ("-lfftw3",))
KRYLOV_CUSPARSE = NativeBaseline(
    "cuSPARSE and cuBLAS in a graph", "krylov_cusparse.cu", "cusparse.h", ("-lcusparse", "-lcublas")
)
EIGEN = NativeBaseline("Eigen", "krylov_eigen.cpp", "eigen3/Eigen/Sparse", ("-fopenmp", "-DNDEBUG"))
