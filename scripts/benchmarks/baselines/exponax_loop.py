"""Kuramoto-Sivashinsky by Exponax's fourth-order stepper, kept in Fourier space, in the same jitted loop."""

from collections.abc import Callable
from typing import Any

import equinox
import exponax
import jax
import numpy as np

from benchmarks.baselines.jax_loop import CompiledLoop
from benchmarks.baselines.jax_steppers import Stepper, spectra
from benchmarks.case import Case


def compile_case(case: Case) -> Callable[[], None]:
    points = case.count("points")
    # Exponax keeps the modes up to fraction * (points // 2) - 1. This keeps all that have a first derivative.
    fraction = ((points - 1) // 2 + 1.5) / (points // 2)

    def build(nu: jax.Array) -> object:
        return exponax.stepper.KuramotoSivashinskyConservative(
            1,
            case.number("length"),
            points,
            case.number("step"),
            fourth_order_scale=nu,
            dealiasing_fraction=fraction,
            order=4,
        )

    steppers = equinox.filter_jit(equinox.filter_vmap(build))(jax.device_put(case.array("nu")))
    arrays, structure = equinox.partition(steppers, equinox.is_array)

    def step_run(spectrum: jax.Array, *own_arrays: object) -> jax.Array:
        stepper: Any = equinox.combine(*own_arrays, structure)
        advanced: jax.Array = stepper.step_fourier(spectrum)
        return advanced

    stepper = Stepper(spectra(case), [arrays], jax.vmap(step_run), lambda modes: np.fft.irfft(modes, points))
    return CompiledLoop(case, stepper).answer
