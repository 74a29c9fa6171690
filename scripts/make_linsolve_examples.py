#!/usr/bin/env python3
"""Writes the data files of the jobs in configs/linsolve."""

import numpy as np
import scipy.io
from benchmarks import matrices
from benchmarks.matrices import Matrix
from benchmarks.schemes import Array
from benchmarks.settings import REPOSITORY
from numpy.typing import ArrayLike

FOLDER = REPOSITORY / "configs/linsolve"
SEED = 1


def write_table(name: str, table: ArrayLike) -> None:
    np.savetxt(FOLDER / f"{name}.csv", np.add(table, 0.0), "%.10g", ",")  # the sum turns -0 into 0


def write_particle_system(name: str, matrix: Matrix, rhs: Array) -> None:
    neighbors, values = matrices.neighbour_lists(matrix)
    write_table(f"{name}_neighbors", neighbors)
    write_table(f"{name}_values", values)
    write_table(f"{name}_rhs", rhs)


def jittered_grid(*shape: int) -> Array:
    """Particles about one apart. The last coordinate varies fastest."""
    places = np.indices(shape).reshape(len(shape), -1).T
    return places + np.random.default_rng(SEED).uniform(-0.2, 0.2, places.shape)


def sph_heat() -> None:
    """(I + step L) T = T0 on an insulated plate, with Brookshaw's Laplacian and Wendland's C2 kernel."""
    support, step = 2.2, 4.0
    positions = jittered_grid(18, 18)
    pairs, separations = matrices.neighbours(positions, support)
    distances = np.linalg.norm(separations, axis=1) / support
    conductances = 280 / (np.pi * support**4) * (1 - distances) ** 3  # -2 W'(r)/r
    matrix = matrices.linked(len(positions), pairs, (step * conductances).round(4), mass=1)
    is_hot = np.linalg.norm(positions - positions.mean(axis=0), axis=1) < 4
    write_particle_system("sph_heat", matrix, np.where(is_hot, 100.0, 20.0))


def solid() -> None:
    """K u = f for a beam that is held at one end by springs and pulled down at the other."""
    length, width, anchor_stiffness, load = 8, 3, 10, 0.001
    positions = jittered_grid(length, width, width)
    pairs, separations = matrices.neighbours(positions, 1.5)
    matrix = matrices.linked(len(positions), pairs, matrices.springs(separations).round(4), mass=0)
    face = width**2
    matrix.data[np.flatnonzero(matrices.on_diagonal(matrix))[:face]] += anchor_stiffness * np.eye(3)
    forces = np.zeros_like(positions)
    forces[-face:, 2] = -load
    write_particle_system("solid", matrix, forces.ravel())


def shifts() -> None:
    """Diffusion through a cube of uneven conductivity, between absorbing walls."""
    matrix = matrices.lattice(6, weighted=True)
    scipy.io.mmwrite(FOLDER / "shifts_matrix.mtx", matrix, precision=5, symmetry="symmetric")


if __name__ == "__main__":
    sph_heat()
    solid()
    shifts()
