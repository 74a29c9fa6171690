"""Builds and starts baselines.

`prepare` does all that needs no quiet machine and may run beside other work. It returns the timed part.
"""

import importlib.util
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks import process

PACKAGE = Path(__file__).resolve().parent

# By the suffix of the source file.
COMPILERS = {
    ".cu": ["nvcc", "-std=c++20", "-O3", "-arch=native", "-Xcompiler=-Wall,-Wextra"],
    ".cpp": ["g++", "-std=c++20", "-O3", "-march=native", "-Wall", "-Wextra"],
}

JAX_ENVIRONMENT = {"JAX_ENABLE_X64": "true", "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
# The JAX child prints READY once it has compiled everything, or exits with NO_DEVICE_STATUS.
READY = "ready"
NO_DEVICE_STATUS = 77


@dataclass(frozen=True)
class Assignment:
    case_folders: Sequence[Path]
    device: str
    environment: process.Environment
    scratch: Path


@dataclass(frozen=True)
class NativeBaseline:
    label: str
    source: str
    library: str | None = None  # names both the header and the library

    def prepare(self, assignment: Assignment) -> Callable[[], object]:
        source = PACKAGE / "baselines" / self.source
        compiler = COMPILERS[source.suffix]
        program = assignment.scratch / source.stem
        if not shutil.which(compiler[0]):
            raise process.Unavailable(f"{compiler[0]} is not on the PATH")
        libraries = [f"-l{self.library}"] if self.library else []
        try:
            process.run([*compiler, source, "-o", program, *libraries], assignment.environment)
        except process.Failed:
            self._require_header(compiler[0], program.with_suffix(".probe" + source.suffix))
            raise
        return lambda: process.run([program, *assignment.case_folders], assignment.environment)

    def _require_header(self, compiler: str, probe: Path) -> None:
        if self.library:
            probe.write_text(f"#include <{self.library}.h>\n")
            try:
                process.run([compiler, "-E", probe])
            except process.Failed as error:
                raise process.Unavailable(f"{compiler} cannot include {self.library}.h") from error


@dataclass(frozen=True)
class JaxBaseline:
    label: str

    def prepare(self, assignment: Assignment) -> Callable[[], object]:
        if importlib.util.find_spec("jax") is None:
            raise process.Unavailable(f"{sys.executable} has no jax package")
        command = [sys.executable, "-B", "-m", "benchmarks.baselines.jax_loop", assignment.device]
        command += map(str, assignment.case_folders)
        log = assignment.scratch / "jax.log"
        with log.open("w") as messages:
            child = subprocess.Popen(
                command,
                cwd=PACKAGE.parent,
                env={**os.environ, **assignment.environment, **JAX_ENVIRONMENT},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=messages,
                text=True,
            )

        def finish() -> None:
            child.communicate("start\n")
            if child.returncode != 0:
                raise process.failure(command, child.returncode, log.read_text(errors="replace"))

        assert child.stdout is not None
        if any(line.strip() == READY for line in child.stdout):
            return finish
        child.communicate()
        if child.returncode == NO_DEVICE_STATUS:
            raise process.Unavailable(f"the installed jax cannot use the {assignment.device}")
        raise process.failure(command, child.returncode, log.read_text(errors="replace"))


Baseline = NativeBaseline | JaxBaseline
