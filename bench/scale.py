#!/usr/bin/env python3
"""Times the commands at full size, and on shapes that nothing was tuned for.

usage: scale.py GILLNET PEER_SCRIPT FOLDER [PART...]

The peer is the R-NTN script, whose nine behaviour features run on polars. Inputs are made in FOLDER and kept there:
3 GB for the default parts, and 21 GB more for `hundred-million`. `rntn` takes long, so it too runs only when named.
"""

import argparse
import runpy
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import polars as pl
import shapes
from measure import Run, run, show

XBLOCK_TRANSFERS = 13_500_000
#: Memory that a virtual machine has not used lately is slow to touch, so the first run is often the slowest.
REPEATS = 3
ACCOUNTS_A_TRANSFER = 3_000_000 / XBLOCK_TRANSFERS


def polars_behaviour(script: str, transactions: str) -> None:
    """Runs in a process of its own, for its memory. Prints its seconds."""
    behaviour = runpy.run_path(script)["behaviour"]
    start = time.perf_counter()
    rows = pl.read_csv(
        transactions, columns=["timestamp", "from", "to", "value"], schema_overrides={"value": pl.Float64}
    )
    node = pl.Enum(pl.concat([rows["from"], rows["to"]]).unique().sort())
    src, dst = (pl.col(end).cast(node).to_physical().cast(pl.Int64) for end in ("from", "to"))
    rows = rows.select(src=src, dst=dst, value=pl.col("value") / 1e18, time="timestamp")
    behaviour(rows)
    print(time.perf_counter() - start)


class Bench:
    def __init__(self, gillnet: Path, peer: Path, folder: Path) -> None:
        self.gillnet, self.peer, self.folder = gillnet, peer, folder

    def time(self, name: str, *arguments: str | Path) -> Run:
        ran = run([self.gillnet, *arguments, "--quiet"], keep_output=False)
        print(f"{name:48} {ran.seconds:9.2f} s {ran.megabytes:8.0f} MB", flush=True)
        return ran

    def simulated(self, transfers: int) -> Path:
        folder = self.folder / f"simulated-{transfers}"
        if not (folder / "labels.csv").exists():
            sizes = ["--accounts", str(round(transfers * ACCOUNTS_A_TRANSFER)), "--transfers", str(transfers)]
            self.time(f"simulate {transfers:,}", "simulate", *sizes, "-o", folder)
        return folder / "transactions.csv"

    def train(self, name: str, method: str, transactions: Path) -> None:
        labels, model = transactions.parent / "labels.csv", self.folder / "trained.model"
        self.time(f"{name}: train {method}", "train", transactions, "--labels", labels, "--method", method, "-o", model)

    def xblock(self) -> None:
        transactions = self.simulated(XBLOCK_TRANSFERS)
        call = f"import scale; scale.polars_behaviour({str(self.peer)!r}, {str(transactions)!r})"
        peer = [sys.executable, "-c", f"import sys; sys.path.insert(0, {str(Path(__file__).parent)!r}); {call}"]
        theirs = min((run(peer) for _ in range(REPEATS)), key=lambda ran: float(ran.output))
        for command in ("features", "scan"):
            runs = [self.time(command, command, transactions, "--format", "csv") for _ in range(REPEATS)]
            ours = min(runs, key=lambda ran: ran.seconds)
            show(f"{command} beside polars' behaviour features", float(theirs.output), ours.seconds)
            show("  memory", theirs.megabytes, ours.megabytes, "MB")

    def context(self) -> None:
        self.train("XBlock's size", "context", self.simulated(XBLOCK_TRANSFERS))

    def rntn(self) -> None:
        self.train("XBlock's size", "rntn", self.simulated(XBLOCK_TRANSFERS))

    def hundred_million(self) -> None:
        sizes = (10_000_000, 100_000_000)
        small, large = (self.time(f"scan {size:,}", "scan", self.simulated(size), "--format", "csv") for size in sizes)
        print(f"time a transfer, against that at 10 million: {large.seconds / small.seconds / 10:.2f}x")

    def odd_shapes(self) -> None:
        for name in shapes.SHAPES:
            # A child's peak memory starts from its parent's, so this process must stay small.
            with ProcessPoolExecutor(1) as apart:
                path = apart.submit(shapes.write, name, self.folder / name).result()
            self.time(f"{name}: inspect", "inspect", path)
            self.time(f"{name}: convert", "convert", path, "--format", "parquet")
            self.time(f"{name}: scan", "scan", path, "--format", "csv")
            for features in ("behaviour", "history", "structure"):
                self.time(f"{name}: features {features}", "features", path, "--set", features, "--format", "parquet")
            self.train(name, "context", path)


PARTS: dict[str, Callable[[Bench], None]] = {
    "xblock": Bench.xblock,
    "context": Bench.context,
    "shapes": Bench.odd_shapes,
    "rntn": Bench.rntn,
    "hundred-million": Bench.hundred_million,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"parts: {', '.join(PARTS)}")
    for name in ("gillnet", "peer", "folder"):
        parser.add_argument(name, type=Path)
    parser.add_argument("parts", nargs="*", default=["xblock", "context", "shapes"])
    args = parser.parse_args()
    for part in args.parts:
        PARTS[part](Bench(args.gillnet.resolve(), args.peer, args.folder))


if __name__ == "__main__":
    main()
