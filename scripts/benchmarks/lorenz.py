"""An ODE sweep with chosen steps, beside Diffrax at the accuracy that gpusolve achieved."""

import statistics
from functools import cached_property

import numpy as np

from benchmarks.accuracy import relative_difference
from benchmarks.case import Case, checked_runs
from benchmarks.launch import DOPRI5, TSIT5
from benchmarks.outcome import Column, Row, Table
from benchmarks.schemes import Array
from benchmarks.trial import Bench, Trial

SIGMA, BETA = 10.0, 8 / 3
RHO_RANGE = (1, 28)
INITIAL = {"u": 1.0, "v": 1.0, "w": 1.0}
STOP = 5.0  # before chaos has had time to magnify errors much
TOLERANCE = 1e-8
CHECKED_RUNS = 64
REFERENCE_STEPS, REFERENCE_ORDER = 500, 16

TABLE = Table(
    f"Lorenz runs per second, to t = {STOP:g}; gpusolve's tolerance is {TOLERANCE:.0e}. An error is the\n"
    f"largest in {CHECKED_RUNS} runs, against a Taylor series of order {REFERENCE_ORDER}. Each baseline has\n"
    "the loosest tolerance at which it is as accurate as gpusolve.",
    (
        Column("row", "row", width=6),
        Column("runs", "runs", ",d", 9),
        Column("product_rate", "gpusolve", ".2e"),
        Column("product_steps", "steps a run", ".0f"),
        Column("product_error", "error", ".1e"),
        Column("baseline", "baseline", width=14),
        Column("baseline_tolerance", "tolerance", ".1e"),
        Column("baseline_rate", "its rate", ".2e"),
        Column("baseline_error", "its error", ".1e"),
        Column("ratio", "ratio", ".2f"),
    ),
)


def taylor_solution(rho: Array) -> Array:
    """Runs x fields at STOP, accurate to round-off."""
    series = np.empty((3, REFERENCE_ORDER + 1, len(rho)))
    series[:, 0] = np.array(list(INITIAL.values()))[:, None]
    u, v, w = series  # the terms of one step, each with its power of the step
    for _ in range(REFERENCE_STEPS):
        for n in range(REFERENCE_ORDER):
            uv, uw = (series[1:, : n + 1] * u[n::-1]).sum(axis=1)
            slopes = np.array([SIGMA * (v[n] - u[n]), rho * u[n] - uw - v[n], uv - BETA * w[n]])
            series[:, n + 1] = slopes * (STOP / REFERENCE_STEPS / (n + 1))
        series[:, 0] = series.sum(axis=1)
    return series[:, 0].T


class Lorenz(Trial):
    name = "lorenz"
    baselines = (TSIT5, DOPRI5)

    def __init__(self, runs: int) -> None:
        self.runs = runs
        self.checked = checked_runs(runs, CHECKED_RUNS)
        self.error: float | None = None
        self.job = {
            "equations": [f"u_t = {SIGMA}*(v - u)", "v_t = u*(rho - w) - v", f"w_t = u*v - {BETA}*w"],
            "initial": INITIAL,
            "parameters": {"rho": {"from": RHO_RANGE[0], "to": RHO_RANGE[1], "count": runs}},
            "integrator": "rk4",
            "time": {"stop": STOP, "tolerance": TOLERANCE},
        }

    @property
    def rho(self) -> Array:
        return np.linspace(*RHO_RANGE, self.runs)

    @cached_property
    def reference(self) -> Array:
        return taylor_solution(self.rho[self.checked])

    def write_case(self, bench: Bench, case: Case) -> None:
        case.create(
            self.name,
            {
                "sigma": SIGMA,
                "beta": BETA,
                "rho": self.rho,
                "initial": np.array(list(INITIAL.values())),
                "stop": STOP,
                "checked_runs": np.array(self.checked, dtype=np.float64),
                "reference": self.reference,
                "samples": bench.samples,
            },
        )

    def rehearse(self, bench: Bench, case: Case) -> None:
        report = bench.product.rehearse(self.job, case.folder)
        self.error = relative_difference(report.fields(list(INITIAL), self.checked), self.reference)

    def measure(self, bench: Bench, case: Case) -> None:
        if self.error is None:
            return
        reports = [bench.time(self.job, case) for _ in range(bench.samples)]
        product_rate = self.runs / statistics.median(report.seconds["compute"] for report in reports)
        row: Row = {
            "row": self.name,
            "runs": self.runs,
            "product_rate": product_rate,
            "product_steps": reports[0].steps / self.runs,
            "product_error": self.error,
        }
        case.write("target_error", self.error)
        comparisons: list[Row] = []
        for baseline in bench.answered(self, case):
            rate, fields = case.take_answer()
            comparisons.append(
                {
                    "baseline": baseline.label,
                    "baseline_tolerance": case.number("tolerance"),
                    "baseline_rate": rate,
                    "baseline_error": relative_difference(fields, self.reference),
                    "ratio": product_rate / rate,
                }
            )
        for comparison in comparisons or [{}]:
            bench.outcome.add(TABLE, {**row, **comparison})
