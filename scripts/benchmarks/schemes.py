"""Initial states and coefficients of each scheme, computed once for all of its baselines."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Inputs = dict[str, Array | float]

TAYLOR_TERMS = 18  # enough for double precision where |z| < 1


@dataclass(frozen=True)
class Problem:
    initial: Array  # one value per point, the same in every run
    nu: Array  # one value per run
    spacing: float
    step: float


def phi_functions(z: Array) -> tuple[Array, Array, Array]:
    """phi_1 to phi_3, where phi_0 = exp(z) and phi_(n+1) = (phi_n - 1/n!) / z."""
    small = np.abs(z) < 1
    divisor = np.where(small, 1.0, z)
    phi1 = np.expm1(z) / divisor
    phi2 = (phi1 - 1) / divisor
    phi3 = (phi2 - 0.5) / divisor
    # Near zero that recurrence cancels, so there it runs backwards from a series.
    near = z[small]
    phi3[small] = np.polyval([1 / math.factorial(n + 3) for n in reversed(range(TAYLOR_TERMS))], near)
    phi2[small] = 0.5 + near * phi3[small]
    phi1[small] = 1 + near * phi2[small]
    return phi1, phi2, phi3


def ks_etdrk4(problem: Problem) -> Inputs:
    """Cox-Matthews weights, runs x modes. They multiply -i rfft(u^2), so they include the k/2 of u u_x."""
    wavenumber = 2 * np.pi * np.fft.rfftfreq(len(problem.initial), problem.spacing)
    z = problem.step * (wavenumber**2 - np.outer(problem.nu, wavenumber**4))
    scale = problem.step * wavenumber / 2
    scale[-1] = 0  # the Nyquist mode has no odd derivative
    phi1, phi2, phi3 = phi_functions(z)
    half_decay = np.exp(z / 2)
    return {
        "spectrum": np.fft.rfft(problem.initial).view(np.float64),
        "half_decay": half_decay,
        "half_weight": scale * phi1 / (1 + half_decay),  # equals scale * phi_1(z/2) / 2
        "first_weight": scale * (phi1 - 3 * phi2 + 4 * phi3),
        "middle_weight": scale * (2 * phi2 - 4 * phi3),
        "last_weight": scale * (4 * phi3 - phi2),
    }


def burgers_rk4(problem: Problem) -> Inputs:
    """u_t = advection u (left - right) + diffusion (left - 2 u + right)."""
    return {
        "initial": problem.initial,
        "step": problem.step,
        "advection": 0.5 / problem.spacing,
        "diffusion": problem.nu / problem.spacing**2,
    }


def drift_crank_nicolson(problem: Problem) -> Inputs:
    """M = I - step A / 2, so that a step is u <- 2 M^-1 u - u.

    Its bands are runs x points. Its LU factors are points x runs, as a thread per run reads them.
    """
    # Rows of the identity at both ends hold u at zero there.
    interior = np.pad(np.ones(len(problem.initial) - 2), 1)
    diffusion = np.outer(problem.nu, interior) * (problem.step / 2 / problem.spacing**2)
    advection = interior * (problem.step / 4 / problem.spacing)
    lower, diagonal, upper = -diffusion - advection, 1 + 2 * diffusion, advection - diffusion
    pivot = diagonal.T.copy()
    for point in range(1, len(pivot)):
        pivot[point] -= lower[:, point] * upper[:, point - 1] / pivot[point - 1]
    return {
        "initial": problem.initial * interior,
        "lower": lower,
        "diagonal": diagonal,
        "upper": upper,
        "inverse_pivot": 1 / pivot,
        "scaled_lower": lower.T / pivot,
        "scaled_upper": upper.T / pivot,
    }
