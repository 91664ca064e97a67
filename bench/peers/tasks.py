"""What each peer is timed on. Reading files is never timed, nor is building the graph for a peer that takes one."""

from collections.abc import Callable
from dataclasses import dataclass, field

import cv2
import numpy as np
from PIL import Image

from . import ccncut, fastge, packages
from .graph import Bytes, Floats, Graph, Indices, intensity_graph
from .ncut import Eigensolver
from .timing import fastest, timed


@dataclass(frozen=True)
class Task:
    peer: str
    image: str
    k: int = 0
    marks: str = ""
    box: list[int] | None = None
    # Where to save the result, if it is wanted.
    output: str = ""

    def rgb(self) -> Bytes:
        return np.array(Image.open(self.image).convert("RGB"))

    def marked(self) -> Indices:
        return np.array(Image.open(self.marks), dtype=np.int32)

    def finish(self, seconds: float, labels: Indices, mode: str = "") -> "Answer":
        if self.output:
            Image.fromarray(labels.astype(np.uint16)).save(self.output, compress_level=1)
        return Answer(seconds, mode)


@dataclass(frozen=True)
class Answer:
    seconds: float
    mode: str = ""
    eigenvalues: list[float] = field(default_factory=list)
    start_j1: float = 0.0
    normalized_j1: float = 0.0


def arpack(task: Task) -> Answer:
    graph = intensity_graph(task.rgb())
    laplacian, _ = graph.laplacian(graph.weights), graph.degrees
    seconds, (values, _) = timed(lambda: Eigensolver(graph).smallest(laplacian, task.k))
    return Answer(seconds, eigenvalues=values.tolist())


def sklearn(task: Task) -> Answer:
    adjacency = intensity_graph(task.rgb()).adjacency()
    seconds, _, mode = fastest(["amg", "arpack"], lambda solver: packages.spectral(adjacency, task.k, solver))
    return Answer(seconds, mode)


def flat_embedding(task: Task, method: Callable[[Graph, int], tuple[Floats, Floats]]) -> Answer:
    graph = intensity_graph(task.rgb())
    _ = graph.degrees
    seconds, (start, y) = timed(lambda: method(graph, task.k))
    return Answer(
        seconds,
        start_j1=ccncut.normalized_j1(graph, start),
        normalized_j1=ccncut.normalized_j1(graph, y),
    )


def schur(task: Task) -> Answer:
    graph, marks = intensity_graph(task.rgb()), task.marked().ravel()
    laplacian, _ = graph.laplacian(graph.weights), graph.degrees
    seconds, (values, _) = timed(lambda: fastge.schur(graph, laplacian, marks))
    return Answer(seconds, eigenvalues=values.tolist())


def random_walker(task: Task) -> Answer:
    walker = packages.RandomWalker(task.rgb(), task.marked())
    return task.finish(*fastest(walker.MODES, walker))


def slic_ncut(task: Task) -> Answer:
    rgb = task.rgb()
    seconds, labels = timed(lambda: packages.slic_ncut(rgb))
    return task.finish(seconds, labels)


def watershed(task: Task) -> Answer:
    rgb, marks = task.rgb(), task.marked()
    return task.finish(*timed(lambda: packages.watershed(rgb, marks)))


def grabcut(task: Task) -> Answer:
    rgb, marks = task.rgb(), task.marked() if task.marks else None
    return task.finish(*timed(lambda: packages.grabcut(rgb, marks, task.box)))


def convert(task: Task) -> Answer:
    """Saves the picture in the format that the output's suffix names: Go cannot write them all."""
    if task.output.endswith(".avif"):
        cv2.imwrite(task.output, task.rgb()[..., ::-1], [cv2.IMWRITE_AVIF_QUALITY, 75])
    else:
        Image.fromarray(task.rgb()).save(task.output)
    return Answer(0.0)


PEERS: dict[str, Callable[[Task], Answer]] = {
    "arpack": arpack,
    "sklearn": sklearn,
    "soc": lambda task: flat_embedding(task, ccncut.soc),
    "irrq": lambda task: flat_embedding(task, ccncut.irrq),
    "schur": schur,
    "random_walker": random_walker,
    "slic_ncut": slic_ncut,
    "watershed": watershed,
    "grabcut": grabcut,
    "convert": convert,
}
