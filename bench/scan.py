#!/usr/bin/env python3
"""Times `scan` and the implicit features beside polars, on a data set laid out like txlist, and one account's export.

usage: scan.py GILLNET PEER_SCRIPT DATASET_DIR EXPORT

The peer is the Fishing for Phishers script. Its time is for reading and the 16 implicit features, without starting
Python; Gillnet's is the whole process, writing CSV.
"""

import argparse
import runpy
import sys
import time
from pathlib import Path
from unittest.mock import Mock

import polars as pl
from measure import fastest, show

REPEATS = 5


def peer_seconds(script: Path, transactions: Path) -> float:
    # Its features do not use PyTorch, which is a large install.
    sys.modules.update({name: Mock(Tensor=Mock) for name in ("torch", "torch_geometric", "torch_geometric.utils")})
    implicit = runpy.run_path(str(script))["implicit"]
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        rows = pl.read_parquet(transactions).filter(pl.col("isError") == "0")
        implicit(
            rows.with_columns(value=pl.col("value").cast(pl.Float64) / 1e18, to=pl.coalesce("to", "contractAddress"))
        )
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("gillnet", "peer", "dataset", "export"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    transactions = args.dataset / "transactions.parquet"

    def ours(*arguments: str | Path) -> float:
        return fastest([args.gillnet, *arguments, "--quiet", "--format", "csv"], REPEATS)

    theirs = peer_seconds(args.peer, transactions)
    show("reading and implicit features", theirs, ours("features", transactions, "--set", "implicit"))
    show("scan, with reasons", theirs, ours("scan", transactions))
    show(
        "scan of the labelled accounts, with reasons",
        theirs,
        ours("scan", transactions, "--accounts", args.dataset / "labels.csv"),
    )
    show("scan of every account, with reasons", theirs, ours("scan", transactions, "--all"))
    print(f"one export, from start to exit: {1000 * ours('scan', args.export):.1f} ms")


if __name__ == "__main__":
    main()
