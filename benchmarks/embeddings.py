"""Times tmap's t-SNE and UMAP beside openTSNE and umap-learn, and compares how well each keeps neighbours.

The comparison favours the peers. They are handed each sample's nearest neighbours, while tmap's time
includes the distances and the search; they are warm; and only their fastest setting counts.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import openTSNE
import pandas as pd
import umap
from numpy.typing import NDArray
from sklearn.manifold import trustworthiness

from python_stack import bray_curtis, read

Array = NDArray[Any]
THREADS = len(os.sched_getaffinity(0))
COHORTS = {"FGFP": "fgfp/FGFP_genus_data.csv", "EMP": "emp/genus.tsv.gz", "HMP": "hmp/genus.tsv.gz"}
# On a busy machine one thread can be quicker than several.
TSNE_SETTINGS = {("fft", THREADS), ("bh", THREADS), ("bh", 1)}


class Embedding(NamedTuple):
    seconds: float
    lens: Array


class Neighbours(NamedTuple):
    """A row for each sample, which starts with the sample itself."""

    ids: Array
    distances: Array


def nearest(distances: Array, count: int) -> Neighbours:
    ids = np.argsort(distances - np.eye(len(distances)), axis=1)[:, : count + 1]
    return Neighbours(ids, np.take_along_axis(distances, ids, axis=1))


def open_tsne(neighbours: Neighbours, method: str, threads: int) -> Array:
    index = openTSNE.nearest_neighbors.PrecomputedNeighbors(*(part[:, 1:].copy() for part in neighbours))
    affinities = openTSNE.affinity.PerplexityBasedNN(knn_index=index, perplexity=30, n_jobs=threads)
    model = openTSNE.TSNE(
        initialization="spectral", negative_gradient_method=method, n_jobs=threads, random_state=0
    )
    return np.asarray(model.fit(affinities=affinities))


def umap_learn(neighbours: Neighbours, seed: int | None) -> Array:
    """Without a seed it runs on every core, and with one on a single core."""
    known = tuple(part[:, :15].copy() for part in neighbours)
    model = umap.UMAP(precomputed_knn=known, random_state=seed)
    return np.asarray(model.fit_transform(neighbours.distances))  # The features go unused, but must be given.


def timed(embed: Callable[[], Array]) -> Embedding:
    start = time.perf_counter()
    lens = embed()
    return Embedding(time.perf_counter() - start, lens)


def run_tmap(tmap: str, table: Path, name: str, stage: str) -> Embedding:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "out")
        command = [tmap, "network", "--table", str(table), "--filter", name, "--out", str(out)]
        subprocess.run(command, check=True, capture_output=True)
        seconds = json.loads((out / "run.json").read_text())["seconds"][stage]
        return Embedding(seconds, pd.read_csv(out / "lens.tsv", sep="\t", index_col=0).to_numpy())


def compare(cohort: str, tmap: str, table: Path) -> None:
    counts = read(table).to_numpy(dtype=float)
    distances = bray_curtis(counts / counts.sum(axis=1, keepdims=True))
    neighbours = nearest(distances, 90)
    peers = {
        ("tsne", "t-SNE"): [partial(open_tsne, neighbours, *setting) for setting in TSNE_SETTINGS],
        ("umap", "UMAP"): [partial(umap_learn, neighbours, seed) for seed in (None, 0)],
    }
    for (name, stage), settings in peers.items():
        if name == "umap":
            for setting in settings:
                setting()  # Numba compiles on the first call.
        ours = run_tmap(tmap, table, name, stage)
        theirs = min((timed(setting) for setting in settings), key=lambda run: run.seconds)
        trust = [
            trustworthiness(distances, run.lens, n_neighbors=10, metric="precomputed")
            for run in (ours, theirs)
        ]
        print(
            f"{cohort:6}{len(counts):8}  {stage:6}{ours.seconds:8.2f}{theirs.seconds:8.2f}"
            f"{theirs.seconds / ours.seconds:7.1f}x{trust[0]:12.4f}{trust[1]:12.4f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tmap", help="the command")
    parser.add_argument("data", type=Path, help="the folder that holds data/cohorts")
    options = parser.parse_args()
    warnings.filterwarnings("ignore", module="umap")

    print(f"Bray-Curtis on {THREADS} core(s); trust is trustworthiness at 10 neighbours")
    print(f"{'':6}{'samples':>8}{'tmap s':>16}{'peer s':>8}{'ratio':>8}{'tmap trust':>12}{'peer trust':>12}")
    for cohort, table in COHORTS.items():
        compare(cohort, options.tmap, options.data / "data/cohorts" / table)


if __name__ == "__main__":
    main()
