"""Works out each analysis of FGFP again with SciPy and scikit-learn, and checks the command against it."""

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import connected_components, shortest_path
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

Array = NDArray[Any]
PERMUTATIONS = 5000
ALPHA = 0.05


def check(what: str, ours: Any, theirs: Any, tolerance: float = 0) -> None:
    """Files have six digits, so a tolerance is relative."""
    agrees = (
        np.allclose(ours, theirs, tolerance, 1e-9, equal_nan=True)
        if tolerance
        else list(ours) == list(theirs)
    )
    if not agrees or len(theirs) == 0:
        sys.exit(f"{what} differs:\n{ours}\n{theirs}")
    print(f"  {what}: {len(theirs)} values agree")


def fisher(first: Array, second: Array) -> float:
    """Of two sets of nodes; 1 unless they overlap more than by chance."""
    if (first & second).sum() * len(first) <= first.sum() * second.sum():
        return 1.0
    table = [[(a & b).sum() for b in (second, ~second)] for a in (first, ~first)]
    return float(stats.fisher_exact(table).pvalue)


class Results:
    """A run's network and p-values, from which all else is worked out."""

    def __init__(self, folder: Path, table: Path) -> None:
        self.folder = folder
        counts = pd.read_csv(table, index_col=0)
        self.taxa = counts.div(counts.sum(axis=1), axis=0)
        members = pd.read_csv(folder / "members.tsv", sep="\t")
        self.members = (
            pd.crosstab(members["node"], members["sample"])
            .reindex(columns=counts.index, fill_value=0)
            .to_numpy()
        )
        self.means = self.members / self.members.sum(axis=1, keepdims=True)
        self.near = self.members @ self.members.T > 0
        p = self.read("p_enriched")
        exact = np.round(p.to_numpy() * (PERMUTATIONS + 1)) / (PERMUTATIONS + 1)
        q = pd.DataFrame(stats.false_discovery_control(exact, axis=0), columns=p.columns)
        self.scores = pd.DataFrame(np.log(q) / -np.log(PERMUTATIONS + 1))
        self.enriched = q <= ALPHA
        self.found = sorted(q.columns[self.enriched.any()])

    def read(self, name: str) -> pd.DataFrame:
        return pd.read_csv(self.folder / f"{name}.tsv", sep="\t", index_col=0)

    def strata(self) -> None:
        weights = self.near @ self.means  # The radius is one hop.
        centred = self.taxa - self.taxa.mean()
        z = weights @ centred / np.sqrt(np.outer(weights.var(axis=1) * len(centred), centred.var()))
        scores = self.scores[self.taxa.columns].where(self.enriched).round(12)
        leads = z.where(scores.eq(scores.max(axis=1), axis=0))
        expected = leads.fillna(-np.inf).idxmax(axis=1).where(leads.notna().any(axis=1), "")
        check("strata", self.read("strata")["variable"].fillna(""), expected)

    def enterotypes(self) -> None:
        """No sample can take a medoid's place to advantage."""
        distances = squareform(pdist(self.taxa, "jensenshannon"))
        samples = self.read("sample_strata")
        labels = samples["enterotype"].to_numpy() - 1
        groups = [np.flatnonzero(labels == k) for k in range(3)]
        medoids = [group[distances[np.ix_(group, group)].sum(axis=1).argmin()] for group in groups]
        check("enterotypes", labels, distances[medoids].argmin(axis=0))
        swaps = [
            np.minimum(distances, distances[list(kept)].min(axis=0)).sum(axis=1).min()
            for kept in itertools.combinations(medoids, 2)
        ]
        check("best swaps of a medoid", swaps, [distances[medoids].min(axis=0).sum()] * 3, 1e-12)
        table = self.read("enterotypes")
        crossed = pd.crosstab(samples["variable"].fillna("(none)"), labels).reindex(table.index, fill_value=0)
        check("strata by enterotypes", table.to_numpy().ravel(), crossed.to_numpy().ravel())

    def subnetworks(self) -> None:
        parts = []
        for name in self.found:
            nodes = np.flatnonzero(self.enriched[name])
            count, labels = connected_components(self.near[np.ix_(nodes, nodes)])
            parts += [(name, ", ".join(map(str, nodes[labels == k]))) for k in range(count)]
        listed = self.read("subnetworks").set_index("subnetwork", append=True)["nodes"]
        check(
            "subnetworks", sorted(zip(listed.index.get_level_values(0), listed, strict=True)), sorted(parts)
        )

        markers = self.read("subnetwork_markers").reset_index()
        expected = []
        for name, number, marker in markers[["name", "subnetwork", "marker"]].itertuples(index=False):
            part = np.isin(np.arange(len(self.near)), json.loads(f"[{listed[name, number]}]"))
            whole, theirs = self.enriched[name].to_numpy(), self.enriched[marker].to_numpy()
            p = [fisher(part[among], theirs[among]) for among in (part | ~whole, whole)]
            weights = np.maximum(0, -np.log10(np.array(p) * (len(self.found) - 1)))
            expected.append([weights[0], np.nan if (part == whole).all() else weights[1]])
        check("local co-enrichment", markers[["weight", "specificity"]], expected, 1e-5)

    def coenrichment(self) -> None:
        pairs = list(itertools.combinations(self.found, 2))
        p = np.ones(self.scores.shape[1] * (self.scores.shape[1] - 1) // 2)
        p[: len(pairs)] = [fisher(self.enriched[a].to_numpy(), self.enriched[b].to_numpy()) for a, b in pairs]
        q = stats.false_discovery_control(p)
        most = min(ALPHA, np.percentile(q, 0.5))
        expected = {pair: -np.log10(value) for pair, value in zip(pairs, q, strict=False) if value <= most}
        listed = self.read("coenrichment").set_index("target", append=True)["weight"].sort_index()
        check("co-enriched pairs", listed.index, sorted(expected))
        check("their weights", listed, [expected[pair] for pair in listed.index], 1e-5)
        graph = nx.read_graphml(self.folder / "coenrichment.graphml")
        check(
            "the same in GraphML",
            sorted(w for _, _, w in graph.edges(data="weight")),
            sorted(expected.values()),
            1e-9,
        )

    def ordination_and_domains(self) -> None:
        positions = PCA(2, svd_solver="full").fit_transform(self.scores[self.found].T)
        check(
            "ordination",
            self.read("ordination").loc[self.found, ["PC1", "PC2"]].abs(),
            np.abs(positions),
            1e-7,
        )
        labels = fcluster(linkage(pdist(self.enriched[self.found].T, "jaccard"), "average"), 0.75, "distance")
        check(
            "domains, by their Rand index",
            [adjusted_rand_score(self.read("domains").loc[self.found, "domain"], labels)],
            [1],
        )

    def quality(self) -> None:
        original = pdist(self.taxa, "braycurtis")
        hops = shortest_path(self.near, unweighted=True)
        joined = np.triu(np.isfinite(hops), 1)
        between = (self.means @ squareform(original) @ self.means.T)[joined]
        expected = {
            "coverage": self.members.any(axis=0).mean(),
            "sparseness": 1 - 2 * (joined.sum() + len(hops)) / (len(hops) * (len(hops) + 1)),
            "fidelity": stats.pearsonr(hops[joined], between).statistic ** 2,
            "lens_fidelity": stats.pearsonr(pdist(self.read("lens")), original).statistic ** 2,
        }
        quality = json.loads((self.folder / "run.json").read_text())["quality"]
        check("quality", [quality[key] for key in expected], list(expected.values()), 1e-9)
        check(
            "network.json",
            [nx.node_link_graph(json.loads((self.folder / "network.json").read_text())).size()],
            [np.triu(self.near, 1).sum()],
        )

    def rankings(self) -> None:
        steps = self.read("rankings")
        other = pd.Series(range(len(steps)), self.read("summary_declined").query("source == 'table'").index)
        places = other[self.read("summary").query("source == 'table'").index].to_numpy()
        expected = [
            stats.kendalltau(range(k), places[:k], method="exact" if k <= 100 else "asymptotic")
            for k in range(3, len(places) + 1)
        ]
        check("stepwise Kendall's tau", steps[["tau", "p"]][2:], [list(step) for step in expected], 1e-5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tmap", help="the command")
    parser.add_argument("data", type=Path, help="the folder that holds data/cohorts")
    options = parser.parse_args()
    table = options.data / "data/cohorts/fgfp/FGFP_genus_data.csv"
    with tempfile.TemporaryDirectory() as out:
        job = [
            "run",
            "--table",
            table,
            "--metadata",
            table.with_name("FGFP_metadata_ready.tsv"),
            "--resolution",
            "40",
        ]
        for command in (
            [*job, "--write-p-values", "--fidelity", "--enterotypes", "3"],
            ["compare", out, f"{out}/summary_declined.tsv", "--source", "table"],
        ):
            subprocess.run([options.tmap, *command, "--out", out], check=True, stdout=subprocess.DEVNULL)
        results = Results(Path(out), table)
        results.strata()
        results.enterotypes()
        results.subnetworks()
        results.coenrichment()
        results.ordination_and_domains()
        results.quality()
        results.rankings()


if __name__ == "__main__":
    main()
