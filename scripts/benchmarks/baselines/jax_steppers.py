"""One step of each scheme in JAX, over all runs at once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import ArrayLike

from benchmarks.case import Case
from benchmarks.schemes import ETDRK4_WEIGHTS, Numbers, newton_system


@dataclass(frozen=True)
class Stepper:
    state: jax.Array
    # Arguments of `step`: as constants of the compiled program, they would make compiling slow.
    coefficients: list[Any]
    step: Callable[..., jax.Array]
    to_fields: Callable[[Numbers], Numbers] = np.asarray


def per_run(case: Case, *names: str) -> list[jax.Array]:
    return [jax.device_put(case.array(name).reshape(case.count("runs"), -1)) for name in names]


def in_every_run(case: Case, values: ArrayLike) -> jax.Array:
    state: jax.Array = jax.device_put(np.repeat(np.expand_dims(values, 0), case.count("runs"), axis=0))
    return state


def spectra(case: Case, fields: int = 1) -> jax.Array:
    """Runs x fields x modes."""
    return in_every_run(case, case.array("spectrum").view(np.complex128).reshape(fields, -1))


def etdrk4(
    case: Case,
    term: Callable[[jax.Array], jax.Array],
    fields: int = 1,
    real: bool = True,
    factor: complex = 1,
) -> Stepper:
    """The nonlinear part is `factor` times the spectrum of `term`, a function of the values on the grid."""
    points = case.count("points")
    forward, inverse = (jnp.fft.rfft, jnp.fft.irfft) if real else (jnp.fft.fft, jnp.fft.ifft)

    def nonlinear(spectrum: jax.Array) -> jax.Array:
        transformed: jax.Array = forward(term(inverse(spectrum, points)))
        return transformed if factor == 1 else factor * transformed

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

    state = spectra(case, fields)
    weights = [case.array(name).view(np.float64 if real else np.complex128) for name in ETDRK4_WEIGHTS]
    return Stepper(
        state,
        [jax.device_put(weight.reshape(state.shape)) for weight in weights],
        step,
        lambda modes: np.fft.irfft(modes, points) if real else np.fft.ifft(modes),
    )


def ks_etdrk4(case: Case) -> Stepper:
    return etdrk4(case, jnp.square, factor=-1j)


def lle_etdrk4(case: Case) -> Stepper:
    pump = case.number("source")
    return etdrk4(case, lambda psi: pump + 1j * (psi.real**2 + psi.imag**2) * psi, real=False)


def gray_scott_etdrk4(case: Case) -> Stepper:
    feed = case.number("source")

    def term(fields: jax.Array) -> jax.Array:
        reaction = fields[:, 0] * fields[:, 1] ** 2
        return jnp.stack([feed - reaction, reaction], axis=1)

    return etdrk4(case, term, fields=2)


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


def solve_tridiagonal(lower: jax.Array, diagonal: jax.Array, upper: jax.Array, side: jax.Array) -> jax.Array:
    solution: jax.Array = jax.lax.linalg.tridiagonal_solve(lower, diagonal, upper, side[:, :, None])
    return solution[:, :, 0]


def drift_crank_nicolson(case: Case) -> Stepper:
    def step(u: jax.Array, lower: jax.Array, diagonal: jax.Array, upper: jax.Array) -> jax.Array:
        return 2 * solve_tridiagonal(lower, diagonal, upper, u) - u

    bands = per_run(case, "lower", "diagonal", "upper")
    return Stepper(in_every_run(case, case.array("initial")), bands, step)


def burgers_newton(case: Case) -> Stepper:
    advection, iterations = case.number("advection"), case.count("iterations")

    def step(u: jax.Array, diffusion: jax.Array) -> jax.Array:
        iterate = u
        for _ in range(iterations):
            iterate = solve_tridiagonal(*newton_system(jnp, u, iterate, advection, diffusion))
        return iterate

    return Stepper(in_every_run(case, case.array("initial")), per_run(case, "diffusion"), step)


STEPPERS = {
    build.__name__: build
    for build in (ks_etdrk4, lle_etdrk4, gray_scott_etdrk4, burgers_rk4, drift_crank_nicolson, burgers_newton)
}
