"""Times envfit, PERMANOVA and ANOSIM beside scikit-bio and vegan, and checks that their statistics agree."""

import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import skbio
from skbio.stats.distance import anosim, permanova

from policies import Array, Bench, report, timed
from whole_job import arguments

PERMUTATIONS = 999

# Prints the seconds and the statistic for one test of one column.
VEGAN = """
suppressMessages(library(vegan))
arguments <- commandArgs(TRUE)
taxa <- read.delim(arguments[2], row.names = 1)
x <- read.delim(arguments[3], row.names = 1, stringsAsFactors = TRUE)[rownames(taxa), 1]
d <- vegdist(taxa)
lens <- cmdscale(d, 2)
seconds <- system.time(found <- switch(arguments[1],
  permanova = adonis2(d ~ x, permutations = 999)$F[1],
  anosim = anosim(d, x, 999)$statistic,
  envfit = with(envfit(lens, data.frame(x), 999), c(vectors$r, factors$r))))[["elapsed"]]
cat(seconds, format(found, digits = 12))
"""


def ours(bench: Bench, test: str, table: Path, columns: pd.DataFrame) -> tuple[float, Array]:
    columns.to_csv(bench.scratch / "metadata.tsv", sep="\t", index_label="sample-id")
    return bench.ours(test, table, bench.scratch / "metadata.tsv")


def beside_scikit_bio(
    bench: Bench, taxa: pd.DataFrame, groups: pd.DataFrame, tests: dict[str, Callable[..., Any]]
) -> None:
    path, _ = bench.save(taxa)
    given = skbio.DistanceMatrix(bench.ours("braycurtis", path)[1].reshape(len(taxa), -1), taxa.index)
    for test, peer in tests.items():
        runs = [timed(partial(peer, given, groups, column, PERMUTATIONS)) for column in groups]
        for count in sorted({1, len(runs)}):
            seconds, found = ours(bench, test, path, groups.iloc[:, :count])
            gap = np.abs(found / [result["test statistic"] for _, result in runs[:count]] - 1).max()
            report(
                f"{test}, {count} column(s)",
                seconds,
                sum(time for time, _ in runs[:count]),
                f"relative gap {gap:.0e}",
                gap < 1e-3,
            )


def beside_vegan(bench: Bench, taxa: pd.DataFrame, covariates: pd.DataFrame) -> None:
    """vegan would need half an hour, so it tests the first column of each kind, and that is multiplied up."""
    path, _ = bench.save(taxa)
    (bench.scratch / "vegan.R").write_text(VEGAN)
    kinds = [covariates.select_dtypes(exclude="number"), covariates.select_dtypes("number")]
    for test in ["envfit", "permanova", "anosim"]:
        seconds, found = ours(bench, test, path, covariates)
        theirs, gap = 0.0, 0.0
        for kind in kinds[: 1 if test == "anosim" else 2]:
            kind.iloc[:, :1].to_csv(bench.scratch / "one.tsv", sep="\t", index_label="sample")
            command: list[str | Path] = [
                "Rscript",
                bench.scratch / "vegan.R",
                test,
                path,
                bench.scratch / "one.tsv",
            ]
            time, statistic = map(float, subprocess.check_output(command).split())
            theirs += time * kind.shape[1]
            gap = max(gap, abs(statistic - found[list(covariates).index(kind.columns[0])]))
        report(test, seconds, theirs, f"largest gap {gap:.0e}", gap < 1e-6)


def main() -> None:
    driver, cohorts = arguments(__doc__, "tmap_policy")
    fgfp = pd.read_csv(cohorts / "fgfp/FGFP_genus_data.csv", index_col=0)
    covariates = pd.read_csv(cohorts / "fgfp/FGFP_metadata.tsv", sep="\t", index_col=0)
    hmp = pd.read_csv(cohorts / "hmp/genus.tsv.gz", sep="\t", index_col=0)
    sites = pd.read_csv(cohorts / "hmp/HMPv35_100nt.txt", sep="\t", index_col=0, dtype=str)

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(driver, Path(scratch))
        print(f"{'':30}{'tmap':>9}{'peer':>9}{'ratio':>9}\nFGFP, beside scikit-bio")
        groups = covariates.select_dtypes(exclude="number").dropna(axis=1)
        beside_scikit_bio(bench, fgfp, groups.iloc[:, :10], {"permanova": permanova})
        beside_scikit_bio(bench, fgfp, groups.iloc[:, :1], {"anosim": anosim})
        print("HMP, beside scikit-bio")
        beside_scikit_bio(
            bench, hmp, sites[["HMPbodysupersite", "HMPbodysubsite", "RUNCENTER"]], {"permanova": permanova}
        )
        print("FGFP's 69 covariates, beside vegan")
        beside_vegan(bench, fgfp, covariates)


if __name__ == "__main__":
    main()
