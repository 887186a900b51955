"""The paper's simulation study, and power in noise: prints the tables and draws the figures."""

import argparse
import io
import subprocess
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score, roc_curve

COLOURS = {"tmap": "#D55E00", "envfit": "#0072B2", "PERMANOVA": "#009E73", "ANOSIM": "#CC79A7"}


def simulate(*command: str | Path) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(subprocess.check_output(command)), sep="\t")


def draw_roc(results: pd.DataFrame, path: Path) -> None:
    figure, panels = plt.subplots(2, 4, figsize=(11, 5.6), sharex=True, sharey=True, layout="constrained")
    for panel, (scenario, rows) in zip(panels.flat, results.groupby("scenario", sort=False), strict=True):
        print(f"{scenario!s:24}", end="")
        for test, colour in reversed(COLOURS.items()):
            if rows[test].isna().all():
                continue
            area = np.mean(
                [roc_auc_score(repeat["planted"], -repeat[test]) for _, repeat in rows.groupby("level")]
            )
            panel.plot(*roc_curve(rows["planted"], -rows[test])[:2], color=colour, label=f"{test} {area:.3f}")
            print(f"{test} {area:.4f}  ", end="")
        print()
        panel.set_title(str(scenario), fontsize=10)
        panel.legend(loc="lower right", frameon=False, fontsize=8, reverse=True)
    figure.supxlabel("False positive rate")
    figure.supylabel("True positive rate")
    figure.savefig(path, dpi=90)


def draw_power(cohorts: dict[str, pd.DataFrame], path: Path) -> None:
    figure, panels = plt.subplots(
        len(cohorts), 3, figsize=(9, 2.3 * len(cohorts)), sharey=True, layout="constrained", squeeze=False
    )
    tests = ["tmap", "envfit", "PERMANOVA"]
    for row, (cohort, results) in zip(panels, cohorts.items(), strict=True):
        for panel, (scenario, rows) in zip(row, results.groupby("scenario", sort=False), strict=True):
            power = (rows[tests] <= 0.05).groupby(rows["level"]).mean()
            for test in tests:
                panel.plot(power.index, power[test], "o-", color=COLOURS[test], label=test, markersize=3)
            panel.set_title(f"{cohort}: {scenario}", fontsize=10)
            rival = power[tests[1:]].max(axis=1)[::-1]
            ours = np.interp(0.4, rival, power["tmap"][::-1], left=np.nan, right=np.nan)
            local = (rows["pattern"] == "local").sum() / (rows["pattern"] != "none").sum()
            print(f"{cohort:14}{scenario!s:14} where the better rival finds 40%, tmap finds", end=" ")
            print(f"{ours:.1%}: {ours / 0.4:.2f}x; it calls {local:.0%} local")
    panels[0, 0].legend(frameon=False, fontsize=8)
    figure.supxlabel("Standard deviation of the noise, that of the signal being 1")
    figure.supylabel("Share found at p ≤ 0.05")
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("driver", help="tmap_simulation")
    parser.add_argument("data", type=Path, help="the folder that holds data/cohorts")
    parser.add_argument("out", type=Path, help="the folder for the figures")
    options = parser.parse_args()
    cohorts = options.data / "data/cohorts"
    tables = {
        "Simulated": [],
        "FGFP": [cohorts / "fgfp/FGFP_genus_data.csv"],
        "American Gut": [cohorts / "agp/genus.tsv.gz"],
    }
    draw_power(
        {name: simulate(options.driver, "power", *table) for name, table in tables.items()},
        options.out / "power.png",
    )
    draw_roc(simulate(options.driver, "roc", "100"), options.out / "roc.png")


if __name__ == "__main__":
    main()
