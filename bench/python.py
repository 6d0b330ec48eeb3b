#!/usr/bin/env python3
"""Times a scan of a frame through Python beside the command line's scan of the same rows in Parquet.

usage: python.py GILLNET PARQUET

It needs the package installed. The command's time is the whole process, writing Parquet; Python's is one call, from a
frame in memory to a frame.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gillnet
import pandas as pd
import polars as pl
import pyarrow.parquet
from measure import fastest

REPEATS = 3


def as_objects(path: Path) -> Any:  # noqa: ANN401
    """As pandas held text before version 3."""
    frame = pd.read_parquet(path)
    return frame.astype(dict.fromkeys(frame.select_dtypes(exclude=["number", "datetime"]).columns, object))


READERS: dict[str, Callable[[Path], Any]] = {
    "pyarrow": pyarrow.parquet.read_table,
    "polars": pl.read_parquet,
    "pandas": pd.read_parquet,
    "pandas, text as Python objects": as_objects,
    "the path": lambda path: path,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("gillnet", "parquet"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    command = fastest([args.gillnet, "scan", args.parquet, "--quiet", "--format", "parquet"], REPEATS)
    print(f"{'the command':32}{command:7.2f} s", flush=True)
    for name, read in READERS.items():
        frame, times = read(args.parquet), []
        for _ in range(REPEATS):
            start = time.perf_counter()
            gillnet.scan(frame, quiet=True)
            times.append(time.perf_counter() - start)
        print(f"{name:32}{min(times):7.2f} s {min(times) / command:5.2f} of the command's", flush=True)


if __name__ == "__main__":
    main()
