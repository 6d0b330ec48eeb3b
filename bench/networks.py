#!/usr/bin/env python3
"""Times an epoch of four graph networks beside PyTorch Geometric's, and measures the peak memory of both programs.

Both train 16-64-64-2 on the implicit features, in a full batch. The peer's attention has one head, so Gillnet's runs
with one head and again with its default of four.
"""

import argparse
import json
from pathlib import Path

from measure import run, show

# Gillnet's method, the peer's layer, and the heads to try.
NETWORKS = [("gcn", "gcn", [1]), ("graphsage", "sage", [1]), ("gat", "gat", [1, 4]), ("gatv2", "gatv2", [1, 4])]


def peer(args: argparse.Namespace, layer: str) -> tuple[float, float]:
    done = run([args.python, args.peer, args.data, "--layer", layer, "--epochs", str(args.epochs)])
    return json.loads(done.output)["epoch_seconds"], done.megabytes


def gillnet(args: argparse.Namespace, method: str, heads: int) -> tuple[float, float]:
    data = [args.data / "transactions.parquet", "--labels", args.data / "labels.csv", "--protocol", "holdout"]
    network = ["--method", method, "--set", "implicit", "--epochs", str(args.epochs), "--heads", str(heads)]
    done = run([args.gillnet, "evaluate", *data, *network, "--format", "json"])
    return json.loads(done.output)["results"][0]["seconds"]["epoch"], done.megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gillnet", help="the gillnet binary")
    parser.add_argument("peer", type=Path, help="fishing_peer.py")
    parser.add_argument("data", type=Path, help="a folder with transactions.parquet and labels.csv")
    parser.add_argument("python", help="a Python with torch, torch-geometric, polars and scikit-learn")
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--method", choices=[method for method, _, _ in NETWORKS], help="time only this one")
    args = parser.parse_args()

    for method, layer, head_counts in NETWORKS:
        if args.method not in (None, method):
            continue
        their_seconds, their_megabytes = peer(args, layer)
        for heads in head_counts:
            seconds, megabytes = gillnet(args, method, heads)
            name = f"{method} --heads {heads}" if len(head_counts) > 1 else method
            show(f"{name}: an epoch", their_seconds, seconds)
            show(f"{name}: peak memory", their_megabytes, megabytes, "MB")


if __name__ == "__main__":
    main()
