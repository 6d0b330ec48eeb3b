#!/usr/bin/env python3
"""Times `fetch --blocks` on mainnet-sized blocks, at one size and at ten times that.

usage: fetch.py GILLNET SHARED_DIR

The node runs in this process, on the same cores.
"""

import argparse
import resource
import tempfile
import threading
from pathlib import Path

from mainnet_node import FIRST_BLOCK, Node
from measure import run


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gillnet", type=Path)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--blocks", type=int, default=200)
    args = parser.parse_args()
    for blocks, traced in ((args.blocks, False), (10 * args.blocks, False), (args.blocks, True)):
        with (
            Node(args.shared / "formats/jsonrpc/with-receipts", traced) as node,
            tempfile.TemporaryDirectory() as folder,
        ):
            node.head = FIRST_BLOCK + blocks
            threading.Thread(target=node.serve_forever, daemon=True).start()
            flags = f"--blocks {FIRST_BLOCK + 1}:{node.head} --rpc http://127.0.0.1:{node.server_port} --quiet"
            before = processor_seconds()
            result = run([args.gillnet, "fetch", *flags.split(), "-o", Path(folder, "blocks.parquet")])
            each = 1000 * (processor_seconds() - before) / blocks
            node.shutdown()
        print(
            f"{blocks:5} blocks{', traced' if traced else '':8} {blocks / result.seconds:4.0f} a second, "
            f"{each:4.1f} ms of processor each, {result.megabytes:.0f} MB",
            flush=True,
        )


if __name__ == "__main__":
    main()
