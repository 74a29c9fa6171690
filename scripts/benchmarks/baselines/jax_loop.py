"""Each scheme as one jitted JAX loop over all runs.

launch.py starts this as a child process, with a device and case folders as arguments. It compiles every
case, prints READY, and starts timing when a line arrives on standard input.
"""

import math
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import ArrayLike

from benchmarks.case import Case
from benchmarks.launch import NO_DEVICE_STATUS, READY
from benchmarks.schemes import Array

UNROLLED_STEPS = 4  # spreads the cost of the loop itself over several steps


@dataclass(frozen=True)
class Stepper:
    state: jax.Array
    # Arguments of `step`: as constants of the compiled program, they would make compiling slow.
    coefficients: list[jax.Array]
    step: Callable[..., jax.Array]
    to_fields: Callable[[Array], Array] = np.asarray


def per_run(case: Case, *names: str) -> list[jax.Array]:
    return [jax.device_put(case.array(name).reshape(case.count("runs"), -1)) for name in names]


def in_every_run(case: Case, values: ArrayLike) -> jax.Array:
    state: jax.Array = jax.device_put(np.tile(values, (case.count("runs"), 1)))
    return state


def ks_etdrk4(case: Case) -> Stepper:
    points = case.count("points")

    def nonlinear(spectrum: jax.Array) -> jax.Array:
        return -1j * jnp.fft.rfft(jnp.square(jnp.fft.irfft(spectrum, points)))

    def step(spectrum: jax.Array, *coefficients: jax.Array) -> jax.Array:
        half_decay, half_weight, first_weight, middle_weight, last_weight = coefficients
        decayed = half_decay * spectrum
        first = nonlinear(spectrum)
        midpoint = decayed + half_weight * first
        second = nonlinear(midpoint)
        third = nonlinear(decayed + half_weight * second)
        fourth = nonlinear(half_decay * midpoint + half_weight * (2 * third - first))
        forcing = first_weight * first + middle_weight * (second + third) + last_weight * fourth
        return half_decay * decayed + forcing

    return Stepper(
        in_every_run(case, case.array("spectrum").view(np.complex128)),
        per_run(case, "half_decay", "half_weight", "first_weight", "middle_weight", "last_weight"),
        step,
        lambda spectra: np.fft.irfft(spectra, points),
    )


def burgers_rk4(case: Case) -> Stepper:
    time_step, advection = case.number("step"), case.number("advection")

    def step(u: jax.Array, diffusion: jax.Array) -> jax.Array:
        def slope(stage: jax.Array) -> jax.Array:
            left, right = jnp.roll(stage, 1, axis=1), jnp.roll(stage, -1, axis=1)
            return advection * stage * (left - right) + diffusion * (left + right - 2 * stage)

        first = slope(u)
        second = slope(u + time_step / 2 * first)
        third = slope(u + time_step / 2 * second)
        fourth = slope(u + time_step * third)
        return u + time_step / 6 * (first + 2 * (second + third) + fourth)

    return Stepper(in_every_run(case, case.array("initial")), per_run(case, "diffusion"), step)


def drift_crank_nicolson(case: Case) -> Stepper:
    def step(u: jax.Array, lower: jax.Array, diagonal: jax.Array, upper: jax.Array) -> jax.Array:
        midpoint: jax.Array = jax.lax.linalg.tridiagonal_solve(lower, diagonal, upper, u[:, :, None])
        return 2 * midpoint[:, :, 0] - u

    bands = per_run(case, "lower", "diagonal", "upper")
    return Stepper(in_every_run(case, case.array("initial")), bands, step)


STEPPERS = {build.__name__: build for build in (ks_etdrk4, burgers_rk4, drift_crank_nicolson)}


class CompiledCase:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.stepper = stepper = STEPPERS[case.scheme()](case)
        self.state = stepper.state

        def chunk(state: jax.Array, coefficients: list[jax.Array]) -> jax.Array:
            advanced: jax.Array = jax.lax.fori_loop(
                0,
                case.count("chunk_steps"),
                lambda _, current: stepper.step(current, *coefficients),
                state,
                unroll=UNROLLED_STEPS,
            )
            return advanced

        self.chunk = jax.jit(chunk, donate_argnums=0).lower(self.state, stepper.coefficients).compile()

    def seconds_per_chunk(self, chunks: int) -> float:
        start = time.perf_counter()
        for _ in range(chunks):
            self.state = self.chunk(self.state, self.stepper.coefficients)
        self.state.block_until_ready()
        return (time.perf_counter() - start) / chunks

    def answer(self) -> None:
        case = self.case
        estimate = min(self.seconds_per_chunk(1) for _ in range(case.count("check_chunks")))
        checked = np.array(self.state)[case.array("checked_runs").astype(int)]
        case.write("fields", self.stepper.to_fields(checked))
        chunks = math.ceil(case.number("sample_seconds") / estimate)
        seconds = statistics.median(self.seconds_per_chunk(chunks) for _ in range(case.count("samples")))
        case.write("rate", case.count("runs") * case.count("chunk_steps") / seconds)


def main(device: str, *folders: str) -> int:
    if jax.default_backend() != device:
        return NO_DEVICE_STATUS
    cases = [CompiledCase(Case(Path(folder))) for folder in folders]
    print(READY, flush=True)
    if sys.stdin.readline():  # empty when the benchmark was interrupted
        for case in cases:
            case.answer()
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
