"""The fixed-step problems, each as a job for gpusolve and as arrays for the baselines."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from benchmarks import schemes
from benchmarks.schemes import DIFFUSIVITIES, FEED, PUMP

TIMED_SECONDS = 0.1


@dataclass(frozen=True)
class Pace:
    """A guess at gpusolve's speed on an H100. It only sets the length of a timed job."""

    point_steps_per_second: float
    shortest_step_seconds: float = 3e-6


@dataclass(frozen=True)
class Workload:
    equations: tuple[str, ...]
    integrator: str
    scheme: Callable[[schemes.Problem], schemes.Inputs]
    points: int
    length: float
    periodic: bool  # otherwise u = 0 at both ends
    initial_formulas: dict[str, str]  # by field
    initial: Callable[[schemes.Array], schemes.Numbers]
    nu_range: tuple[float, float]  # of the swept parameter
    step: float
    pace: Pace

    def timed_steps(self, runs: int, fewest: int = 400) -> int:
        """Not so few that the start of a large sweep would show in its rate."""
        busy_step_seconds = runs * self.points / self.pace.point_steps_per_second
        return max(fewest, round(TIMED_SECONDS / max(busy_step_seconds, self.pace.shortest_step_seconds)))

    def job(self, runs: int, steps: int) -> dict[str, object]:
        first, last = self.nu_range
        return {
            "equations": self.equations,
            "grid": {"points": self.points, "x": [0, self.length]},
            "boundary": "periodic" if self.periodic else {"left": "u = 0", "right": "u = 0"},
            "initial": self.initial_formulas,
            "parameters": {"nu": {"from": first, "to": last, "count": runs} if runs > 1 else first},
            "integrator": self.integrator,
            "time": {"stop": steps * self.step, "step": self.step},
        }

    def problem(self, runs: int) -> schemes.Problem:
        spacing = self.length / (self.points if self.periodic else self.points - 1)
        initial = self.initial(spacing * np.arange(self.points, dtype=np.float64))
        return schemes.Problem(initial, np.linspace(*self.nu_range, runs), spacing, self.step)


def kuramoto_sivashinsky(points: int) -> Workload:
    """The domain grows with the points, from 32 pi at 256, so every size is equally well resolved."""
    length = points * np.pi / 8
    wavenumber = 2 * np.pi * max(1, points // 256) / length
    return Workload(
        equations=("u_t = -u*u_x - u_xx - nu*u_xxxx",),
        integrator="spectral",
        scheme=schemes.ks_etdrk4,
        points=points,
        length=length,
        periodic=True,
        initial_formulas={"u": f"cos({wavenumber}*x)*(1 + sin({wavenumber}*x))"},
        initial=lambda x: np.cos(wavenumber * x) * (1 + np.sin(wavenumber * x)),
        nu_range=(0.5, 1.5),
        step=0.05,
        pace=Pace(7e10),
    )


def lugiato_lefever(points: int) -> Workload:
    """A cavity soliton, with the detuning swept."""
    length = points / 8
    return Workload(
        equations=(f"psi_t = -psi - i*nu*psi + i*psi_xx + i*abs(psi)^2*psi + {PUMP}",),
        integrator="spectral",
        scheme=schemes.lle_etdrk4,
        points=points,
        length=length,
        periodic=True,
        initial_formulas={"psi": f"-0.5*i + (1.5 + 2*i)*sech(2*(x - {length / 2}))"},
        initial=lambda x: -0.5j + (1.5 + 2j) / np.cosh(2 * (x - length / 2)),
        nu_range=(3, 4),
        step=0.005,
        pace=Pace(3e10),
    )


def gray_scott(points: int) -> Workload:
    """A pulse, with the kill rate swept."""
    length = points / 2

    def initial(x: schemes.Array) -> schemes.Array:
        pulse = np.exp(-(((x - length / 2) / 8) ** 2))
        return np.stack([1 - pulse / 2, pulse / 4])

    pulse = f"exp(-((x - {length / 2})/8)^2)"
    return Workload(
        equations=(
            f"u_t = {DIFFUSIVITIES[0]}*u_xx - u*v^2 + {FEED} - {FEED}*u",
            f"v_t = {DIFFUSIVITIES[1]}*v_xx + u*v^2 - ({FEED} + nu)*v",
        ),
        integrator="spectral",
        scheme=schemes.gray_scott_etdrk4,
        points=points,
        length=length,
        periodic=True,
        initial_formulas={"u": f"1 - {pulse}/2", "v": f"{pulse}/4"},
        initial=initial,
        nu_range=(0.05, 0.06),
        step=0.5,
        pace=Pace(3e10),
    )


BURGERS = Workload(
    equations=("u_t = -u*u_x + nu*u_xx",),
    integrator="rk4",
    scheme=schemes.burgers_rk4,
    points=256,
    length=2 * np.pi,
    periodic=True,
    initial_formulas={"u": "sin(x)"},
    initial=np.sin,
    nu_range=(0.02, 0.1),
    step=1e-3,
    pace=Pace(4e11, 5e-7),
)

DRIFT = Workload(
    equations=("u_t = nu*u_xx - u_x",),
    integrator="crank-nicolson",
    scheme=schemes.drift_crank_nicolson,
    points=256,
    length=1,
    periodic=False,
    initial_formulas={"u": "sin(pi*x)"},
    initial=lambda x: np.sin(np.pi * x),
    nu_range=(0.02, 0.1),
    step=1e-4,
    pace=Pace(6e11, 5e-7),
)


def burgers_between_walls(points: int) -> Workload:
    return replace(
        DRIFT,
        equations=BURGERS.equations,
        scheme=schemes.burgers_newton,
        points=points,
        step=5e-4,
        pace=Pace(6e10),
    )
