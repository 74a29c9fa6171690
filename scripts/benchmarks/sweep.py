"""Times gpusolve and the baselines on the same fixed-step sweep, and checks that they computed the same."""

import statistics

from benchmarks.accuracy import relative_difference
from benchmarks.case import CHECK_STEPS, Case, checked_runs, stepping_protocol
from benchmarks.launch import Baseline
from benchmarks.outcome import Column, Row, Table
from benchmarks.process import Failed
from benchmarks.schemes import Array
from benchmarks.trial import Bench, Trial
from benchmarks.workloads import Workload

TOLERANCE = 1e-9

TABLE = Table(
    "Run-steps per second in double precision, the fastest baseline first. The ratio is gpusolve's rate\n"
    "over the baseline's. The difference is the largest in the first, middle and last run after\n"
    f"{CHECK_STEPS} steps, relative to the field's size, and must be under {TOLERANCE:.0e}.",
    (
        Column("row", "row", width=14),
        Column("points", "points", "d", 6),
        Column("runs", "runs", ",d", 6),
        Column("product_rate", "gpusolve", ".2e"),
        Column("baseline", "baseline", width=26),
        Column("baseline_rate", "its rate", ".2e"),
        Column("ratio", "ratio", ".2f", 6),
        Column("difference", "difference", ".1e"),
    ),
)


class Sweep(Trial):
    def __init__(
        self, name: str, workload: Workload, runs: int, baselines: tuple[Baseline, ...], timed_steps: int
    ) -> None:
        self.name = name
        self.workload = workload
        self.runs = runs
        self.baselines = baselines
        self.timed_steps = timed_steps
        self.product_fields: Array | None = None

    def __str__(self) -> str:
        return f"{self.name} at {self.runs:,} runs"

    def write_case(self, bench: Bench, case: Case) -> None:
        problem = self.workload.problem(self.runs)
        protocol = stepping_protocol(problem, bench.samples)
        case.create(self.workload.scheme.__name__, protocol | self.workload.scheme(problem))

    def rehearse(self, bench: Bench, case: Case) -> None:
        report = bench.product.rehearse(self.workload.job(self.runs, CHECK_STEPS), case.folder)
        self.product_fields = report.fields(list(self.workload.initial_formulas), checked_runs(self.runs))

    def measure(self, bench: Bench, case: Case) -> None:
        answers = {baseline.label: case.take_answer() for baseline in bench.answered(self, case)}
        product_rate = self.time_product(bench, case)
        row: Row = {
            "row": self.name,
            "points": self.workload.points,
            "runs": self.runs,
            "product_rate": product_rate,
        }
        if product_rate and not answers:
            bench.outcome.add(TABLE, row)
        for label, (rate, fields) in sorted(answers.items(), key=lambda answer: -answer[1][0]):
            comparison: Row = {
                "baseline": label,
                "baseline_rate": rate,
                "ratio": product_rate and product_rate / rate,
                "difference": self.checked_difference(bench, label, fields),
            }
            bench.outcome.add(TABLE, {**row, **comparison})

    def time_product(self, bench: Bench, case: Case) -> float | None:
        if self.product_fields is not None:
            with bench.outcome.noting(f"gpusolve on {self}"):
                job = self.workload.job(self.runs, self.timed_steps)
                return statistics.median(bench.time(job, case).rate for _ in range(bench.samples))
        return None

    def checked_difference(self, bench: Bench, label: str, fields: Array) -> float | None:
        difference = None
        if self.product_fields is not None:
            with bench.outcome.noting(str(self)):
                difference = relative_difference(self.product_fields, fields)
                if not difference < TOLERANCE:  # NaN fails too
                    raise Failed(f"gpusolve and {label} differ by {difference:.1e}")
        return difference
