#!/usr/bin/env python3
"""Reruns the benchmarks beside their peers, one at a time.

usage: all.py SHARED_DIR FOLDER [NAME...]

It builds the release binary and wheel, and installs the peers in FOLDER, where it also keeps its inputs. All of them
take about four hours on two cores, and 40 GB of disk. `serve` needs wrk, `rules` perf, and `spark` Java 17.
"""

import argparse
import subprocess
import sys
from pathlib import Path

BENCH = Path(__file__).resolve().parent
SPARK_SIZES = (1_000_000, 10_000_000)
PACKAGE = ["./python", "--requirement", "python/tests/requirements.txt"]
EXTRA_NEEDS = {"rntn": ["ensmallen"], "networks": ["torch", "torch-geometric"]}
EXTRA_NEEDS |= dict.fromkeys(("python", "interfaces", "spark", "hub"), PACKAGE)
Commands = list[list[str | Path]]


def benchmarks(gillnet: Path, python: Path, shared: Path, folder: Path) -> dict[str, Commands]:
    rntn, fishing = (shared / "peers" / f"{name}_peer.py" for name in ("rntn", "fishing"))
    txlist = shared / "data" / "txlist"
    parts = ["xblock", "context", "shapes", "rntn", "hundred-million"]
    return {
        "rntn": [["rntn.py", gillnet, rntn, shared / "data" / "xblock"]],
        "scan": [["scan.py", gillnet, fishing, txlist, shared / "formats" / "etherscan-web" / "txs-2023-txhash.csv"]],
        "rules": [["rules.py", gillnet, *sorted(txlist.glob("*.parquet"))]],
        "reading": [["reading.py", gillnet]],
        "networks": [["networks.py", gillnet, fishing, txlist, python]],
        "kernels": [["kernels.py", gillnet, shared]],
        "scale": [["scale.py", gillnet, rntn, folder, *parts]],
        "fetch": [["fetch.py", gillnet, shared]],
        "watch": [["watch.py", gillnet, shared, folder / "watch.db"]],
        "serve": [["serve.py", gillnet, shared], ["serve.py", gillnet, shared, "--follow"]],
        "page": [["page.py", gillnet]],
        "python": [["python.py", gillnet, txlist / "transactions.parquet"]],
        "interfaces": [["interfaces.py", gillnet, txlist / "transactions.parquet"]],
        "spark": [["spark.py", folder / f"spark-{size}", "--transfers", str(size)] for size in SPARK_SIZES],
        "hub": [["hub.py", "100000000"]],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    args = parser.parse_args()
    shared, folder, root = args.shared.resolve(), args.folder.resolve(), BENCH.parent
    python = folder / "venv" / "bin" / "python"
    known = benchmarks(root / "target" / "release" / "gillnet", python, shared, folder)
    if unknown := set(args.names) - set(known):
        parser.error(f"there is no benchmark {min(unknown)}; there are {', '.join(known)}")

    names = args.names or list(known)
    subprocess.run(["cargo", "build", "--locked", "--release", "--workspace", "--bin", "gillnet"], cwd=root, check=True)
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    needs = ["--requirement", str(root / ".ci" / "requirements.txt")]
    needs += [need for name in names for need in EXTRA_NEEDS.get(name, [])]
    subprocess.run([python, "-m", "pip", "install", "--quiet", *needs], cwd=root, check=True)
    for name in names:
        for script, *arguments in known[name]:
            print(f"\n== {name}", flush=True)
            subprocess.run([python, BENCH / script, *arguments], check=True)


if __name__ == "__main__":
    main()
