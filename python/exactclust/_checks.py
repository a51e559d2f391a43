"""Checking the work of others: their labels, or their proof."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_array

from exactclust import _command, _files
from exactclust._estimator import ExactClustering


@dataclass(frozen=True)
class Audit:
    """How far some labels are from the optimum."""

    cost: float
    """The cost of the labels."""
    excess: float
    """How much more they cost than the best clustering found: 0.02 is 2%."""
    excess_at_most: float
    """The same against the lower bound, so that it holds even if the search did not finish."""
    best: ExactClustering
    """The fitted search."""


def audit(X: ArrayLike, labels: ArrayLike, sample_weight: ArrayLike | None = None, **params: Any) -> Audit:
    """Measure labels of any kind against the optimum with as many clusters.

    ``params`` are those of `ExactClustering`.
    """
    best = ExactClustering(int(_files.number_labels(labels).max()) + 1, **params)
    cost = best.fit(X, sample_weight=sample_weight, start=labels).start_cost_
    assert cost is not None
    return Audit(cost, _excess(cost, best.inertia_), _excess(cost, best.lower_bound_), best)


def _excess(cost: float, reference: float) -> float:
    if cost == reference:
        return 0.0
    return (cost - reference) / reference if reference > 0 else np.inf


@dataclass(frozen=True)
class Verification:
    """What the checker itself computed from a proof. It is true only if the proof holds."""

    valid: bool
    cost: float | None
    lower_bound: float | None
    gap: float | None
    reason: str
    """Why the proof does not hold, or empty."""

    def __bool__(self) -> bool:
        return self.valid


def verify(X: ArrayLike, proof: _files.FilePath, sample_weight: ArrayLike | None = None) -> Verification:
    """Check a saved proof against X, without trusting the solver that wrote it."""
    points = check_array(X, dtype=np.float64, input_name="X")
    weights = _files.check_weights(sample_weight, len(points))
    with TemporaryDirectory(prefix="exactclust-") as folder:
        table = _files.write_points(Path(folder), points, weights)
        answer, complaint = _command.run(["verify", *table, str(_files.readable(proof))])
    return Verification(
        answer["valid"], answer.get("cost"), answer.get("lower_bound"), answer.get("gap"), complaint
    )
