"""Parameter sweeps on one CPU core."""

from benchmarks.comparison import compare
from benchmarks.outcome import Outcome
from benchmarks.product import Product
from benchmarks.settings import Settings

RUNS = 64  # a multiple of every vector width


def run(settings: Settings, outcome: Outcome) -> None:
    product = Product(settings.program, ["--device", "cpu", "--threads", "1"], {})
    compare(settings, product, "cpu", [RUNS], outcome)
