#!/usr/bin/env python3
"""Times the jobs that have SIMD kernels on each instruction set. It needs a processor with AVX2.

usage: kernels.py GILLNET SHARED_DIR
"""

import argparse
import os
import tempfile
from pathlib import Path

from measure import fastest

REPEATS = 2
KERNELS = {"widest": "", "avx2": "avx2", "portable": "portable"}


def jobs(data: Path, model: Path) -> dict[str, list[str | Path]]:
    xblock, txlist = data / "xblock" / "transactions.csv.zst", data / "txlist" / "transactions.parquet"
    training: list[str | Path] = ["train", xblock, "--labels", xblock.with_name("labels.csv"), "-o", model]
    return {
        "scan": ["scan", txlist, "--format", "csv"],
        "embedding": ["features", xblock, "--set", "embedding", "--walks", "10", "--format", "parquet"],
        "gatv2": [*training, "--method", "gatv2", "--epochs", "20"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("gillnet", "shared"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for job, arguments in jobs(args.shared / "data", Path(folder) / "model").items():
            for name, kernels in KERNELS.items():
                os.environ["GILLNET_SIMD"] = kernels
                print(f"{job:12}{name:10}{fastest([args.gillnet, *arguments, '--quiet'], REPEATS):8.2f} s", flush=True)


if __name__ == "__main__":
    main()
