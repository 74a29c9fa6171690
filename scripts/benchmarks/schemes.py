"""Initial states and coefficients of each scheme, computed once for all of its baselines."""

import math
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Numbers = NDArray[Any]  # real or complex doubles
Inputs = dict[str, Numbers | float]
Values = TypeVar("Values")  # an array of NumPy or of JAX

TAYLOR_TERMS = 18  # enough for double precision where |z| < 1
ETDRK4_WEIGHTS = ("half_decay", "half_weight", "first_weight", "middle_weight", "last_weight")
NEWTON_TOLERANCE = 1e-12
MOST_NEWTON_ITERATIONS = 10

PUMP = 2.0  # of Lugiato-Lefever
FEED, DIFFUSIVITIES = 0.04, (1.0, 0.5)  # of Gray-Scott


@dataclass(frozen=True)
class Problem:
    initial: Numbers  # points, or fields x points; the same in every run
    nu: Array  # one value per run
    spacing: float
    step: float

    @property
    def points(self) -> int:
        return int(self.initial.shape[-1])


def phi_functions(z: Numbers) -> tuple[Numbers, Numbers, Numbers]:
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


def etdrk4(problem: Problem, symbol: Numbers, factor: Array | float = 1.0, source: float = 0.0) -> Inputs:
    """Cox-Matthews weights for the linear part `symbol`, runs x fields x modes.

    They include `factor`, which multiplies each mode of the nonlinear term. `source` is that term's constant.
    """
    z = problem.step * symbol
    scale = problem.step * factor
    phi1, phi2, phi3 = phi_functions(z)
    half_decay = np.exp(z / 2)
    weights = (
        half_decay,
        scale * phi_functions(z / 2)[0] / 2,
        scale * (phi1 - 3 * phi2 + 4 * phi3),
        scale * (2 * phi2 - 4 * phi3),
        scale * (4 * phi3 - phi2),
    )
    spectrum = (
        np.fft.fft(problem.initial) if np.iscomplexobj(problem.initial) else np.fft.rfft(problem.initial)
    )
    return {"spectrum": spectrum, "source": source, **dict(zip(ETDRK4_WEIGHTS, weights, strict=True))}


def wavenumbers(problem: Problem) -> Array:
    frequencies = np.fft.fftfreq if np.iscomplexobj(problem.initial) else np.fft.rfftfreq
    return np.asarray(2 * np.pi * frequencies(problem.points, problem.spacing), dtype=np.float64)


def ks_etdrk4(problem: Problem) -> Inputs:
    """The weights multiply -i rfft(u^2), so they include the k/2 of u u_x."""
    k = wavenumbers(problem)
    factor = k / 2
    if problem.points % 2 == 0:
        factor[-1] = 0  # the Nyquist mode has no odd derivative
    for_exponax: Inputs = {"nu": problem.nu, "length": problem.points * problem.spacing, "step": problem.step}
    return etdrk4(problem, k**2 - np.outer(problem.nu, k**4), factor) | for_exponax


def lle_etdrk4(problem: Problem) -> Inputs:
    return etdrk4(problem, -1 - 1j * np.add.outer(problem.nu, wavenumbers(problem) ** 2), source=PUMP)


def gray_scott_etdrk4(problem: Problem) -> Inputs:
    decay = FEED + np.outer(problem.nu, [0, 1])
    diffusion = np.outer(DIFFUSIVITIES, wavenumbers(problem) ** 2)
    return etdrk4(problem, -decay[:, :, None] - diffusion, source=FEED)


def burgers_rk4(problem: Problem) -> Inputs:
    """u_t = advection u (left - right) + diffusion (left - 2 u + right)."""
    return {
        "initial": problem.initial,
        "step": problem.step,
        "advection": 0.5 / problem.spacing,
        "diffusion": problem.nu / problem.spacing**2,
    }


def interior_of(points: int) -> Array:
    return np.pad(np.ones(points - 2), 1)


def drift_crank_nicolson(problem: Problem) -> Inputs:
    """M = I - step A / 2, so that a step is u <- 2 M^-1 u - u.

    Its bands are runs x points. Its LU factors are points x runs, as a thread per run reads them.
    """
    # Rows of the identity at both ends hold u at zero there.
    interior = interior_of(problem.points)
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


def newton_system(
    library: ModuleType, start: Values, iterate: Values, advection: float, diffusion: Values
) -> tuple[Values, Values, Values, Values]:
    """The bands and right-hand side whose solution is the next iterate of a step of Burgers' equation.

    With step f / 2 = Q + D, advection and diffusion, the step is v - Q(v) - D(v) = u + Q(u) + D(u). Q is
    quadratic, so Newton's method is (I - Q'(v) - D) next = u + Q(u) + D(u) - Q(v). `library` is NumPy or
    JAX's, and the fields are runs x points.
    """
    u, v = library.asarray(start), library.asarray(iterate)
    interior = interior_of(u.shape[1])  # a wall's row is one of the identity
    a, d = advection * interior, library.multiply(diffusion, interior)
    left, right = library.roll(u, 1, 1), library.roll(u, -1, 1)
    known = u + a * (left - right) * u + d * (left + right - 2 * u)
    steepening = a * (library.roll(v, 1, 1) - library.roll(v, -1, 1))
    return -a * v - d, 1 - steepening + 2 * d, a * v - d, known - steepening * v


def fewest_newton_iterations(initial: Array, advection: float, diffusion: float) -> int:
    """Judged on the first step, which flatters the baseline if later ones are harder."""
    start = iterate = initial[None]
    for iterations in range(MOST_NEWTON_ITERATIONS):
        system = newton_system(np, start, iterate, advection, np.array(diffusion))
        lower, diagonal, upper, side = (row[0] for row in system)
        matrix = np.diag(lower[1:], -1) + np.diag(diagonal) + np.diag(upper[:-1], 1)
        previous, iterate = iterate, np.linalg.solve(matrix, side)[None]
        if np.abs(iterate - previous).max() < NEWTON_TOLERANCE * np.abs(initial).max():
            return iterations
    raise ArithmeticError("Newton's method does not converge")


def burgers_newton(problem: Problem) -> Inputs:
    """The coefficients include half the step."""
    initial = problem.initial * interior_of(problem.points)
    advection = problem.step / 4 / problem.spacing
    diffusion = problem.nu * (problem.step / 2 / problem.spacing**2)
    iterations = max(fewest_newton_iterations(initial, advection, end) for end in diffusion[[0, -1]])
    return {"initial": initial, "advection": advection, "diffusion": diffusion, "iterations": iterations}
