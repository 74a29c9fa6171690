"""Parameter sweeps on one GPU."""

import os

from benchmarks import process
from benchmarks.comparison import compare
from benchmarks.outcome import Outcome
from benchmarks.product import Product
from benchmarks.settings import Settings


def first_visible_gpu() -> str:
    try:
        listing = process.run(["nvidia-smi", "--list-gpus"])
    except process.Failed:
        listing = ""
    if "GPU " not in listing:
        raise process.Unavailable("nvidia-smi is missing or lists no GPU")
    first = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0].strip()
    if first in ("", "-1"):
        raise process.Unavailable("CUDA_VISIBLE_DEVICES hides every GPU")
    return first


def run(settings: Settings, outcome: Outcome) -> None:
    # The baselines use one GPU, so gpusolve must not see more.
    environment = {"CUDA_VISIBLE_DEVICES": first_visible_gpu()}
    product = Product(settings.program, ["--device", "gpu"], environment)
    compare(settings, product, "gpu", settings.run_counts, outcome)
