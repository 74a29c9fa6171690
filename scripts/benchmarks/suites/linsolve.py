"""An iteration of CG and BiCGSTAB on one GPU."""

from functools import partial

from benchmarks.krylov import KrylovTrial, System
from benchmarks.launch import KRYLOV_CUSPARSE
from benchmarks.matrices import cloud, drifting, lattice, uneven
from benchmarks.outcome import Outcome
from benchmarks.settings import Settings
from benchmarks.suites.gpu import product_on_one_gpu
from benchmarks.trial import run_trials

SYSTEMS = {
    "cg-4k": System(partial(lattice, 16), 35),
    "cg-33k": System(partial(lattice, 32), 65),
    "cg-262k": System(partial(lattice, 64), 125),
    "cg-2m": System(partial(lattice, 128), 205),
    "weights-262k": System(partial(lattice, 64, weighted=True), 125),
    "weights-2m": System(partial(lattice, 128, weighted=True), 205),
    "jacobi-262k": System(partial(lattice, 64, weighted=True), 125, preconditioner="jacobi"),
    "many": System(partial(lattice, 10), 25, shifts=2000),
    "cloud-33k": System(partial(cloud, 33_000), 205),
    "cloud-500k": System(partial(cloud, 500_000), 205),
    "cloud-500k-random": System(partial(cloud, 500_000, shuffled=True), 205),
    "blocks-10k": System(partial(cloud, 10_000, blocks=True), 205, preconditioner="jacobi"),
    "blocks-200k": System(partial(cloud, 200_000, blocks=True), 205, preconditioner="jacobi"),
    "bicgstab-33k": System(partial(drifting, 32), 45, "bicgstab"),
    "bicgstab-262k": System(partial(drifting, 64), 85, "bicgstab"),
    "bicgstab-2m": System(partial(drifting, 128), 105, "bicgstab"),
    "uneven": System(partial(uneven, 300_000, hubs=4, hub_links=50_000), 205, matrix_market=True),
}
ROWS = list(SYSTEMS)


def run(settings: Settings, outcome: Outcome) -> None:
    trials = [KrylovTrial(name, system, (KRYLOV_CUSPARSE,)) for name, system in SYSTEMS.items()]
    run_trials(trials, settings, product_on_one_gpu(settings), outcome)
