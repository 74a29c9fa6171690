"""Runs a suite's trials: everything untimed at once, and then one timing at a time."""

import os
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from benchmarks.case import Case
from benchmarks.launch import Assignment, Baseline
from benchmarks.outcome import Outcome
from benchmarks.process import announce
from benchmarks.product import Job, Product, Report
from benchmarks.settings import Settings
from benchmarks.worker import Worker


@dataclass
class Bench:
    """What a trial works with."""

    product: Product
    samples: int
    outcome: Outcome
    workers: dict[str, Worker] = field(default_factory=dict)  # by program
    usable: set[Baseline] = field(default_factory=set)

    def time(self, job: Job, case: Case) -> Report:
        report = self.product.time(job, case.folder)
        self.outcome.device = report.device
        return report

    def answered(self, trial: "Trial", case: Case) -> Iterator[Baseline]:
        """Times the trial's baselines in turn, and yields each that left its answer in the case."""
        for baseline in trial.baselines:
            if baseline in self.usable and baseline.program in self.workers:
                succeeded = False
                with self.outcome.noting(f"{baseline.label} on {trial}"):
                    self.workers[baseline.program].ask(baseline.request(case))
                    succeeded = True
                if succeeded:
                    yield baseline


class Trial(ABC):
    """One comparison. It keeps its files in its case's folder."""

    name: str
    baselines: Sequence[Baseline] = ()

    def __str__(self) -> str:
        return self.name

    def write_case(self, bench: Bench, case: Case) -> None:
        """Untimed. Writes the inputs of the baselines."""
        raise NotImplementedError

    @abstractmethod
    def rehearse(self, bench: Bench, case: Case) -> None:
        """Untimed. Fills gpusolve's kernel cache, and keeps the results that `measure` compares."""

    @abstractmethod
    def measure(self, bench: Bench, case: Case) -> None:
        """Has the machine to itself, and adds the rows. It is called even if the rehearsal failed."""


def run_trials(trials: Sequence[Trial], settings: Settings, product: Product, outcome: Outcome) -> None:
    bench = Bench(product, settings.samples, outcome)
    cases = {
        trial: Case(settings.scratch / f"{number}-{trial.name}")
        for number, trial in enumerate(trials)
        if settings.wants(trial.name)
    }
    for trial, case in cases.items():
        case.folder.mkdir()
        for baseline in trial.baselines if settings.baselines else ():
            with outcome.noting(baseline.label):
                baseline.require()
                bench.usable.add(baseline)
    try:
        prepare(bench, cases, settings)
        for trial, case in cases.items():
            with outcome.noting(f"gpusolve on {trial}"):
                trial.measure(bench, case)
    finally:
        for worker in bench.workers.values():
            worker.stop()


def prepare(bench: Bench, cases: dict[Trial, Case], settings: Settings) -> None:
    announce("compiling, and running the check jobs")
    start = time.perf_counter()
    finished: dict[str, float] = {}

    def write_case(trial: Trial) -> None:
        with bench.outcome.noting(f"the inputs of {trial}"):
            trial.write_case(bench, cases[trial])

    def rehearse(trial: Trial) -> None:
        with bench.outcome.noting(f"gpusolve on {trial}"):
            trial.rehearse(bench, cases[trial])
        finished["gpusolve"] = time.perf_counter() - start

    def start_worker(host: Baseline) -> None:
        requests = [
            baseline.request(case)
            for trial, case in cases.items()
            for baseline in trial.baselines
            if baseline in bench.usable and baseline.program == host.program
        ]
        assignment = Assignment(requests, bench.product.device, bench.product.environment, settings.scratch)
        with bench.outcome.noting(host.program):
            bench.workers[host.program] = host.start(assignment)
        finished[host.program] = time.perf_counter() - start

    hosts = {baseline.program: baseline for baseline in bench.usable}
    cores = len(os.sched_getaffinity(0))
    with ThreadPoolExecutor(cores) as rehearsals, ThreadPoolExecutor(cores) as others:
        rehearsals.map(rehearse, cases)
        # JAX compiles for the cases' own arrays, so they come first.
        list(others.map(write_case, (trial for trial in cases if bench.usable.intersection(trial.baselines))))
        others.map(start_worker, hosts.values())
    announce("ready after " + ", ".join(f"{seconds:.0f} s ({name})" for name, seconds in finished.items()))
