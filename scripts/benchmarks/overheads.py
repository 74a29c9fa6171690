"""What a convenience costs: gpusolve with it against gpusolve without."""

import statistics
from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from benchmarks.accuracy import first_as_accurate, relative_difference
from benchmarks.case import Case, checked_runs
from benchmarks.outcome import Column, Table
from benchmarks.product import Job, Report
from benchmarks.trial import Bench, Trial
from benchmarks.workloads import kuramoto_sivashinsky

FEWEST_SAMPLES = 3  # the differences can be a few percent

TABLE = Table(
    "Seconds of gpusolve's kernels for a sweep done two ways. The cost is relative to the plain way, first\n"
    "for the kernels alone and then with the transfers. An error is against the exact solution.",
    (
        Column("row", "row", width=12),
        Column("variant", "variant", width=26),
        Column("steps", "steps a run", ",.0f"),
        Column("error", "error", ".1e"),
        Column("seconds", "seconds", ".4f"),
        Column("cost", "cost", ".3f"),
        Column("cost_with_transfers", "with transfers", ".3f"),
    ),
)


@dataclass(frozen=True)
class Variant:
    label: str
    job: Job


def median_seconds(reports: list[Report], *phases: str) -> float:
    return statistics.median(sum(report.seconds[phase] for phase in phases) for report in reports)


class Overhead(Trial):
    def __init__(self, runs: int) -> None:
        self.runs = runs
        self.variants: list[Variant] = []

    @abstractmethod
    def find_variants(self, bench: Bench, case: Case) -> list[Variant]:
        """The plain one comes first."""

    def error(self, report: Report) -> float | None:
        return None

    def rehearse(self, bench: Bench, case: Case) -> None:
        self.variants = self.find_variants(bench, case)

    def measure(self, bench: Bench, case: Case) -> None:
        reports: list[list[Report]] = [[] for _ in self.variants]
        errors = {}
        # In alternation, so that a drifting clock affects both alike.
        for _ in range(max(bench.samples, FEWEST_SAMPLES)):
            for variant, own in zip(self.variants, reports, strict=True):
                own.append(bench.time(variant.job, case))
                errors[variant.label] = self.error(own[-1])
        for variant, own in zip(self.variants, reports, strict=True):
            costs = {
                key: median_seconds(own, *phases) / median_seconds(reports[0], *phases)
                for key, phases in (("cost", ["compute"]), ("cost_with_transfers", ["compute", "transfer"]))
            }
            bench.outcome.add(
                TABLE,
                {
                    "row": self.name,
                    "variant": variant.label,
                    "steps": own[0].steps / self.runs,
                    "error": errors[variant.label],
                    "seconds": median_seconds(own, "compute"),
                    **costs,
                },
            )


class Measures(Overhead):
    """Kuramoto-Sivashinsky, with its energy recorded as it goes."""

    name = "measure"
    STEPS_APART = 100
    SPANS = 150

    def find_variants(self, bench: Bench, case: Case) -> list[Variant]:
        workload, steps = kuramoto_sivashinsky(256), self.SPANS * self.STEPS_APART
        plain = workload.job(self.runs, steps)
        measured = plain | {
            "time": {"stop": steps * workload.step, "step": workload.step, "samples": self.SPANS + 1},
            "measure": {"energy": "mean(u^2)"},
        }
        for job in (plain, measured):
            bench.product.rehearse(job, case.folder)
        return [Variant("no measure", plain), Variant(f"a measure every {self.STEPS_APART} steps", measured)]


class ChosenSteps(Overhead):
    """KdV solitons with chosen steps, against the longest fixed step that is as accurate."""

    name = "chosen-steps"
    POINTS, LENGTH, STOP = 256, 50, 10
    SPEED_RANGE = (3, 4)
    TOLERANCE = 1e-6
    FIXED_STEPS = np.geomspace(2e-2, 1e-4, 80)

    def job(self, parameters: Job, time: Job) -> Job:
        return {
            "equations": "u_t = -6*u*u_x - u_xxx",
            "grid": {"points": self.POINTS, "x": [-self.LENGTH / 2, self.LENGTH / 2]},
            "initial": {"u": "c/2*sech(sqrt(c)/2*x)^2"},
            "parameters": parameters,
            "integrator": "spectral",
            "time": {"stop": self.STOP, **time},
        }

    def checked_speeds(self) -> list[float]:
        return list(np.linspace(*self.SPEED_RANGE, self.runs)[checked_runs(self.runs)])

    def errors(self, report: Report, runs: list[int]) -> list[float]:
        """One for each group of `runs`, where a group has the checked speeds."""
        speed = np.array(self.checked_speeds())[:, None]
        travelled = np.arange(self.POINTS) * self.LENGTH / self.POINTS - speed * self.STOP
        exact = speed / 2 / np.cosh(np.sqrt(speed) / 2 * (travelled % self.LENGTH - self.LENGTH / 2)) ** 2
        return [relative_difference(u, exact) for u in report.fields(["u"], runs).reshape(-1, *exact.shape)]

    def error(self, report: Report) -> float:
        return self.errors(report, checked_runs(self.runs))[0]

    def find_variants(self, bench: Bench, case: Case) -> list[Variant]:
        speeds = {"c": {"from": self.SPEED_RANGE[0], "to": self.SPEED_RANGE[1], "count": self.runs}}
        chosen = self.job(speeds, {"tolerance": self.TOLERANCE})
        target = self.error(bench.product.rehearse(chosen, case.folder))
        # One job tries every fixed step. The longest may diverge.
        ladder = self.job({"c": self.checked_speeds(), "h": list(self.FIXED_STEPS)}, {"step": "h"})
        tried = bench.product.rehearse(ladder, case.folder, runs_may_fail=True)
        step = self.FIXED_STEPS[first_as_accurate(self.errors(tried, list(range(tried.runs))), target)]
        fixed = self.job(speeds, {"step": step})
        bench.product.rehearse(fixed, case.folder)
        return [Variant(f"fixed step {step:.2e}", fixed), Variant(f"tolerance {self.TOLERANCE:.0e}", chosen)]
