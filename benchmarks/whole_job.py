"""Times `tmap run` beside the Python stack, from process start to exit, and checks that they agree."""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import pandas as pd


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float


def arguments(description: str, program: str) -> tuple[str, Path]:
    """The program to time, and the folder of cohorts."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("program", help=program)
    parser.add_argument("data", type=Path, help="the folder that holds data/cohorts")
    options = parser.parse_args()
    return options.program, options.data / "data/cohorts"


def measure(command: list[str], cores: set[int]) -> Timing:
    """GNU time reports the peak, because a child of this process would start with this one's."""
    start = time.perf_counter()
    finished = subprocess.run(
        ["/usr/bin/time", "--format=%M", *command],
        check=True,
        capture_output=True,
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
    )
    return Timing(time.perf_counter() - start, int(finished.stderr.split()[-1]) / 1024)


def check_agreement(ours: Path, theirs: Path) -> float:
    """The networks must be the same. Returns the correlation of the scores, which differ by chance."""

    def nodes(folder: Path) -> list[list[str]]:
        members = pd.read_csv(folder / "members.tsv", sep="\t", dtype=str)
        return sorted(sorted(group["sample"]) for _, group in members.groupby("node"))

    def scores(folder: Path) -> "pd.Series[float]":
        return pd.read_csv(folder / "summary.tsv", sep="\t", index_col=0)["SAFE total score"]

    eps = [json.loads((folder / "run.json").read_text())["eps"] for folder in (ours, theirs)]
    correlation = scores(ours).corr(scores(theirs))
    if not math.isclose(*eps) or nodes(ours) != nodes(theirs) or not correlation > 0.995:
        sys.exit(f"The results differ: eps {eps}, correlation of scores {correlation}")
    return correlation


def compare(title: str, tmap: str, job: list[str], cores: set[int], repeats: int) -> None:
    programs = {
        "tmap": [tmap, "run"],
        "Python": [sys.executable, str(Path(__file__).with_name("python_stack.py"))],
    }
    timings: dict[str, list[Timing]] = {name: [] for name in programs}
    with tempfile.TemporaryDirectory() as scratch:
        for repeat in range(repeats):
            folders = {name: Path(scratch, f"{name}{repeat}") for name in programs}
            for name, program in programs.items():
                timings[name].append(measure([*program, *job, "--out", str(folders[name])], cores))
        correlation = check_agreement(*folders.values())
        stages = [json.loads((folder / "run.json").read_text())["seconds"] for folder in folders.values()]

    print(f"\n{title}, {len(cores)} core(s); same network, scores correlate at {correlation:.4f}")
    print(f"{'':22}{'tmap':>9}{'Python':>9}{'ratio':>8}")
    rows = {stage: (stages[0][stage], stages[1][stage]) for stage in stages[1]}
    ours, theirs = (statistics.median(run.seconds for run in runs) for runs in timings.values())
    for name, (a, b) in {**rows, f"whole, median of {repeats}": (ours, theirs)}.items():
        print(f"{name:22}{a:9.3f}{b:9.3f}{b / a:7.1f}x")
    peaks = [max(run.megabytes for run in runs) for runs in timings.values()]
    print(f"{'peak MB':22}{peaks[0]:9.0f}{peaks[1]:9.0f}")


def scale_with_cores(tmap: str, job: list[str], cores: set[int]) -> None:
    """A stage that gains nothing from the second core is serial."""
    times = []
    with tempfile.TemporaryDirectory() as scratch:
        for count in (1, 2):
            runs = []
            for repeat in range(5):
                out = Path(scratch, f"{count}-{repeat}")
                whole = measure([tmap, "run", *job, "--out", str(out)], set(sorted(cores)[:count])).seconds
                runs.append(json.loads((out / "run.json").read_text())["seconds"] | {"whole": whole})
            times.append(pd.DataFrame(runs).median())
    one, two = times
    table = pd.DataFrame({"one core": one, "two": two, "ratio": one / two, "share": two / two["whole"]})
    print(f"\n{table.round(3).to_string()}")


def main() -> None:
    tmap, cohorts = arguments(__doc__, "the command")
    cores = os.sched_getaffinity(0)

    fgfp = ["--table", f"{cohorts}/fgfp/FGFP_genus_data.csv", "--resolution", "40"]
    fgfp += ["--metadata", f"{cohorts}/fgfp/FGFP_metadata_ready.tsv"]
    hmp = ["--table", f"{cohorts}/hmp/genus.tsv.gz", "--resolution", "95"]
    compare("FGFP", tmap, fgfp, cores, 5)
    compare("FGFP", tmap, fgfp, {min(cores)}, 3)
    compare("HMP", tmap, hmp, cores, 3)
    scale_with_cores(tmap, hmp, cores)


if __name__ == "__main__":
    main()
