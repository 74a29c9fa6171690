"""A case folder: one workload at one size, as a baseline sees it. baselines/case.hpp is the C++ side.

Every input, scalars included, is a file of raw doubles, NAME.f64; a complex number is two of them.
Only indices are 32-bit integers, in NAME.i32.
A fixed-step baseline advances in chunks of `chunk_steps` steps. After `check_chunks` of them it keeps the
fields of the `checked_runs`, `run_values` doubles each. It then takes `samples` timings of at least about
`sample_seconds` each. It leaves their median, in run-steps per second, in rate.f64 and the fields in
fields.f64.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from benchmarks.schemes import Array, Inputs, Numbers, Problem

CHUNK_STEPS = 100
CHECK_STEPS = 200
SAMPLE_SECONDS = 0.1


def checked_runs(runs: int, count: int = 3) -> list[int]:
    """Evenly spread, with the first and the last."""
    return sorted({round(run) for run in np.linspace(0, runs - 1, count)})


def stepping_protocol(problem: Problem, samples: int) -> Inputs:
    runs = len(problem.nu)
    return {
        "runs": runs,
        "points": problem.points,
        "run_values": problem.initial.view(np.float64).size,
        "checked_runs": np.array(checked_runs(runs), dtype=np.float64),
        "chunk_steps": CHUNK_STEPS,
        "check_chunks": CHECK_STEPS // CHUNK_STEPS,
        "samples": samples,
        "sample_seconds": SAMPLE_SECONDS,
    }


@dataclass(frozen=True)
class Case:
    folder: Path

    def create(self, scheme: str, inputs: Inputs) -> None:
        (self.folder / "scheme.txt").write_text(scheme)
        for name, values in inputs.items():
            self.write(name, values)

    def scheme(self) -> str:
        return (self.folder / "scheme.txt").read_text()

    def write(self, name: str, values: Numbers | float) -> None:
        np.asarray(values, np.complex128 if np.iscomplexobj(values) else np.float64).tofile(self._file(name))

    def write_indices(self, name: str, indices: ArrayLike) -> None:
        np.asarray(indices, np.int32).tofile(self.folder / f"{name}.i32")

    def array(self, name: str) -> Array:
        return np.fromfile(self._file(name), dtype=np.float64)

    def number(self, name: str) -> float:
        return float(self.array(name)[0])

    def count(self, name: str) -> int:
        return int(self.number(name))

    def take_answer(self) -> tuple[float, Array]:
        """Removes the rate and fields it returns, so that they cannot pass for the next baseline's."""
        answer = self.number("rate"), self.array("fields").reshape(len(self.array("checked_runs")), -1)
        self._file("rate").unlink()
        self._file("fields").unlink()
        return answer

    def _file(self, name: str) -> Path:
        return self.folder / f"{name}.f64"
