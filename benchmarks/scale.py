"""Times `tmap run` on up to a million samples and on a very wide table, and checks its approximations."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from scipy.spatial import procrustes

from whole_job import Timing, arguments, measure

SIZES = [1_000, 3_000, 10_000, 30_000, 100_000, 300_000, 1_000_000]
PARTS = {
    "reading": (["reading"], "#999999"),
    "lens": (["distances", "PCoA", "landmarks"], "#0072B2"),
    "eps and clusters": (["nearest neighbours", "clustering"], "#009E73"),
    "SAFE": (["neighbourhoods", "permutations", "scores"], "#D55E00"),
    "analyses and writing": (["analyses", "writing"], "#CC79A7"),
}


@dataclass(frozen=True)
class Run:
    timing: Timing
    out: Path

    def record(self) -> Any:
        return json.loads((self.out / "run.json").read_text())

    def table(self, name: str) -> pd.DataFrame:
        return pd.read_csv(self.out / name, sep="\t", index_col=0)

    def megabytes_written(self) -> float:
        return sum(file.stat().st_size for file in self.out.iterdir()) / 2**20

    def enriched_columns(self) -> set[str]:
        rows = self.table("summary.tsv").query("source == 'metadata' and `number of enriched nodes` > 0")
        return {name.split("=")[0] for name in rows.index}


@dataclass(frozen=True)
class Bench:
    tmap: str
    scratch: Path

    def simulate(self, samples: int) -> list[str]:
        """Returns the flags that analyse it."""
        size = ["--samples", str(samples), "--features", "500", "--format", "biom"]
        subprocess.check_call([self.tmap, "simulate", "--quiet", *size, "--out", self.scratch])
        files = ["--table", f"{self.scratch}/table.biom", "--metadata", f"{self.scratch}/metadata.tsv"]
        return [*files, "--permutations", "1000"]

    def run(self, job: list[str], name: str = "results") -> Run:
        out = self.scratch / name
        return Run(measure([self.tmap, "run", *job, "--out", str(out)], os.sched_getaffinity(0)), out)

    def check_findings(self, run: Run) -> str:
        truth = pd.read_csv(self.scratch / "truth.tsv", sep="\t", index_col=0)
        planted = set(truth.index[truth["effect"] != "none"])
        associated = set(run.table("associations.tsv").query("`association q` <= 0.05").index)
        if lost := planted - (associated & run.enriched_columns()):
            sys.exit(f"These were planted, but not found: {lost}")
        return f"all {len(planted)} planted columns found, and {len(associated - planted)} others"

    def approximations(self) -> None:
        job = self.simulate(20_000)
        exact, close = self.run(job, "exact"), self.run([*job, "--exact-up-to", "0"], "close")
        correlation = (1 - procrustes(exact.table("lens.tsv"), close.table("lens.tsv"))[2]) ** 0.5
        gap = abs(close.record()["eps"] / exact.record()["eps"] - 1)
        print(f"20,000 samples: Procrustes correlation {correlation:.5f}; eps differs by {gap:.2%}")
        for name, run in {"exact": exact, "approximate": close}.items():
            print(f"  {name}: {run.timing.seconds:.1f} s; {self.check_findings(run)}")
        if correlation < 0.999 or gap > 0.02:
            sys.exit("The approximations are too far off.")

    def interrupt(self, job: list[str], seconds: dict[str, float]) -> None:
        """Sends Ctrl-C during each part of a run whose stages took `seconds`."""
        start = 0.0
        out = self.scratch / "interrupted"
        for part, (stages, _) in PARTS.items():
            length = sum(seconds.get(stage, 0) for stage in stages)
            command = [self.tmap, "run", "--quiet", *job, "--out", str(out)]
            with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
                if "writing" not in stages:
                    time.sleep(start + length / 2)
                # A run may well be quicker than the last by more than its final part takes.
                while (
                    "writing" in stages and process.poll() is None and not any(out.glob(".tmap-unfinished-*"))
                ):
                    time.sleep(0.1)
                process.send_signal(signal.SIGINT)
                sent = time.perf_counter()
                status = process.wait()
            print(
                f"  Ctrl-C during {part}: status {status} after {time.perf_counter() - sent:.2f} s",
                flush=True,
            )
            start += length

    def scaling(self, figure: Path) -> None:
        rows = {}
        print(f"{'samples':>10}{'nodes':>8}{'seconds':>9}{'peak MB':>9}{'MB out':>8}")
        for samples in SIZES:
            job = self.simulate(samples)
            run = self.run(job)
            seconds = run.record()["seconds"]
            rows[samples] = {"whole command": run.timing.seconds} | {
                part: sum(seconds.get(stage, 0) for stage in stages) for part, (stages, _) in PARTS.items()
            }
            print(f"{samples:10}{run.record()['counts']['nodes']:8}{run.timing.seconds:9.2f}", end="")
            print(
                f"{run.timing.megabytes:9.0f}{run.megabytes_written():8.0f}  {self.check_findings(run)}",
                flush=True,
            )
        times = pd.DataFrame(rows).T
        print(times.round(2).to_string())
        draw(times, figure)
        self.interrupt(job, seconds)

    def wide(self, table: Path) -> None:
        run = self.run(["--table", str(table)], "wide")
        counts = run.record()["counts"]
        print(
            f"EMP, {counts['variables']} features: {run.timing.seconds:.1f} s, {run.timing.megabytes:.0f} MB",
            end="; ",
        )
        print(
            f"{run.megabytes_written():.0f} MB written, with {counts['variables_by_node']} features by node"
        )


def draw(times: pd.DataFrame, path: Path) -> None:
    figure, panel = plt.subplots(figsize=(7, 4), layout="constrained")
    panel.loglog(times["whole command"], "o-", color="black", linewidth=2.2, label="whole command")
    for part, (_, colour) in PARTS.items():
        panel.loglog(times[part], "o-", color=colour, markersize=3, linewidth=1.2, label=part)
    panel.set(xlabel="Samples, with 500 features and 1,000 permutations", ylabel="Seconds")
    panel.xaxis.set_major_formatter("{x:,.0f}")
    panel.yaxis.set_major_formatter("{x:g}")
    panel.grid(color="#EEEEEE")
    panel.spines[["top", "right"]].set_visible(False)
    panel.legend(frameon=False)
    figure.savefig(path, dpi=100)


def main() -> None:
    tmap, cohorts = arguments(__doc__, "the command")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(tmap, Path(scratch))
        bench.approximations()
        bench.wide(cohorts / "emp/emp_deblur_90bp_2k_rare5000.biom.gz")
        bench.scaling(Path(__file__).parents[1] / "docs/figures/scaling.png")


if __name__ == "__main__":
    main()
