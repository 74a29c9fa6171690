"""One GPU away from the headline sweeps: other sizes, fields, run counts and ways of stepping."""

from dataclasses import replace

from benchmarks.launch import CUFFT, EXPONAX, JAX, NEWTON_CUSPARSE, Baseline
from benchmarks.lorenz import Lorenz
from benchmarks.outcome import Outcome
from benchmarks.overheads import ChosenSteps, Measures
from benchmarks.settings import Settings
from benchmarks.suites.gpu import product_on_one_gpu
from benchmarks.sweep import Sweep
from benchmarks.trial import Trial, run_trials
from benchmarks.workloads import (
    Pace,
    Workload,
    burgers_between_walls,
    gray_scott,
    kuramoto_sivashinsky,
    lugiato_lefever,
)

RUNS = 2000
SLOW_PACE = Pace(8e9, 4e-5)  # of prime and large sizes


def sweep(family: str, workload: Workload, baselines: tuple[Baseline, ...], runs: int = RUNS) -> Sweep:
    name = f"{family}-{workload.points}" + ("" if runs == RUNS else f"x{runs}")
    return Sweep(name, workload, runs, baselines, workload.timed_steps(runs))


def trials() -> list[Trial]:
    spectral, with_exponax = (CUFFT, JAX), (CUFFT, JAX, EXPONAX)
    return [
        *(
            sweep("ks", kuramoto_sivashinsky(points), with_exponax)
            for points in (64, 96, 243, 384, 500, 1000, 1024)
        ),
        *(sweep("lle", lugiato_lefever(points), spectral) for points in (256, 384, 1000)),
        *(sweep("gray-scott", gray_scott(points), spectral) for points in (256, 500)),
        *(sweep("newton", burgers_between_walls(points), (NEWTON_CUSPARSE, JAX)) for points in (256, 500)),
        *(sweep("ks", kuramoto_sivashinsky(256), with_exponax, runs) for runs in (1, 100, 2200)),
        *(
            sweep("ks", replace(kuramoto_sivashinsky(points), pace=SLOW_PACE), with_exponax, runs)
            for points, runs in ((251, RUNS), (4096, RUNS), (65536, 1), (65536, 64))
        ),
        Lorenz(1_000_000),
        Measures(RUNS),
        ChosenSteps(RUNS),
    ]


ROWS = [trial.name for trial in trials()]


def run(settings: Settings, outcome: Outcome) -> None:
    run_trials(trials(), settings, product_on_one_gpu(settings), outcome)
