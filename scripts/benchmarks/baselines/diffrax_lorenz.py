"""The Lorenz sweep by Diffrax, vmapped, at the loosest tolerance that is as accurate as `target_error`.

It leaves the `rate` in runs per second, the `fields` of the `checked_runs`, and the `tolerance`.
"""

import statistics
import time
from collections.abc import Callable

import diffrax
import jax
import numpy as np

from benchmarks.accuracy import first_as_accurate, relative_difference
from benchmarks.case import Case

TOLERANCES = np.logspace(-3, -13, 81)
MOST_STEPS = 20_000

Triple = tuple[jax.Array, ...]


def compile_case(case: Case, solver: str) -> Callable[[], None]:
    sigma, beta, stop = (case.number(name) for name in ("sigma", "beta", "stop"))

    def slope(_: object, state: Triple, rho: jax.Array) -> Triple:
        u, v, w = state
        return sigma * (v - u), u * (rho - w) - v, u * v - beta * w

    def solve(rho: jax.Array, tolerance: jax.Array) -> jax.Array:
        solution = diffrax.diffeqsolve(
            diffrax.ODETerm(slope),  # type: ignore[arg-type, unused-ignore]
            getattr(diffrax, solver)(),
            t0=0.0,
            t1=stop,
            dt0=None,
            # As three scalars, so that vmap gives each its own contiguous array.
            y0=tuple(case.array("initial")),
            args=rho,
            stepsize_controller=diffrax.PIDController(rtol=tolerance, atol=tolerance),
            adjoint=diffrax.ForwardMode(),  # a plain loop, without checkpoints for a gradient
            max_steps=MOST_STEPS,
            throw=False,  # a failed run shows in the error
        )
        return jax.numpy.concatenate(jax.tree.leaves(solution.ys))

    rho = case.array("rho")
    checked = case.array("checked_runs").astype(int)
    every_rho = jax.device_put(rho)
    solve_runs = jax.vmap(solve, in_axes=(0, None))
    sweep = jax.jit(solve_runs).lower(every_rho, TOLERANCES[0]).compile()
    trials = np.asarray(jax.jit(jax.vmap(solve_runs, in_axes=(None, 0)))(rho[checked], TOLERANCES))
    reference = case.array("reference").reshape(len(checked), -1)
    errors = [relative_difference(trial, reference) for trial in trials]

    def answer() -> None:
        tolerance = TOLERANCES[first_as_accurate(errors, case.number("target_error"))]

        def seconds() -> float:
            start = time.perf_counter()
            sweep(every_rho, tolerance).block_until_ready()
            return time.perf_counter() - start

        case.write("fields", np.asarray(sweep(every_rho, tolerance))[checked])
        case.write("tolerance", tolerance)
        case.write("rate", len(rho) / statistics.median(seconds() for _ in range(case.count("samples"))))

    return answer
