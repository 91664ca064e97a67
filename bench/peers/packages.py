"""Segmentation by maintained packages, each called as its documentation shows. Labels count from 1."""

import cv2
import numpy as np
from scipy import sparse
from skimage import graph, segmentation
from sklearn.cluster import spectral_clustering

from .graph import Bytes, Indices
from .timing import NotConvergedError

GRABCUT_STEPS = 5
OBJECT, BACKGROUND = 1, 2


def spectral(adjacency: sparse.csr_array, k: int, solver: str) -> Indices:
    labels = spectral_clustering(
        adjacency,
        n_clusters=k,
        eigen_solver=solver,
        assign_labels="cluster_qr",
        random_state=0,
    )
    return np.asarray(labels + 1, dtype=np.int32)


class RandomWalker:
    """The direct mode goes first. An iterative mode has converged if it then finds the same labels."""

    MODES = ("bf", "cg_mg", "cg_j")
    AGREEMENT = 0.99

    def __init__(self, rgb: Bytes, marks: Indices) -> None:
        self.rgb, self.marks = rgb, marks
        self.exact: Indices | None = None

    def __call__(self, mode: str) -> Indices:
        labels = np.asarray(
            segmentation.random_walker(self.rgb, self.marks, mode=mode, channel_axis=-1),
            np.int32,
        )
        if self.exact is None:
            self.exact = labels
        elif np.mean(labels == self.exact) < self.AGREEMENT:
            raise NotConvergedError(mode)
        return labels


def slic_ncut(rgb: Bytes) -> Indices:
    regions = segmentation.slic(rgb, n_segments=400, compactness=30, start_label=1)
    similarity = graph.rag_mean_color(rgb, regions, mode="similarity")  # type: ignore[no-untyped-call, unused-ignore]
    labels = graph.cut_normalized(regions, similarity, rng=0)  # type: ignore[no-untyped-call, unused-ignore]
    return np.asarray(labels, dtype=np.int32)


def watershed(rgb: Bytes, marks: Indices) -> Indices:
    # OpenCV leaves the frame and the ridges unlabelled: pad the first away, and give the second to a neighbour.
    padded = cv2.watershed(np.pad(rgb, ((1, 1), (1, 1), (0, 0)), mode="edge"), np.pad(marks, 1))
    labels = np.maximum(padded[1:-1, 1:-1], 0).astype(np.uint16)
    return np.asarray(np.where(labels > 0, labels, cv2.dilate(labels, np.ones((3, 3), np.uint8))), dtype=np.int32)


def grabcut(rgb: Bytes, marks: Indices | None, box: list[int] | None) -> Indices:
    """Cuts out label 1, from a box, or else from marks."""
    mask = np.full(rgb.shape[:2], cv2.GC_PR_BGD, np.uint8)
    if marks is not None:
        mask[marks == OBJECT], mask[marks == BACKGROUND] = cv2.GC_FGD, cv2.GC_BGD
    cv2.setRNGSeed(0)
    mode = cv2.GC_INIT_WITH_RECT if box else cv2.GC_INIT_WITH_MASK
    cv2.grabCut(
        rgb,
        mask,
        box or [0, 0, 0, 0],
        np.zeros((1, 65)),
        np.zeros((1, 65)),
        GRABCUT_STEPS,
        mode,
    )
    return np.where(np.isin(mask, [cv2.GC_FGD, cv2.GC_PR_FGD]), OBJECT, BACKGROUND).astype(np.int32)
