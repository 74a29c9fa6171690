"""Times gpusolve and the baselines on the same sweeps, and checks that they computed the same thing."""

import json
import math
import statistics
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import h5py
import numpy as np

from benchmarks.case import CHECK_STEPS, SAMPLES, Case, checked_runs
from benchmarks.launch import Assignment, Baseline, JaxBaseline
from benchmarks.outcome import Column, Outcome
from benchmarks.process import Failed, Unavailable, announce
from benchmarks.product import Product, Report
from benchmarks.schemes import Array
from benchmarks.settings import Settings
from benchmarks.workloads import WORKLOADS, Workload

TOLERANCE = 1e-9

COLUMNS = (
    Column("workload", "workload"),
    Column("points", "points", "d"),
    Column("runs", "runs", ",d"),
    Column("product_rate", "gpusolve", ".2e"),
    Column("baseline", "baseline"),
    Column("baseline_rate", "its rate", ".2e"),
    Column("ratio", "ratio", ".2f"),
    Column("difference", "difference", ".1e"),
)
CAPTION = (
    f"Run-steps per second in double precision, median of {SAMPLES}. The ratio is gpusolve's rate over the\n"
    f"baseline's. The difference is the largest in the first, middle and last run after {CHECK_STEPS}\n"
    f"steps, relative to the field's size, and must be under {TOLERANCE:.0e}."
)


@dataclass
class Sweep:
    """One workload at one size, and what has been measured on it so far."""

    name: str
    workload: Workload
    runs: int
    case: Case
    baselines: Sequence[Baseline]
    product_rate: float | None = None
    product_fields: Array | None = None
    answers: dict[Baseline, tuple[float, Array]] = field(default_factory=dict)

    def __str__(self) -> str:
        return f"{self.name} at {self.runs:,} runs"


def compare(
    settings: Settings, product: Product, device: str, run_counts: Sequence[int], outcome: Outcome
) -> None:
    sweeps = plan_sweeps(settings, device, run_counts)
    outcome.caption, outcome.columns = CAPTION, COLUMNS

    announce(f"preparing the {device} baselines and running the check jobs")
    preparations = prepare(sweeps, product, device, settings.scratch, outcome)

    # From here on one thing runs at a time. JAX goes first, since its child is already waiting.
    for baseline in sorted(preparations, key=lambda baseline: not isinstance(baseline, JaxBaseline)):
        with noting(outcome, baseline.label):
            time_baseline = preparations[baseline].result()
            announce(f"timing {baseline.label}")
            time_baseline()
            for sweep in sweeps:
                if baseline in sweep.baselines:
                    sweep.answers[baseline] = sweep.case.take_answer()

    for sweep in sweeps:
        if sweep.product_fields is not None:
            announce(f"timing gpusolve on {sweep}")
            with noting(outcome, f"gpusolve on {sweep}"):
                steps = sweep.workload.timed_steps(device, sweep.runs)
                reports = [solve(product, sweep, steps) for _ in range(SAMPLES)]
                sweep.product_rate = statistics.median(report.rate for report in reports)
                outcome.device = reports[0].device
            result_file(sweep).unlink(missing_ok=True)
        tabulate(sweep, outcome)


@contextmanager
def noting(outcome: Outcome, subject: str) -> Iterator[None]:
    """One broken or missing program should not cost the figures of the others."""
    try:
        yield
    except (Failed, Unavailable) as problem:
        outcome.note(subject, problem)


def plan_sweeps(settings: Settings, device: str, run_counts: Sequence[int]) -> list[Sweep]:
    sweeps = []
    for name, workload in WORKLOADS.items():
        if name in settings.workloads and device in workload.contests:
            for runs in run_counts:
                case = Case(settings.scratch / f"{name}-{runs}")
                case.folder.mkdir()
                sweeps.append(Sweep(name, workload, runs, case, workload.contests[device].baselines))
    if not sweeps:
        raise Unavailable(f"none of the chosen workloads runs on the {device}")
    return sweeps


def prepare(
    sweeps: Sequence[Sweep], product: Product, device: str, scratch: Path, outcome: Outcome
) -> dict[Baseline, Future[Callable[[], object]]]:
    """Does all the untimed work at once, and returns when it has ended."""
    baselines = dict.fromkeys(baseline for sweep in sweeps for baseline in sweep.baselines)

    def write_case(sweep: Sweep) -> None:
        workload = sweep.workload
        inputs = workload.baseline_inputs(sweep.runs)
        sweep.case.create(workload.scheme.__name__, sweep.runs, workload.points, inputs)

    def run_check_jobs(name: str) -> None:
        # The sizes of one workload go in turn, so that the later ones find its kernel in the cache.
        for sweep in (sweep for sweep in sweeps if sweep.name == name):
            with noting(outcome, f"gpusolve on {sweep}"):
                solve(product, sweep, CHECK_STEPS)
                with h5py.File(result_file(sweep), "r") as result:
                    sweep.product_fields = result["u"][checked_runs(sweep.runs), -1, :]

    def prepare_baseline(baseline: Baseline) -> Callable[[], object]:
        if isinstance(baseline, JaxBaseline):  # it compiles for the cases' own arrays
            for case in cases:
                case.result()
        folders = [sweep.case.folder for sweep in sweeps if baseline in sweep.baselines]
        return baseline.prepare(Assignment(folders, device, product.environment, scratch))

    with ThreadPoolExecutor(max_workers=2 * len(sweeps) + len(baselines)) as pool:
        cases = [pool.submit(write_case, sweep) for sweep in sweeps]
        checks = [pool.submit(run_check_jobs, name) for name in {sweep.name for sweep in sweeps}]
        preparations = {baseline: pool.submit(prepare_baseline, baseline) for baseline in baselines}
    for task in cases + checks:
        task.result()
    return preparations


def result_file(sweep: Sweep) -> Path:
    return sweep.case.folder / "result.h5"


def solve(product: Product, sweep: Sweep, steps: int) -> Report:
    job = sweep.case.folder / "job.json"
    job.write_text(json.dumps(sweep.workload.job(sweep.runs, steps)))
    return product.solve(job, result_file(sweep))


def relative_difference(fields: Array, reference: Array) -> float:
    return float(np.max(np.abs(fields - reference).max(axis=1) / np.abs(reference).max(axis=1)))


def tabulate(sweep: Sweep, outcome: Outcome) -> None:
    def add_row(baseline: str | None, rate: float | None, difference: float) -> None:
        outcome.rows.append(
            {
                "workload": sweep.name,
                "points": sweep.workload.points,
                "runs": sweep.runs,
                "product_rate": sweep.product_rate,
                "baseline": baseline,
                "baseline_rate": rate,
                "ratio": sweep.product_rate / rate if sweep.product_rate and rate else None,
                "difference": difference if math.isfinite(difference) else None,  # JSON has no NaN
            }
        )

    if sweep.product_rate and not sweep.answers:
        add_row(None, None, math.nan)
    for baseline in (baseline for baseline in sweep.baselines if baseline in sweep.answers):
        rate, fields = sweep.answers[baseline]
        difference = math.nan
        if sweep.product_fields is not None:
            difference = relative_difference(sweep.product_fields, fields)
            if not difference < TOLERANCE:  # NaN fails too
                outcome.note(str(sweep), Failed(f"gpusolve and {baseline.label} differ by {difference:.1e}"))
        add_row(baseline.label, rate, difference)
