"""Times metrics, PCoA and clusterers beside their fastest peers, and checks that the results agree."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import biom
import h5py
import numpy as np
import pandas as pd
import skbio
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score

from whole_job import arguments

Array = NDArray[Any]
PRESENCE = ["dice", "jaccard", "rogerstanimoto", "russellrao", "sokalsneath", "yule"]
ABUNDANCE = ["braycurtis", "canberra", "chebyshev", "cityblock", "correlation", "cosine", "euclidean"]
ABUNDANCE += ["hamming", "jensenshannon", "minkowski", "seuclidean", "sqeuclidean"]
UNIFRAC = {
    "unweighted_unifrac": "unweighted",
    "weighted_unifrac": "weighted_unnormalized",
    "weighted_normalized_unifrac": "weighted_normalized",
    "generalized_unifrac": "generalized",
}


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The best of three runs, or fewer if they are slow."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 1:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def report(name: str, ours: float, theirs: float, agreement: str, agrees: bool) -> None:
    print(f"  {name:28}{ours:9.4f}{theirs:9.3f}{theirs / ours:8.1f}x  {agreement}", flush=True)
    if not agrees:
        sys.exit("The results differ.")


@dataclass(frozen=True)
class Bench:
    driver: str
    scratch: Path

    def ours(self, job: str, table: Path, *more: Path) -> tuple[float, Array]:
        out = self.scratch / "result"
        return float(subprocess.check_output([self.driver, job, table, out, *more])), np.fromfile(out)

    def save(self, frame: pd.DataFrame) -> tuple[Path, Array]:
        """Without unused features, for which SciPy's seuclidean is NaN."""
        frame = frame.loc[:, frame.sum() > 0]
        frame.to_csv(self.scratch / "table.tsv", sep="\t", index_label="sample")
        counts = frame.to_numpy(float)
        return self.scratch / "table.tsv", np.ascontiguousarray(counts / counts.sum(axis=1, keepdims=True))

    def metrics(self, frame: pd.DataFrame, names: list[str]) -> None:
        path, table = self.save(frame)
        for name in names:
            options: dict[str, Any] = {"p": 1.5} if name == "minkowski" else {}
            if name == "mahalanobis":  # Rows that sum to 1 have no inverse covariance.
                options["VI"] = np.linalg.pinv(np.cov(table.T), 1e-12)
            theirs, expected = timed(
                partial(pdist, table > 0 if name in PRESENCE else table, name, **options)
            )
            ours, found = self.ours(name, path)
            gap = np.abs(squareform(found.reshape(len(table), -1)) - expected).max()
            report(name, ours, theirs, f"largest gap {gap:.0e}", gap < 1e-9)

    def lens_and_clusters(self, frame: pd.DataFrame) -> None:
        path, table = self.save(frame)
        given = skbio.DistanceMatrix(self.ours("braycurtis", path)[1].reshape(len(table), -1))
        theirs, ordination = timed(partial(skbio.stats.ordination.pcoa, given, "fsvd", 2, seed=0))
        ours, lens = self.ours("pcoa", path)
        gap = np.abs(np.abs(ordination.samples.to_numpy()) - np.abs(lens.reshape(-1, 2))).max()
        report("pcoa", ours, theirs, f"largest gap {gap:.0e}, the peer being approximate", gap < 0.1)

        peers: dict[str, Callable[[], Any]] = {
            "hdbscan": lambda: HDBSCAN(15, algorithm="brute", copy=True).fit_predict(table),
            "average": lambda: fcluster(linkage(table, "average"), 0.3, "distance"),
        }
        for name, peer in peers.items():
            theirs, expected = timed(peer)
            ours, labels = self.ours(name, path)
            rand = adjusted_rand_score(expected, labels)
            report(name, ours, theirs, f"adjusted Rand index {rand:.4f}", rand > 0.99)

    def unifrac(self, table: biom.Table, tree: Path, names: list[str]) -> None:
        """Whole programs, from reading the files to writing the matrix in binary."""
        frame = table.to_dataframe(dense=True).T.astype(int)
        path, given, out = self.save(frame)[0], self.scratch / "table.biom", self.scratch / "ssu.h5"
        with h5py.File(given, "w") as file:
            table.to_hdf5(file, "benchmark")
        for name in names:
            peer = f"ssu -m {UNIFRAC[name]}_fp32 -a 0.5 -r hdf5_fp32 --pcoa 0".split()
            theirs, _ = timed(partial(subprocess.check_call, [*peer, "-i", given, "-t", tree, "-o", out]))
            with h5py.File(out) as file:
                order = pd.Index(file["order"].asstr()[:]).get_indexer(frame.index)
                expected = file["matrix"][:][np.ix_(order, order)]
            ours, _ = timed(partial(subprocess.check_output, [self.driver, name, path, out, tree]))
            gap = np.abs(np.fromfile(out).reshape(expected.shape) - expected).max()
            report(name, ours, theirs, f"largest gap {gap:.0e}, the peer in single precision", gap < 1e-4)


def main() -> None:
    driver, cohorts = arguments(__doc__, "tmap_policy")
    fgfp = pd.read_csv(cohorts / "fgfp/FGFP_genus_data.csv", index_col=0)
    hmp = pd.read_csv(cohorts / "hmp/genus.tsv.gz", sep="\t", index_col=0)

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(driver, Path(scratch))
        print(f"{'':30}{'tmap':>9}{'peer':>9}{'ratio':>9}")
        # SciPy would need a quarter of an hour for all metrics on all of HMP.
        for title, frame in {"FGFP": fgfp, "HMP, every third sample": hmp[::3]}.items():
            print(title)
            bench.metrics(frame, ABUNDANCE + PRESENCE)
        print("FGFP, its 60 commonest genera: a dense table")
        bench.metrics(fgfp[fgfp.sum().nlargest(60).index], [*ABUNDANCE, "mahalanobis", "jaccard"])
        for title, frame in {"FGFP": fgfp, "HMP": hmp}.items():
            print(title)
            bench.lens_and_clusters(frame)
        otus = biom.load_table(cohorts / "hmp/HMPv35_100nt_even1k.biom")
        tree = cohorts / "greengenes/97_otus_unannotated.tree"
        print("HMP at 1,000 reads")
        bench.unifrac(otus, tree, list(UNIFRAC)[:3])
        print("The same, every fourth sample")
        bench.unifrac(otus.filter(otus.ids()[::4], inplace=False).remove_empty(), tree, list(UNIFRAC))


if __name__ == "__main__":
    main()
