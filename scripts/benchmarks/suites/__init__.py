"""The suites by name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from benchmarks.outcome import Outcome
from benchmarks.settings import Settings
from benchmarks.suites import breadth, campaign, command, cpu, gpu, linsolve, linsolve_cpu


@dataclass(frozen=True)
class Suite:
    run: Callable[[Settings, Outcome], None]  # fills in the Outcome, or raises Unavailable
    rows: Sequence[str]
    samples: int  # unless the command line says


SUITES = {
    "gpu": Suite(gpu.run, gpu.ROWS, 3),
    "breadth": Suite(breadth.run, breadth.ROWS, 1),
    "cpu": Suite(cpu.run, cpu.ROWS, 3),
    "campaign": Suite(campaign.run, campaign.ROWS, 3),
    "command": Suite(command.run, command.ROWS, 3),
    "linsolve": Suite(linsolve.run, linsolve.ROWS, 1),
    "linsolve-cpu": Suite(linsolve_cpu.run, linsolve_cpu.ROWS, 3),
}
