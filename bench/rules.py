#!/usr/bin/env python3
"""Prints what the rules add to the time of a scan. It needs perf, and a binary with its symbols.

usage: rules.py GILLNET INPUT...

The rules run in one stretch, which perf's samples show. That stretch also builds the index of histories, which a scan
without rules would need too, so the figure errs high.
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

REPEATS = 3
IN_A_RULE = re.compile(r"gillnet_rules::(poisoning|forgery|drainer|sweeper|movement|lookback)")
# Samples further apart than this many seconds are of different stretches.
GAP = 0.06


def samples(command: list[str]) -> list[tuple[float, str]]:
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder) / "perf.data"
        subprocess.run(
            ["perf", "record", "-q", "-F", "999", "-o", data, *command], stdout=subprocess.DEVNULL, check=True
        )
        lines = subprocess.check_output(["perf", "script", "-i", data, "-F", "time,ip,sym"], text=True).splitlines()
    return [(float(time), place) for time, _, place in (line.partition(":") for line in lines)]


def longest_stretch(times: list[float]) -> float:
    stretches = [times[:1]]
    for time in times[1:]:
        if time - stretches[-1][-1] > GAP:
            stretches.append([])
        stretches[-1].append(time)
    return max(stretch[-1] - stretch[0] for stretch in stretches)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gillnet")
    parser.add_argument("inputs", nargs="+")
    args = parser.parse_args()
    for _ in range(REPEATS):
        taken = samples([args.gillnet, "scan", *args.inputs, "--format", "csv", "--quiet"])
        rules = longest_stretch([time for time, place in taken if IN_A_RULE.search(place)])
        rest = taken[-1][0] - taken[0][0] - rules
        print(f"rules {rules:.2f} s, the rest {rest:.2f} s: {rules / rest:.0%} more")


if __name__ == "__main__":
    main()
