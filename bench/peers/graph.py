"""The intensity graph, built here from its definition so that it checks ours."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from skimage.color import rgb2lab

type Floats = NDArray[np.float64]
type Indices = NDArray[np.int32]
type Bytes = NDArray[np.uint8]


@dataclass(frozen=True)
class Graph:
    """Each edge stands once, from `first` to `second`."""

    nodes: int
    first: Indices
    second: Indices
    weights: Floats

    @cached_property
    def incidence(self) -> sparse.csr_array:
        """One row per edge: its product with Y is the difference across each edge."""
        edges = np.arange(len(self.weights), dtype=np.int32)
        places = (np.tile(edges, 2), np.concatenate([self.first, self.second]))
        return sparse.csr_array((np.repeat([1.0, -1.0], len(edges)), places), shape=(len(edges), self.nodes))

    @cached_property
    def degrees(self) -> Floats:
        return np.asarray(abs(self.incidence).T @ self.weights)

    def adjacency(self) -> sparse.csr_array:
        upper = sparse.csr_array((self.weights, (self.first, self.second)), shape=(self.nodes, self.nodes))
        return upper + upper.T

    def laplacian(self, weights: Floats) -> sparse.csc_array:
        return sparse.csc_array(self.incidence.T @ sparse.diags_array(weights) @ self.incidence)


def intensity_graph(rgb: Bytes) -> Graph:
    """4-neighbours, w = exp(-|Δ Lab|²/σ) + 1e-4, with σ twice the mean of |Δ Lab|²."""
    lab = rgb2lab(rgb).reshape(-1, 3)
    node = np.arange(len(lab), dtype=np.int32).reshape(rgb.shape[:2])
    first = np.concatenate([node[:, :-1].ravel(), node[:-1].ravel()])
    second = np.concatenate([node[:, 1:].ravel(), node[1:].ravel()])
    change = ((lab[first] - lab[second]) ** 2).sum(axis=1)
    return Graph(len(lab), first, second, np.exp(-change / (2 * change.mean() or 1.0)) + 1e-4)
