"""The sweeps that are timed and the baselines that each is compared with."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from benchmarks import schemes
from benchmarks.launch import Baseline, JaxBaseline, NativeBaseline

JAX = JaxBaseline("JAX, one jitted loop")
CUFFT = NativeBaseline("cuFFT in a graph", "ks_cufft.cu", "cufft")
STEP_KERNEL = NativeBaseline("kernel per step in a graph", "burgers_kernel.cu")
CUSPARSE = NativeBaseline("cuSPARSE gtsv2 in a graph", "drift_cusparse.cu", "cusparse")
THOMAS = NativeBaseline("Thomas kernel in a graph", "drift_thomas.cu")
FFTW = NativeBaseline("FFTW", "ks_fftw.cpp", "fftw3")


@dataclass(frozen=True)
class Contest:
    """How a workload is run on one kind of device."""

    baselines: tuple[Baseline, ...]
    # The most run-steps in one timed job. Chosen to take about 0.4 s on an H100, or on one core.
    run_step_limit: float


@dataclass(frozen=True)
class Workload:
    equation: str
    integrator: str
    scheme: Callable[[schemes.Problem], schemes.Inputs]
    points: int
    length: float
    periodic: bool  # otherwise u = 0 at both ends
    initial_formula: str
    initial: Callable[[schemes.Array], schemes.Array]
    nu_range: tuple[float, float]
    step: float
    stop: float
    contests: dict[str, Contest]  # by device

    def timed_steps(self, device: str, runs: int) -> int:
        return max(1, round(min(self.stop / self.step, self.contests[device].run_step_limit / runs)))

    def job(self, runs: int, steps: int) -> dict[str, object]:
        return {
            "equations": self.equation,
            "grid": {"points": self.points, "x": [0, self.length]},
            "boundary": "periodic" if self.periodic else {"left": "u = 0", "right": "u = 0"},
            "initial": {"u": self.initial_formula},
            "parameters": {"nu": {"from": self.nu_range[0], "to": self.nu_range[1], "count": runs}},
            "integrator": self.integrator,
            "time": {"stop": steps * self.step, "step": self.step},
        }

    def baseline_inputs(self, runs: int) -> schemes.Inputs:
        spacing = self.length / (self.points if self.periodic else self.points - 1)
        initial = self.initial(spacing * np.arange(self.points, dtype=np.float64))
        return self.scheme(schemes.Problem(initial, np.linspace(*self.nu_range, runs), spacing, self.step))


KS = Workload(
    equation="u_t = -u*u_x - u_xx - nu*u_xxxx",
    integrator="spectral",
    scheme=schemes.ks_etdrk4,
    points=256,
    length=32 * np.pi,
    periodic=True,
    initial_formula="cos(x/16)*(1 + sin(x/16))",
    initial=lambda x: np.cos(x / 16) * (1 + np.sin(x / 16)),
    nu_range=(0.5, 1.5),
    step=0.05,
    stop=2000,
    contests={"gpu": Contest((CUFFT, JAX), 1.3e8), "cpu": Contest((FFTW,), 3e5)},
)

WORKLOADS = {
    "ks": KS,
    "ks512": replace(KS, points=512, contests={"gpu": Contest((CUFFT, JAX), 8e7)}),
    "burgers": Workload(
        equation="u_t = -u*u_x + nu*u_xx",
        integrator="rk4",
        scheme=schemes.burgers_rk4,
        points=256,
        length=2 * np.pi,
        periodic=True,
        initial_formula="sin(x)",
        initial=np.sin,
        nu_range=(0.02, 0.1),
        step=1e-3,
        stop=100,
        contests={"gpu": Contest((STEP_KERNEL, JAX), 6e8)},
    ),
    "drift": Workload(
        equation="u_t = nu*u_xx - u_x",
        integrator="crank-nicolson",
        scheme=schemes.drift_crank_nicolson,
        points=256,
        length=1,
        periodic=False,
        initial_formula="sin(pi*x)",
        initial=lambda x: np.sin(np.pi * x),
        nu_range=(0.02, 0.1),
        step=1e-4,
        stop=10,
        contests={"gpu": Contest((CUSPARSE, THOMAS, JAX), 1e9)},
    ),
}
