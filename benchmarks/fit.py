"""`tutor fit` beside pyfixest and statsmodels, each as a whole process that reads a CSV file and fits it.

uv run --group bench python -m benchmarks.fit [--rows N] [--rounds N]
"""

import argparse
import json
import math
import random
import sys
import tempfile
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

from benchmarks.measure import TUTOR, Command, Run, machine, print_table, race, run

FORMULA = "y ~ site + a * b + x + z"  # 63 columns
SMALL_FORMULA = "y ~ a * b + x + z"

# pyfixest absorbs the big factor, which is its fastest way, and so reports no coefficients for it.
PYFIXEST = """
import sys, pandas, pyfixest
data = pandas.read_csv(sys.argv[1])
print(pyfixest.feols("y ~ a * b + x + z | site", data, vcov="iid").tidy().loc["x", "Estimate"])
"""
STATSMODELS = """
import sys, pandas, statsmodels.formula.api as smf
fitted = smf.ols(sys.argv[2], pandas.read_csv(sys.argv[1])).fit()
fitted.pvalues, fitted.conf_int()
print(fitted.params["x"])
"""

# Each prints the median seconds for a new baseline or coding, with standard errors, after a first fit.
PYFIXEST_REFIT = """
import statistics, sys, timeit, pandas, pyfixest
data = pandas.read_csv(sys.argv[1])
def refit(coding):
    return pyfixest.feols(f"y ~ C(a, {coding}) * b + x + z | site", data, vcov="iid").se()
refit("contr.treatment")
codings = ["contr.treatment('a1')", "contr.sum", "contr.treatment('a2')"]
print(statistics.median(timeit.timeit(lambda: refit(coding), number=1) for coding in codings))
"""
TUTOR_REFIT = """
import os, pathlib, statistics, sys, timeit
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the tutor command sets it
from tutor.engine import changes, inference, model
from tutor.files.read import read_table
fits = [model.fit(sys.argv[1], read_table(pathlib.Path(name))) for name in sys.argv[2:]]
def refit(first, coding):
    new = changes.recode(first, "a", coding)
    spread = inference.covariance(new)
    return [spread.test(new.unit(column)).se for column in range(len(new.names))]
codings = ["Treatment('a1')", "Sum", "Treatment('a2')"] * 20
laps = [[timeit.timeit(lambda: refit(first, coding), number=1) for first in fits] for coding in codings]
print(*map(statistics.median, zip(*laps)))
"""


def write_data(path: Path, rows: int, sites: int = 50) -> Path:
    rng = random.Random(1)
    with path.open("w") as file:
        file.write("y,site,a,b,x,z\n")
        for _ in range(rows):
            site, a, b = rng.randrange(sites), rng.randrange(4), rng.randrange(3)
            x, z = rng.gauss(), rng.gauss(50, 9)
            y = site / 10 + a * b + 2 * x - z / 10 + rng.gauss()
            file.write(f"{y:.3f},site{site},a{a},b{b},{x:.4f},{z:.1f}\n")
    return path


def tutor(data: Path, formula: str = FORMULA, *options: str) -> Command:
    return [TUTOR, "fit", data, formula, *options]


def python(script: str, data: Path, formula: str = FORMULA) -> Command:
    return [sys.executable, "-c", script, data, formula]


def print_runs(title: str, runs: Mapping[str, Run], peer: str) -> None:
    base = runs[peer]
    rows = [
        (
            name,
            f"{one.seconds:.2f} s",
            f"{one.megabytes:,.0f} MB",
            f"{one.seconds / base.seconds:.2f}",
            f"{one.megabytes / base.megabytes:.2f}",
        )
        for name, one in runs.items()
    ]
    print_table(title, ("", "Wall", "Peak memory", f"Time ÷ {peer}", f"Memory ÷ {peer}"), rows)


def check_same_slope(ours: Run, *peers: Run) -> None:
    slope = next(one["estimate"] for one in json.loads(ours.output)["coefficients"] if one["name"] == "x")
    if not all(math.isclose(slope, float(peer.output), rel_tol=1e-6) for peer in peers):
        sys.exit("The programs disagree on the slope, so they did not fit the same model.")


def small_fit(data: Path, rounds: int) -> None:
    commands = {
        "tutor": tutor(data, SMALL_FORMULA),
        "tutor --json": tutor(data, SMALL_FORMULA, "--json"),
        "statsmodels": python(STATSMODELS, data, SMALL_FORMULA),
    }
    runs = race(commands, 2 * rounds + 1)
    check_same_slope(runs["tutor --json"], runs["statsmodels"])
    print_runs(f"300 rows: `{SMALL_FORMULA}`", runs, "statsmodels")


def large_fit(data: Path, rows: int, rounds: int) -> None:
    commands = {"tutor": tutor(data), "tutor --json": tutor(data, FORMULA, "--json")}
    runs = race({**commands, "pyfixest": python(PYFIXEST, data)}, rounds)
    runs["statsmodels (one run)"] = slowest = run(python(STATSMODELS, data))
    check_same_slope(runs["tutor --json"], runs["pyfixest"], slowest)
    print_runs(f"{rows:,} rows: `{FORMULA}`", runs, "pyfixest")


def refits(files: Mapping[int, Path]) -> None:
    few, many = min(files), max(files)
    ours = run([sys.executable, "-c", TUTOR_REFIT, FORMULA, files[few], files[many]]).output.split()
    peer = float(run(python(PYFIXEST_REFIT, files[many])).output)
    names = (f"tutor, {few:,} rows", f"tutor, {many:,} rows", f"pyfixest, {many:,} rows")
    times = zip(names, [*map(float, ours), peer], strict=True)
    table = [(name, f"{1000 * took:,.1f} ms", f"{peer / took:,.0f}") for name, took in times]
    print_table("A new baseline or coding", ("", "Refit", "Times as fast as pyfixest"), table)


def our_costs(files: Mapping[int, Path], wide: Path, rounds: int) -> None:
    rows = max(files)
    commands = {f"{count:,} rows": tutor(path) for count, path in files.items()}
    for options in ("--se HC3", "--se cluster:site", "--fwl x"):
        commands[f"{rows:,} rows, `{options}`"] = tutor(files[rows], FORMULA, *options.split())
    commands[f"{rows:,} rows, 500 levels"] = tutor(wide)
    runs = race(commands, rounds, keep_output=False)
    table = [(name, f"{one.seconds:.2f} s", f"{one.megabytes:,.0f} MB") for name, one in runs.items()]
    print_table("Growth with the rows, and harder fits", ("tutor", "Wall", "Peak memory"), table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    rows, rounds = options.rows, options.rounds
    print(f"{machine()}; pyfixest {version('pyfixest')}, statsmodels {version('statsmodels')}.\n")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = {count: write_data(folder / f"{count}.csv", count) for count in (rows // 10, rows // 2, rows)}
        small_fit(write_data(folder / "small.csv", 300), rounds)
        large_fit(files[rows], rows, rounds)
        refits(files)
        our_costs(files, write_data(folder / "wide.csv", rows, sites=500), rounds)


if __name__ == "__main__":
    main()
