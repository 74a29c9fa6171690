"""Sparse test matrices. Each is only just definite, so that an iteration on it takes long to converge."""

import itertools
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, spatial

from benchmarks.schemes import Array

# Rows are sorted and hold their diagonal.
Matrix: TypeAlias = "sparse.csr_array | sparse.bsr_array"
Pairs = NDArray[np.intp]  # a row for each link, which is listed once

MEAN_NEIGHBOURS = 27
MASS = 1e-3


def block_size(matrix: Matrix) -> int:
    return int(matrix.blocksize[0]) if matrix.format == "bsr" else 1


def lattice(side: int, weighted: bool = False, drift: float = 0.0) -> Matrix:
    """The 27-point matrix: 26 and -1, unless links have random weights. A drift takes its symmetry away."""
    random = np.random.default_rng(side)
    size = side**3
    places = np.arange(side)
    diagonal = np.zeros(size)
    bands = {0: diagonal}
    for step in itertools.product((-1, 0, 1), repeat=3):
        offset = (step[0] * side + step[1]) * side + step[2]
        if offset <= 0:
            continue
        weights = random.uniform(0.5, 1.5, size) if weighted else np.ones(size)
        # Links that leave the cube count too, as links to a wall.
        diagonal += weights + np.roll(weights, offset)
        x, y, z = ((places + shift >= 0) & (places + shift < side) for shift in step)
        links = (weights * (x[:, None, None] & y[:, None] & z).ravel())[:-offset]
        bands[offset], bands[-offset] = (drift - 1) * links, (-drift - 1) * links
    return sparse.diags_array(list(bands.values()), offsets=list(bands), format="csr")


def drifting(side: int) -> Matrix:
    """A non-symmetric 27-point matrix. Drift across the whole cube is the same on every grid."""
    return lattice(side, weighted=True, drift=1 / side)


def linked(size: int, pairs: Pairs, couplings: Array, mass: float = MASS) -> Matrix:
    """`mass` times the identity, plus the Laplacian of links that each have a number or a symmetric block."""
    block = 1 if couplings.ndim == 1 else couplings.shape[1]
    couplings = couplings.reshape(len(pairs), block**2)
    first, second = pairs.T
    sums = [np.bincount(first, entry, size) + np.bincount(second, entry, size) for entry in couplings.T]
    entries = np.vstack([-couplings, np.column_stack(sums) + mass * np.eye(block).ravel()])
    links, own = np.arange(len(pairs)), np.arange(size)
    places = np.hstack([first, second, own], dtype=np.int32), np.hstack([second, first, own], dtype=np.int32)
    # SciPy sorts only numbers into rows, so it is given each entry's number.
    pattern = sparse.csr_array((np.hstack([links, links, len(pairs) + own]), places))
    values = entries[pattern.data].reshape(-1, block, block)
    if block == 1:
        return sparse.csr_array((values.ravel(), pattern.indices, pattern.indptr))
    return sparse.bsr_array((values, pattern.indices, pattern.indptr))


def neighbours(positions: Array, radius: float) -> tuple[Pairs, Array]:
    """The pairs within `radius`, and the vector between the two of each."""
    pairs = spatial.KDTree(positions).query_pairs(radius, output_type="ndarray")
    return pairs, positions[pairs[:, 1]] - positions[pairs[:, 0]]


def springs(separations: Array) -> Array:
    """The 3x3 stiffness of a unit spring along each vector."""
    directions: Array = separations / np.linalg.norm(separations, axis=1, keepdims=True)
    return directions[:, :, None] * directions[:, None, :]


def cloud(particles: int, blocks: bool = False, shuffled: bool = False) -> Matrix:
    """Particles at random places in a cube, numbered cell by cell unless `shuffled`."""
    random = np.random.default_rng(particles)
    radius = np.cbrt(MEAN_NEIGHBOURS / particles * 3 / (4 * np.pi))
    radius /= np.cbrt(1 - 9 / 8 * radius)  # makes up for the neighbours that are missing near the faces
    positions = random.random((particles, 3))
    positions = positions[np.lexsort((positions // radius).T)]
    pairs, separations = neighbours(positions, radius)
    if shuffled:
        pairs = random.permutation(particles)[pairs]
    weights = 1 - np.linalg.norm(separations, axis=1) / radius
    return linked(particles, pairs, weights[:, None, None] * springs(separations) if blocks else weights)


def uneven(size: int, hubs: int, hub_links: int) -> Matrix:
    """A graph whose degrees follow a power law, but for a few hubs."""
    random = np.random.default_rng(size)
    degrees = np.minimum(2 * (1 + random.pareto(1.5, size)), hub_links / 10).astype(int)
    ends = random.permutation(np.repeat(np.arange(size), degrees))
    spokes = [
        np.column_stack([np.full(hub_links, hub), random.choice(size, hub_links, replace=False)])
        for hub in random.choice(size, hubs, replace=False)
    ]
    low, high = np.sort(np.vstack([np.column_stack([ends, random.permutation(ends)]), *spokes])).T
    pairs = np.column_stack(np.divmod(np.unique((low * size + high)[low != high]), size))
    return linked(size, pairs, random.uniform(0.5, 1.5, len(pairs)))


def on_diagonal(matrix: Matrix) -> NDArray[np.bool_]:
    """Marks the stored entries, or blocks, that lie on the diagonal."""
    lengths = np.diff(matrix.indptr)
    marks: NDArray[np.bool_] = matrix.indices == np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    return marks


def diagonal_blocks(matrix: Matrix) -> Array:
    block = block_size(matrix)
    blocks: Array = matrix.data.reshape(-1, block, block)[on_diagonal(matrix)]
    return blocks


def shifted_copies(matrix: Matrix, shifts: Array) -> Matrix:
    """The block-diagonal matrix of A + shift I."""
    values = np.tile(matrix.data, (len(shifts), 1))
    values[:, on_diagonal(matrix)] += shifts[:, None]
    copies = np.arange(len(shifts), dtype=np.int32)[:, None]
    columns = matrix.indices + copies * matrix.shape[0]
    starts = np.insert(matrix.indptr[1:] + copies * matrix.nnz, 0, 0)
    return sparse.csr_array((values.ravel(), columns.ravel(), starts))


def neighbour_lists(matrix: Matrix) -> tuple[NDArray[np.int32], Array]:
    """A job's `neighbors` and `values`, in Matlab's shapes and order, padded with 0."""
    block = block_size(matrix)
    counts = np.diff(matrix.indptr) - 1
    particles, width = len(counts), counts.max()
    used = np.arange(width) < counts[:, None]
    own = on_diagonal(matrix)
    neighbors = np.zeros((particles, 2 + width), np.int32, order="F")
    neighbors[:, 0], neighbors[:, 1] = np.arange(1, particles + 1), counts
    neighbors[:, 2:][used] = matrix.indices[~own] + 1
    values = np.zeros((block * particles, block * (1 + width)), order="F")
    for row, column in np.ndindex(block, block):
        entries, table = (
            matrix.data.reshape(-1, block, block)[:, row, column],
            values[row::block, column::block],
        )
        table[:, 0] = entries[own]
        table[:, 1:][used] = entries[~own]
    return neighbors, values
