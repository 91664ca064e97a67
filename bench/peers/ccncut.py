"""CCNCut as Hayes (2017) prints it, with its misprints corrected, on SciPy and CHOLMOD."""

import numpy as np
from scipy import sparse
from scipy.cluster.vq import kmeans2

from .graph import Floats, Graph
from .ncut import Eigensolver, factorize

PENALTY = 10_000.0
OUTER_STEPS, INNER_STEPS, FIRST_R = 10, 5, 100.0
SECOND_STEPS, SECOND_R = 100, 10.0
SPARSITY, IRRQ_STEPS = 0.02, 20
# The relative change of Y (SOC) or of J1 (IRRQ) at which a loop ends early.
STALL = 1e-4
# Keeps the reweighted Laplacian within what a float64 Cholesky factor can hold.
EPSILON_FLOOR = 1e-9


def polar(x: Floats) -> Floats:
    u, _, vt = np.linalg.svd(x, full_matrices=False)
    return np.asarray(u @ vt)


def j1(graph: Graph, y: Floats) -> float:
    """Σ w |y_i - y_j|₁, over ordered pairs, as in (3.9)."""
    return 2 * float((graph.weights @ np.abs(graph.incidence @ y)).sum())


def normalized_j1(graph: Graph, y: Floats) -> float:
    """J1 of the nearest centred, D-orthonormal embedding."""
    root = np.sqrt(graph.degrees)[:, None]
    return j1(graph, polar(root * (y - np.average(y, axis=0, weights=graph.degrees))) / root)


class SplitBregman:
    """Algorithm 2 in the form of (4.12), with one factorization for all its solves."""

    def __init__(self, graph: Graph, r: float) -> None:
        self.m = sparse.csr_array(sparse.diags_array(graph.weights) @ graph.incidence)
        self.mt = sparse.csr_array(PENALTY * self.m.T)
        self.pull = r * np.sqrt(graph.degrees)[:, None]
        self.factor = factorize(sparse.csc_array(self.mt @ self.m + sparse.diags_array(r * graph.degrees)))

    def run(self, y: Floats, target: Floats, steps: int) -> Floats:
        anchor = self.pull * target
        b = d = np.zeros((self.m.shape[0], y.shape[1]))
        for _ in range(steps):
            last, y = (
                y,
                np.ascontiguousarray(self.factor.solve(self.mt @ (d - b) + anchor)),
            )
            d = self.m @ y + b
            b = np.clip(d, -1 / PENALTY, 1 / PENALTY)
            d -= b
            if np.linalg.norm(y - last) <= STALL * np.linalg.norm(y):
                break
        return y


def soc(graph: Graph, k: int) -> tuple[Floats, Floats]:
    """Algorithm 1, then Split Bregman alone. Returns the Laplacian Eigenmaps start and the result."""
    _, start = Eigensolver(graph).smallest(graph.laplacian(graph.weights), k)
    root = np.sqrt(graph.degrees)[:, None]
    y, p, b = start, root * start, np.zeros_like(start)
    first_stage = SplitBregman(graph, FIRST_R)
    for _ in range(OUTER_STEPS):
        y = first_stage.run(y, p - b, INNER_STEPS)
        b = b + root * y
        p = polar(b)
        b -= p
    return start, SplitBregman(graph, SECOND_R).run(y, p - b, SECOND_STEPS)


def irrq(graph: Graph, k: int) -> tuple[Floats, Floats]:
    """Algorithm 3. Returns its first iterate, which is Laplacian Eigenmaps, and its last."""
    solver, w = Eigensolver(graph), graph.weights
    _, start = solver.smallest(graph.laplacian(w), k)
    _, cluster = kmeans2(start, k, minit="++", rng=0)
    cut = np.count_nonzero(cluster[graph.first] != cluster[graph.second])
    # The thesis counts each edge twice, and so its κ is twice this.
    kappa = int(cut + SPARSITY * (len(w) - cut))
    y, epsilon, cost = start, 1.0, j1(graph, start)
    for _ in range(IRRQ_STEPS - 1):
        gaps = np.linalg.norm(graph.incidence @ y, axis=1)
        epsilon = min(epsilon, -np.partition(-w * gaps, kappa)[kappa] / graph.nodes)
        epsilon = max(epsilon, EPSILON_FLOOR / np.sqrt(graph.degrees.sum()))
        _, y = solver.smallest(graph.laplacian(w / np.sqrt(w * gaps**2 + epsilon**2)), k)
        last, cost = cost, j1(graph, y)
        if abs(last - cost) <= STALL * cost:
            break
    return start, y
