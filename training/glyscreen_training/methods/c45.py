"""Quinlan's C4.5 (release 8) for numeric inputs, alone and after nearest-neighbour editing.

scikit-learn's tree is CART: it has neither the gain ratio nor error-based pruning.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, xlogy
from sklearn.neighbors import NearestNeighbors

from glyscreen_training.methods.base import Array, Classifier, normalised

_MAX_DEPTH = 100  # well inside Python's limit on recursion


@dataclass
class TreeNode:
    counts: Array
    expected_errors: float
    column: int = 0
    cut: float = 0.0
    children: "tuple[TreeNode, TreeNode] | None" = None


class C45Classifier(Classifier):
    """Pruning replaces subtrees with leaves and does not raise them. Leaves give Laplace's estimate."""

    def __init__(self, confidence: float = 0.25, min_leaf: int = 2) -> None:
        self.confidence = confidence
        self.min_leaf = min_leaf

    def _learn(self, x: Array, targets: Array) -> None:
        self.root_ = self._grow(x, targets, depth=0)

    def _grow(self, x: Array, targets: Array, depth: int) -> TreeNode:
        counts = targets.sum(axis=0)
        errors = len(x) - counts.max()
        # The upper confidence limit of a binomial error rate.
        leaf = TreeNode(counts, len(x) * betaincinv(errors + 1, len(x) - errors, 1 - self.confidence))
        split = best_split(x, targets, self.min_leaf) if errors and depth < _MAX_DEPTH else None
        if split is None:
            return leaf
        below = x[:, split[0]] <= split[1]
        left, right = (self._grow(x[side], targets[side], depth + 1) for side in (below, ~below))
        branch = TreeNode(counts, left.expected_errors + right.expected_errors, *split, (left, right))
        return leaf if leaf.expected_errors <= branch.expected_errors + 0.1 else branch  # C4.5's own margin

    def _probabilities(self, x: Array) -> Array:
        counts = np.empty((len(x), len(self.classes_)))
        pending = [(self.root_, np.arange(len(x)))]
        while pending:
            node, rows = pending.pop()
            if node.children is None:
                counts[rows] = node.counts
            else:
                below = x[rows, node.column] <= node.cut
                pending += zip(node.children, (rows[below], rows[~below]), strict=True)
        return normalised(counts + 1)


class EditedC45Classifier(C45Classifier):
    """C4.5 on the training rows that their neighbours classify correctly (Wilson's editing)."""

    def __init__(self, neighbours: int = 5, confidence: float = 0.25, min_leaf: int = 2) -> None:
        super().__init__(confidence, min_leaf)
        self.neighbours = neighbours

    def _learn(self, x: Array, targets: Array) -> None:
        kept = agrees_with_neighbours(x, targets, self.neighbours)
        super()._learn(*((x[kept], targets[kept]) if kept.any() else (x, targets)))


def agrees_with_neighbours(x: Array, targets: Array, neighbours: int) -> Array:
    nearest = NearestNeighbors(n_neighbors=min(neighbours, len(x) - 1)).fit(x).kneighbors(return_distance=False)
    return np.asarray(targets[nearest].sum(axis=1).argmax(axis=1) == targets.argmax(axis=1))


def best_split(x: Array, targets: Array, min_leaf: int) -> tuple[int, float] | None:
    """Each column's cut is its best by gain; of the columns with at least average gain, the best gain ratio wins."""
    rows, columns = len(x), np.arange(x.shape[1])
    order = x.argsort(axis=0)
    values = np.take_along_axis(x, order, axis=0)
    below, total = targets[order].cumsum(axis=0)[:-1], targets.sum(axis=0)
    sizes = np.arange(1, rows)
    smallest = max(min_leaf, min(25, 0.1 * rows / len(total)))
    allowed = (values[1:] > values[:-1]) & (np.minimum(sizes, rows - sizes) >= smallest)[:, None]
    gains = np.where(allowed, _information(total) - _information(below) - _information(total - below), -np.inf)
    cuts = gains.argmax(axis=0)
    gain = gains[cuts, columns] - np.log(np.maximum(allowed.sum(axis=0), 1))  # the cost of naming one cut of many
    useful = gain > 1e-9
    if not useful.any():
        return None
    ratio = gain / _information(np.column_stack([sizes[cuts], rows - sizes[cuts]]))
    column = int(np.where(gain >= gain[useful].mean() - 1e-9, ratio, -np.inf).argmax())
    return column, float(values[cuts[column], column])


def _information(counts: Array) -> Array:
    """Entropy times the number of rows."""
    total = counts.sum(axis=-1)
    return np.asarray(xlogy(total, total) - xlogy(counts, counts).sum(axis=-1))
