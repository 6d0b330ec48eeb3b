#!/usr/bin/env python3
"""Times `gillnet inspect` beside polars reading the same files and interning their addresses.

usage: reading.py GILLNET [--rows 5000000] [--files 10000] [--repeats 3] [--cases csv,jsonl,parquet,folder]

It writes its own inputs to a temporary folder. Gillnet's time is the whole process; polars's leaves out starting
Python. Gillnet also keeps amounts exact, sorts the transfers and looks for duplicates; polars reads amounts as floats.
Both must find the same numbers of rows and accounts.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

CASES = ["csv", "jsonl", "parquet", "folder"]
ROWS_A_FILE = 100
FIRST_BLOCK, FIRST_TIME = 18_000_000, 1_693_066_895
SCHEMA = pl.Schema(
    {
        "hash": pl.String,
        "block": pl.Int64,
        "timestamp": pl.Int64,
        "from": pl.String,
        "to": pl.String,
        "value": pl.Float64,
    }
)

Counts = tuple[int, int]


def random_hex(rng: np.random.Generator, count: int, size: int) -> pl.Series:
    raw = rng.bytes(count * size)
    return "0x" + pl.Series([raw[at : at + size] for at in range(0, len(raw), size)]).bin.encode("hex")


def transfers(rows: int) -> pl.DataFrame:
    """150 transfers a block, among a fifth as many accounts, a few of them very busy."""
    rng = np.random.default_rng(1)
    addresses = random_hex(rng, max(rows // 5, 2), 20)
    sender, recipient = (addresses.gather((rng.random(rows) ** 3 * len(addresses)).astype(np.int64)) for _ in range(2))
    block = np.arange(rows) // 150
    gwei = pl.Series(np.exp(rng.normal(18, 2.5, rows)).astype(np.int64) + 1)
    return pl.DataFrame(
        {
            "hash": random_hex(rng, rows, 32),
            "block": FIRST_BLOCK + block,
            "timestamp": FIRST_TIME + 12 * block,
            "from": sender,
            "to": recipient,
            "value": gwei.cast(pl.Int128) * pl.Series([10**9], dtype=pl.Int128),
        }
    )


def write_input(case: str, folder: Path, rows: int, files: int) -> Path:
    path = folder / f"transfers.{case}"
    if case == "csv":
        transfers(rows).write_csv(path)
    elif case == "jsonl":
        transfers(rows).write_ndjson(path)
    elif case == "parquet":
        transfers(rows).with_columns(pl.col("value").cast(pl.Decimal(38, 0))).write_parquet(path)
    else:
        write_exports(path, files)
    return path


def write_exports(folder: Path, files: int) -> None:
    """One file an account, which sends half of its rows and receives the rest, over the whole span of time."""
    folder.mkdir()
    owners = random_hex(np.random.default_rng(2), files, 20)
    row = pl.int_range(pl.len())
    table = transfers(files * ROWS_A_FILE).with_columns(owner=pl.lit(owners).gather(row % files))
    sends = row // files % 2 == 0
    table = table.with_columns(
        pl.when(sends).then("owner").otherwise("from").alias("from"),
        pl.when(sends).then("to").otherwise("owner").alias("to"),
    )
    for (owner,), export in table.group_by("owner"):
        export.drop("owner").write_csv(folder / f"{owner}.csv")


def run_polars(case: str, path: Path) -> Counts:
    if case == "jsonl":
        scan = pl.scan_ndjson(path, schema=SCHEMA)
    elif case == "parquet":
        scan = pl.scan_parquet(path)
    else:
        scan = pl.scan_csv(path / "*.csv" if case == "folder" else path, schema=SCHEMA)
    accounts = pl.Categories.random()
    table = scan.with_columns(pl.col("from", "to").cast(pl.Categorical(accounts))).collect(engine="streaming")
    highest = table.select(pl.max_horizontal(pl.col("from", "to").to_physical().max())).item()
    return table.height, int(highest) + 1


def run_gillnet(binary: Path, path: Path) -> Counts:
    command = [str(binary), "inspect", str(path), "--format", "json"]
    found = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return found["rows"], found["accounts"]


def best_of(repeats: int, run: Callable[[], Counts]) -> tuple[float, Counts]:
    def timed() -> tuple[float, Counts]:
        start = time.perf_counter()
        counts = run()
        return time.perf_counter() - start, counts

    return min(timed() for _ in range(repeats))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gillnet", type=Path, help="the release binary")
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--cases", default=",".join(CASES))
    args = parser.parse_args()
    cases = args.cases.split(",")
    if not set(cases) <= set(CASES):
        parser.error(f"the cases are {', '.join(CASES)}")

    print(f"polars {pl.__version__}, {os.cpu_count()} cores, best of {args.repeats}\n")
    print("| Input | Rows | Accounts | polars | Gillnet | Ratio |\n|---|---|---|---|---|---|")
    for case in cases:
        with tempfile.TemporaryDirectory() as folder:
            path = write_input(case, Path(folder), args.rows, args.files)
            theirs, expected = best_of(args.repeats, partial(run_polars, case, path))
            ours, found = best_of(args.repeats, partial(run_gillnet, args.gillnet.resolve(), path))
        if found != expected:
            raise SystemExit(f"{case}: Gillnet found {found} rows and accounts, and polars {expected}")
        print(
            f"| {case} | {found[0]:,} | {found[1]:,} | {theirs:.2f} s | {ours:.2f} s | {theirs / ours:.1f}x |",
            flush=True,
        )


if __name__ == "__main__":
    main()
