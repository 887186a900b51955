"""Times the readers beside pandas, biom-format and scikit-bio, and checks that they read the same."""

import argparse
import gzip
import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import biom
import h5py
import pandas as pd
import skbio

from policies import timed
from whole_job import measure

Reader = Callable[[], Any]


def with_pandas(path: Path, separator: str = "\t") -> list[Reader]:
    """Either engine may be the faster."""
    read = partial(pd.read_csv, path, sep=separator, index_col=0)
    return [partial(read, engine="c", low_memory=False), partial(read, engine="pyarrow")]


def figure(kind: str, result: Any) -> tuple[str, float]:
    """What `tmap inspect` should say of the file that a peer read as `result`."""
    if kind == "metadata":
        return "samples", len(result)
    if kind == "tree":
        return "tips", result.count(tips=True)
    total = result.sum() if isinstance(result, biom.Table) else result.select_dtypes("number").sum().sum()
    return "total", total / 2 if kind == "distances" else total


@dataclass(frozen=True)
class Bench:
    command: str
    driver: str
    scratch: Path

    def compare(self, title: str, kind: str, path: Path, peers: list[Reader]) -> None:
        theirs, result = min((timed(peer) for peer in peers), key=lambda run: run[0])
        ours = float(subprocess.check_output([self.driver, kind, path, self.scratch / "result"]))
        inspect = [self.command, "inspect", str(path)]
        whole = min(
            (measure(inspect, os.sched_getaffinity(0)) for _ in range(3)), key=lambda run: run.seconds
        )
        print(f"{title:40}{ours:8.4f}{theirs:8.3f}{theirs / ours:7.1f}x", end="")
        print(f"{whole.seconds:9.3f}{whole.megabytes:8.0f}", flush=True)
        key, expected = figure(kind, result)
        if not math.isclose(json.loads(subprocess.check_output(inspect))[key], expected):
            sys.exit("The results differ.")

    def text(self, cohorts: Path) -> None:
        fgfp, hmp = cohorts / "fgfp/FGFP_genus_data.csv", cohorts / "hmp/genus.tsv.gz"
        self.compare("CSV, FGFP", "table", fgfp, with_pandas(fgfp, ","))
        self.compare("Gzipped TSV, HMP genera", "table", hmp, with_pandas(hmp))
        classic = self.scratch / "classic.tsv"
        table = biom.load_table(cohorts / "agp/AG_100nt_even10k.biom.gz")
        table.to_dataframe(dense=True).to_csv(classic, sep="\t", index_label="#OTU ID")
        self.compare("Classic TSV, American Gut", "table", classic, with_pandas(classic))
        mapping = cohorts / "hmp/HMPv35_100nt.txt"
        self.compare("Mapping file, HMP", "metadata", mapping, with_pandas(mapping))
        square = self.scratch / "distances.tsv"
        job = [self.command, "distances", "--quiet", "--table", f"{cohorts}/emp/genus.tsv.gz"]
        subprocess.check_call([*job, "--out", str(square)])
        self.compare("Distances, 2,000 samples", "distances", square, with_pandas(square))
        book = self.scratch / "table.xlsx"
        pd.read_csv(fgfp, index_col=0).to_excel(book)
        self.compare(
            "Workbook, FGFP", "table", book, [partial(pd.read_excel, book, index_col=0, engine="calamine")]
        )
        tree = cohorts / "greengenes/97_otus_unannotated.tree"
        self.compare("Newick, Greengenes", "tree", tree, [partial(skbio.TreeNode.read, str(tree))])

    def biom(self, cohorts: Path) -> None:
        files = {
            "BIOM 1.0, gzipped, HMP": cohorts / "hmp/HMPv35_100nt.biom.gz",
            "BIOM 1.0, EMP": self.scratch / "emp.json",
            "BIOM 2.1, HMP at 1,000 reads": cohorts / "hmp/HMPv35_100nt_even1k.biom",
            "BIOM 2.1, EMP": self.scratch / "emp.h5",
        }
        packed = cohorts / "emp/emp_deblur_90bp_2k_rare5000.biom.gz"
        (self.scratch / "emp.json").write_bytes(gzip.decompress(packed.read_bytes()))
        with h5py.File(self.scratch / "emp.h5", "w") as file:
            biom.load_table(packed).to_hdf5(file, "benchmark")
        for title, path in files.items():
            self.compare(title, "table", path, [partial(biom.load_table, path)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tmap", help="the command")
    parser.add_argument("driver", help="tmap_policy")
    parser.add_argument("data", type=Path, help="the folder that holds data/cohorts")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.tmap, options.driver, Path(scratch))
        print(f"{'':40}{'tmap':>8}{'peer':>8}{'ratio':>8}{'command':>9}{'its MB':>8}")
        bench.text(options.data / "data/cohorts")
        bench.biom(options.data / "data/cohorts")


if __name__ == "__main__":
    main()
