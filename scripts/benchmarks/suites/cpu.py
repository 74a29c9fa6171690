"""A parameter sweep on one CPU core."""

from benchmarks.launch import FFTW
from benchmarks.outcome import Outcome
from benchmarks.product import Product
from benchmarks.settings import Settings
from benchmarks.sweep import Sweep
from benchmarks.trial import run_trials
from benchmarks.workloads import kuramoto_sivashinsky

RUNS = 64  # a multiple of every vector width
TIMED_STEPS = 4000
ROWS = ["ks"]


def run(settings: Settings, outcome: Outcome) -> None:
    sweep = Sweep("ks", kuramoto_sivashinsky(256), RUNS, (FFTW,), TIMED_STEPS)
    run_trials([sweep], settings, Product(settings.program, "cpu", {}, ["--threads", "1"]), outcome)
