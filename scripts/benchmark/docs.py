# SPDX-License-Identifier: BSD-3-Clause
"""Keeps the manual's benchmark tables and plot current."""

import subprocess

from testbed.host import TOP, Error, need

from .run import Figures

PAGE = TOP / "docs/benchmark-figures.md"
PLOT = TOP / "docs/region-error.svg"

LENGTHS = "cost lengths"
CALIBRATED_LENGTHS = "inline lengths"


def replace_table(name: str, table: str) -> None:
    begin, end = f"<!-- {name} -->\n", f"<!-- end of {name} -->\n"
    before, found, rest = PAGE.read_text().partition(begin)
    _, ended, after = rest.partition(end)
    if not (found and ended):
        raise Error(f"{PAGE} has no place for the table '{name}'")
    PAGE.write_text(f"{before}{begin}\n{table}\n{end}{after}")


def plot_errors(ours: Figures, theirs: Figures) -> None:
    series = [
        (theirs, LENGTHS, "start-stop"),
        (theirs, LENGTHS, "reads"),
        (ours, LENGTHS, "start-stop"),
        (ours, LENGTHS, "reads"),
        (ours, CALIBRATED_LENGTHS, "calibrated"),
    ]
    lengths = {int(n.rpartition("-")[2]) for c, n in ours if c == LENGTHS}
    data = ""
    for length in sorted(lengths):
        counts = [f[command, f"{n}-{length}"][0] for f, command, n in series]
        errors = [100 * abs(count - length) / length for count in counts]
        data += " ".join(map(str, [length, *errors])) + "\n"
    script = (TOP / "tests/bench/lengths.gnuplot").read_text()
    need("plot")
    plotted = subprocess.run(
        ["gnuplot"],
        input=f"$errors <<END\n{data}END\n{script}".encode(),
        stdout=subprocess.PIPE,
        check=True,
    )
    PLOT.write_bytes(plotted.stdout)
