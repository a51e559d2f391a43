"""Writes arrays as the files that the command reads."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_array, column_or_1d

Floats = NDArray[np.float64]
FilePath = str | os.PathLike[str]


def check_weights(sample_weight: ArrayLike | None, rows: int) -> Floats | None:
    if sample_weight is None:
        return None
    if np.isscalar(sample_weight):
        sample_weight = np.full(rows, sample_weight)
    weights: Floats = check_array(
        sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight"
    )
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight has shape {weights.shape}, but must be ({rows},)")
    if weights.min() < 0:
        raise ValueError(f"sample_weight[{weights.argmin()}] is negative")
    return weights


def write_table(folder: Path, X: Floats, weights: Floats | None) -> str:
    """Write a .npy file, which keeps every bit and has no header. The weights are its last column."""
    path = folder / "X.npy"
    np.save(path, X if weights is None else np.column_stack([X, weights]))
    return str(path)


def write_points(folder: Path, X: Floats, weights: Floats | None, geo: bool) -> list[str]:
    """Name every column, so that the command leaves none out."""
    width = X.shape[1]
    arguments = [write_table(folder, X, weights), "--geo=1,2" if geo else f"--columns=1-{width}"]
    return arguments if weights is None else [*arguments, f"--weights={width + 1}"]


def write_links(folder: Path, must_link: ArrayLike | None, cannot_link: ArrayLike | None) -> list[str]:
    lines = [f"ML {i} {j}\n" for i, j in check_pairs(must_link, "must_link")]
    lines += [f"CL {i} {j}\n" for i, j in check_pairs(cannot_link, "cannot_link")]
    if not lines:
        return []
    path = folder / "links"
    path.write_text("".join(lines))
    return [f"--constraints={path}"]


def check_pairs(pairs: Any, name: str) -> NDArray[np.integer[Any]]:
    array = np.array([] if pairs is None else list(pairs))
    if array.size and (array.ndim != 2 or array.shape[1] != 2 or array.dtype.kind not in "iu"):
        raise ValueError(f"{name} must be pairs of row numbers, such as [(0, 3), (2, 5)]")
    return array


def number_labels(labels: ArrayLike) -> NDArray[np.intp]:
    """Turn labels of any kind into 0, 1, 2 and so on."""
    array = check_array(np.asarray(labels), ensure_2d=False, dtype=None, input_name="labels")
    return np.unique(column_or_1d(array), return_inverse=True)[1]


def write_start(folder: Path, labels: ArrayLike | None) -> list[str]:
    if labels is None:
        return []
    path = folder / "start"
    path.write_text("".join(f"{label}\n" for label in number_labels(labels).tolist()))
    return [f"--start={path}"]


def readable(path: FilePath) -> Path:
    """Return an absolute path, which the command cannot take for a flag or for "-"."""
    return Path(path).resolve(strict=True)


def writable(path: FilePath) -> Path:
    return readable(Path(path).parent) / Path(path).name
