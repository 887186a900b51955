"""The job of `tmap run`, assembled from the fastest public Python libraries.

It is the baseline for whole-job ratios, so it is tuned: it uses every core, shares each
permutation among all variables, and sums in single precision.
"""

import argparse
import json
import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh
from scipy.spatial.distance import cdist

Array = NDArray[Any]
THREADS = len(os.sched_getaffinity(0))
seconds: dict[str, float] = {}


@contextmanager
def stage(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    seconds[name] = time.perf_counter() - start


def read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="," if ".csv" in path.suffixes else "\t", index_col=0)


def bray_curtis(table: Array) -> Array:
    """For rows that sum to 1, this is half the Manhattan distance."""
    n = len(table)
    if n > 2000 and np.count_nonzero(table) < 0.1 * table.size:
        # Importing scikit-learn takes longer than all of a small table's distances.
        from sklearn.metrics.pairwise import manhattan_distances  # noqa: PLC0415

        return np.asarray(manhattan_distances(sparse.csr_matrix(table))) / 2
    distances = np.empty((n, n))

    def strip(start: int) -> None:
        end = min(n, start + 64)
        block = cdist(table[start:end], table[:end], "cityblock") / 2
        distances[start:end, :end] = block
        distances[:end, start:end] = block.T

    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(strip, range(0, n, 64)))
    return distances


def pcoa(distances: Array) -> Array:
    """Uses `distances` up."""
    gower = np.square(distances, out=distances)
    means = gower.mean(axis=0)
    gower -= means
    gower -= (means - means.mean())[:, None]
    gower *= -0.5
    values, vectors = eigsh(gower, k=2, which="LA", tol=1e-11, v0=np.cos(np.arange(len(gower))))
    return np.asarray(vectors * np.sqrt(values))[:, ::-1]


def close_pairs(table: Array, percentile: float) -> tuple[Array, float]:
    """Which pairs lie within eps, and eps. A product by its own transpose is exactly symmetric."""
    squares = table @ table.T
    norms = squares.diagonal().copy()
    squares *= -2
    squares += norms[:, None] + norms
    np.fill_diagonal(squares, np.inf)
    nearest = squares.min(axis=1)
    np.fill_diagonal(squares, 0)
    eps = float(np.percentile(np.sqrt(np.maximum(nearest, 0)), percentile))
    return squares <= max(eps * eps, nearest[np.sqrt(np.abs(nearest)) <= eps].max()), eps


def grid_cells(lens: Array, resolution: int, overlap: float) -> Iterator[Array]:
    places = (lens - lens.min(axis=0)) / np.ptp(lens, axis=0) * resolution
    first = np.clip(np.floor(places - overlap), 0, resolution - 1)
    last = np.clip(np.floor(places + overlap), 0, resolution - 1)
    for x in range(resolution):
        strip = np.flatnonzero((first[:, 0] <= x) & (x <= last[:, 0]))
        below, above = first[strip, 1], last[strip, 1]
        for y in range(resolution):
            yield strip[(below <= y) & (y <= above)]


def dbscan(close: Array, min_samples: int) -> Iterator[Array]:
    """The clusters of one cell. Many times quicker on small cells than scikit-learn's class."""
    is_core = close.sum(axis=1) >= min_samples
    is_free = np.ones(len(close), dtype=bool)
    while (is_core & is_free).any():
        rim = np.argmax(is_core & is_free, keepdims=True)
        was_free = is_free.copy()
        while len(rim):
            reached = close[rim].any(axis=0) & is_free
            is_free &= ~reached
            rim = np.flatnonzero(reached & is_core)
        yield np.flatnonzero(was_free & ~is_free)


def membership(lens: Array, close: Array, resolution: int) -> Any:
    """A sparse 0/1 matrix of nodes x samples."""
    nodes = [
        cell[cluster]
        for cell in grid_cells(lens, resolution, 0.75)
        if len(cell) >= 3
        for cluster in dbscan(close[np.ix_(cell, cell)], 3)
    ]
    starts = np.cumsum([0, *map(len, nodes)], dtype=np.int32)
    samples = np.concatenate(nodes).astype(np.int32)
    ones = np.ones(len(samples), np.float32)
    return sparse.csr_array((ones, samples, starts), shape=(len(nodes), len(lens)))


def neighbourhoods(shared: Any) -> Any:
    """Nodes within the 0.5th percentile of hop distances, as a sparse 0/1 matrix."""
    step = shared.astype(bool)
    sizes = np.bincount(connected_components(step, directed=False)[1])
    rank = int(0.005 * ((sizes * (sizes - 1)).sum() // 2 - 1))
    reach = step
    while (reach.nnz - reach.shape[0]) // 2 <= rank and step.nnz > step.shape[0]:
        reach = reach @ step
    return reach.astype(np.float32)


def safe(members: Any, near: Any, values: Array, permutations: int) -> tuple[Array, Array]:
    """P-values for enrichment and decline, nodes x variables."""
    means = members.copy()
    means.data /= np.repeat(np.diff(means.indptr), np.diff(means.indptr))
    centred = (values - np.median(values, axis=0)).astype(np.float32)
    # Blocks of variables that stay in cache are quicker than one wide matrix.
    count = max(1, centred.nbytes // (4 << 20))
    blocks = [np.ascontiguousarray(block) for block in np.array_split(centred, count, axis=1)]
    bounds = []
    for block in blocks:
        observed, slack = near @ (means @ block), 2e-6 * (near @ (means @ np.abs(block)))
        bounds.append((observed - slack, observed + slack))

    def tally(first: int) -> Array:
        shuffled = means.copy()
        random = np.random.default_rng(first)
        counts = [np.zeros((2, *lower.shape), np.uint8) for lower, _ in bounds]
        for _ in range(min(250, permutations - first)):
            shuffled.indices = random.permutation(len(values)).astype(np.int32)[means.indices]
            for block, (lower, upper), tails in zip(blocks, bounds, counts, strict=True):
                scores = near @ (shuffled @ block)
                tails[0] += (scores >= lower).view(np.uint8)
                tails[1] += (scores <= upper).view(np.uint8)
        return np.concatenate(counts, axis=2)

    total = np.ones((2, near.shape[0], values.shape[1]))
    with ThreadPoolExecutor(THREADS) as pool:  # SciPy's sparse products release the lock.
        for counts in pool.map(tally, range(0, permutations, 250)):
            total += counts
    return total[0] / (permutations + 1), total[1] / (permutations + 1)


def benjamini_hochberg(p: Array) -> Array:
    order = np.argsort(-p, axis=0)
    scaled = np.take_along_axis(p, order, axis=0) * len(p) / np.arange(len(p), 0, -1)[:, None]
    q = np.empty_like(p)
    np.put_along_axis(q, order, np.minimum.accumulate(scaled, axis=0), axis=0)
    return q


def summarize(q: Array, scores: Array, members: Any, variables: pd.DataFrame) -> pd.DataFrame:
    is_enriched = q <= 0.05
    inside = (members.T @ is_enriched.astype(np.float32)) > 0
    total = pd.Series(scores.sum(axis=0), variables.columns)
    enriched = (scores * is_enriched).sum(axis=0)
    summary = {
        "SAFE total score": total,
        "number of enriched nodes": is_enriched.sum(axis=0),
        "number of enriched samples": inside.sum(axis=0),
        "SAFE enriched score": enriched,
        "enriched abundance ratio": (variables * inside).sum() / variables.sum(),
        "enriched SAFE score ratio": enriched / total,
    }
    return pd.DataFrame(summary).sort_values("SAFE enriched score", ascending=False)


def write_network(out: Path, samples: Any, lens: Array, members: Any, shared: Any) -> None:
    pairs, edges = members.tocoo(), sparse.triu(shared, 1).tocoo()
    sizes = np.diff(members.indptr)
    centres = (members @ lens) / sizes[:, None]
    tables: dict[str, dict[str, Any]] = {
        "lens": {"sample": samples, "PC1": lens[:, 0], "PC2": lens[:, 1]},
        "members": {"node": pairs.row, "sample": samples[pairs.col]},
        "nodes": {"node": range(len(sizes)), "size": sizes, "PC1": centres[:, 0], "PC2": centres[:, 1]},
        "edges": {"source": edges.row, "target": edges.col, "shared": edges.data.astype(int)},
    }
    for name, columns in tables.items():
        pd.DataFrame(columns).to_csv(out / f"{name}.tsv", sep="\t", index=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", type=Path, required=True)
    parser.add_argument("--metadata", type=Path, help="numbers and True/False, with no gaps")
    parser.add_argument("--resolution", type=int, required=True)
    parser.add_argument("--permutations", type=int, default=5000)
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)

    with stage("reading"):
        counts = read(options.table)
        table = counts.to_numpy(float)
        table = np.ascontiguousarray(table / table.sum(axis=1, keepdims=True))
        variables = pd.DataFrame(table, counts.index, counts.columns)
        if options.metadata:
            variables = read(options.metadata).loc[counts.index].astype(float).join(variables)
    with stage("distances"):
        distances = bray_curtis(table)
    with stage("PCoA"):
        lens = pcoa(distances)
    with stage("nearest neighbours"):
        close, eps = close_pairs(table, 95)
    with stage("clustering"):
        members = membership(lens, close, options.resolution)
        shared = members @ members.T
    with stage("neighbourhoods"):
        near = neighbourhoods(shared)
    with stage("permutations"):
        tails = safe(members, near, variables.to_numpy(), options.permutations)
    with stage("scores"):
        adjusted = [benjamini_hochberg(p) for p in tails]
        scores = [np.abs(np.log(q)) / np.log(options.permutations + 1) for q in adjusted]
        summaries = [summarize(q, s, members, variables) for q, s in zip(adjusted, scores, strict=True)]
    with stage("writing"):
        write_network(options.out, counts.index, lens, members, shared)
        header = "\t".join(["node", *variables.columns])
        for suffix, score, summary in zip(["", "_declined"], scores, summaries, strict=True):
            rows = np.column_stack([np.arange(len(score)), score])
            np.savetxt(options.out / f"scores{suffix}.tsv", rows, "%.6g", "\t", header=header, comments="")
            summary.to_csv(options.out / f"summary{suffix}.tsv", sep="\t", index_label="name")
    (options.out / "run.json").write_text(json.dumps({"eps": eps, "seconds": seconds}))


if __name__ == "__main__":
    main()
