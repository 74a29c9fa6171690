"""Parameter sweeps on one GPU."""

import os
from dataclasses import replace

from benchmarks import process
from benchmarks.launch import CUFFT, CUSPARSE, JAX, STEP_KERNEL, THOMAS, Baseline
from benchmarks.outcome import Outcome
from benchmarks.product import Product
from benchmarks.settings import Settings
from benchmarks.sweep import Sweep
from benchmarks.trial import run_trials
from benchmarks.workloads import BURGERS, DRIFT, Workload, kuramoto_sivashinsky

CONTESTS: dict[str, tuple[Workload, tuple[Baseline, ...]]] = {
    "ks": (kuramoto_sivashinsky(256), (CUFFT, JAX)),
    "ks512": (replace(kuramoto_sivashinsky(256), points=512), (CUFFT, JAX)),
    "burgers": (BURGERS, (STEP_KERNEL, JAX)),
    "drift": (DRIFT, (CUSPARSE, THOMAS, JAX)),
}
ROWS = list(CONTESTS)
FEWEST_TIMED_STEPS = 2000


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


def product_on_one_gpu(settings: Settings) -> Product:
    # The baselines use one GPU, so gpusolve must not see more.
    return Product(settings.program, "gpu", {"CUDA_VISIBLE_DEVICES": first_visible_gpu()})


def run(settings: Settings, outcome: Outcome) -> None:
    sweeps = [
        Sweep(name, workload, runs, baselines, workload.timed_steps(runs, FEWEST_TIMED_STEPS))
        for name, (workload, baselines) in CONTESTS.items()
        for runs in settings.run_counts
    ]
    run_trials(sweeps, settings, product_on_one_gpu(settings), outcome)
