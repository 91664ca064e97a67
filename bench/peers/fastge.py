"""FAST-GE by the Schur complement on the marked nodes: exact, and dense in the number of marks."""

import numpy as np
from scipy import linalg, sparse

from .graph import Floats, Graph, Indices
from .ncut import factorize

LINK_WEIGHT = 3.0


def dense_laplacian(weights: Floats) -> Floats:
    return np.asarray(np.diag(weights.sum(axis=1)) - weights)


def schur(graph: Graph, laplacian: sparse.csc_array, marks: Indices) -> tuple[Floats, Floats]:
    """Returns the smallest eigenpairs of L_G x = λ L_H x, one fewer than there are labels in `marks`."""
    marked, free = np.flatnonzero(marks), np.flatnonzero(marks == 0)
    coupling = laplacian[:, marked]
    extension = -factorize(sparse.csc_array(laplacian[free][:, free])).solve(coupling[free].toarray(order="F"))
    reduced = coupling[marked].toarray() + coupling[free].T @ extension

    d = graph.degrees
    p = np.outer(d[marked], d[marked]) / (d.min() * d.max())
    same = marks[marked][:, None] == marks[marked]
    demand = (p * ~same).sum(axis=1)
    g = reduced + dense_laplacian(LINK_WEIGHT * p * same)
    h = dense_laplacian(LINK_WEIGHT * p * ~same + np.outer(demand, demand) / (graph.nodes * demand.sum()))

    # Both vanish on constants; off them the pencil is definite.
    basis = linalg.null_space(np.ones((1, len(marked))))
    wanted = [0, len(np.unique(marks[marked])) - 2]
    values, small = linalg.eigh(basis.T @ g @ basis, basis.T @ h @ basis, subset_by_index=wanted)
    vectors = np.empty((graph.nodes, len(values)))
    vectors[marked] = basis @ small
    vectors[free] = extension @ vectors[marked]
    return values, vectors
