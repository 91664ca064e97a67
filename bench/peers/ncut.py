"""Normalized Cut by CHOLMOD and shift-invert ARPACK."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh
from sksparse.cholmod import CholeskyFactor, cho_factor

from .graph import Floats, Graph

# Relative to each eigenvalue. ARPACK's default, machine precision, would only slow the peer.
TOLERANCE = 1e-4
# Relative to the largest eigenvalue: it makes the Laplacian definite, and is taken off again.
SHIFT = 1e-13
# Below this many nodes CHOLMOD's simplicial factor solves faster than its supernodal one.
SIMPLICIAL_NODES = 50_000


def factorize(matrix: sparse.csc_array) -> CholeskyFactor:
    return cho_factor(
        matrix,
        supernodal_mode="simplicial" if matrix.shape[0] < SIMPLICIAL_NODES else "auto",
    )


class Eigensolver:
    """Solves L y = λ D y for one graph under changing weights, keeping CHOLMOD's ordering and the last answer."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.factor: CholeskyFactor | None = None
        self.start = np.random.default_rng(0).standard_normal(graph.nodes)

    def smallest(self, laplacian: sparse.csc_array, k: int) -> tuple[Floats, Floats]:
        """Returns the k smallest non-trivial eigenvalues, ascending, and their D-orthonormal vectors."""
        degrees = self.graph.degrees
        shift = SHIFT * (laplacian.diagonal() / degrees).max()
        shifted = sparse.csc_array(laplacian + sparse.diags_array(shift * degrees))
        if self.factor is None:
            self.factor = factorize(shifted)
        else:
            self.factor.factorize(shifted)
        solve, root = self.factor.solve, np.sqrt(degrees)
        trivial = root / np.linalg.norm(root)

        def deflate(x: Floats) -> Floats:
            return np.asarray(x - trivial * (trivial @ x))

        inverse = LinearOperator(
            shifted.shape,
            lambda x: deflate(root * solve(root * deflate(x))),
            dtype=float,
        )
        values, vectors = eigsh(inverse, k, which="LA", v0=self.start, tol=TOLERANCE)
        self.start = vectors.sum(axis=1)
        return 1 / values[::-1] - shift, vectors[:, ::-1] / root[:, None]
