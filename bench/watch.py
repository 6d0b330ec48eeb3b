#!/usr/bin/env python3
"""Times `watch` on mainnet-sized blocks: catching up, and from asking for a new block to its last alert.

usage: watch.py GILLNET SHARED_DIR STORE

The store is filled first, and a second run goes on from where it ends. The node runs in this process, on the same cores.
"""

import argparse
import json
import os
import sqlite3
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO

import numpy as np
from mainnet_node import FIRST_BLOCK, PERIOD, Node, known_address


def query(store: Path, sql: str) -> int:
    with closing(sqlite3.connect(store)) as connection:
        return int(connection.execute(sql).fetchone()[0])


@contextmanager
def watching(args: argparse.Namespace, node: Node, blocks: int) -> Iterator[IO[bytes]]:
    """Runs `watch` for this many more blocks and one before them, whose alert shows that the store is loaded."""
    node.head = (query(args.store, "SELECT max(number) FROM blocks") if args.store.exists() else FIRST_BLOCK - 1) + 1
    last = node.head + blocks
    with tempfile.NamedTemporaryFile("w") as known:
        known.writelines(known_address(number) + "\n" for number in range(FIRST_BLOCK, last + 1))
        known.flush()
        flags = f"--rpc http://127.0.0.1:{node.server_port} --from {FIRST_BLOCK} --until {last} --poll 5ms --fill-ins 0"
        command = [args.gillnet, "watch", "--quiet", "--store", args.store, "--known", known.name, *flags.split()]
        start, process = time.perf_counter(), subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=1 << 20)
        assert process.stdout
        try:
            await_alert(process.stdout, node.head)
            print(f"  start: {time.perf_counter() - start:.1f} s")
            yield process.stdout
        except BaseException:
            process.kill()
            raise
        process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise SystemExit("watch failed")
        print(f"  memory: {usage.ru_maxrss * 1024 / 1e6:.0f} MB; processor: {usage.ru_utime + usage.ru_stime:.1f} s")


def await_alert(output: IO[bytes], block: int) -> int:
    """Reads up to the block's last alert, and counts the lines."""
    address = known_address(block)
    for count, line in enumerate(output, 1):
        if address.encode() in line[:100] and json.loads(line)["block"] == block:
            return count
    raise SystemExit(f"no alert for {address}")


def catch_up(args: argparse.Namespace, node: Node, blocks: int) -> None:
    with watching(args, node, blocks) as output:
        start, own = time.perf_counter(), time.process_time()
        node.head += blocks
        alerts = await_alert(output, node.head)
        print(f"  {blocks / (time.perf_counter() - start):.0f} blocks a second, {alerts / blocks:.1f} alerts a block")
        print(f"  the node's processor time: {1000 * (time.process_time() - own) / blocks:.1f} ms a block")


def follow(args: argparse.Namespace, node: Node, blocks: int) -> None:
    with watching(args, node, blocks) as output:
        delays = []
        for _ in range(blocks):
            node.head += 1
            await_alert(output, node.head)
            delays.append(1000 * (time.perf_counter() - node.asked[node.head]))
        median, p99 = np.percentile(delays, [50, 99])
        print(f"  block to alert: median {median:.0f} ms, p99 {p99:.0f} ms, longest {max(delays):.0f} ms")


def describe(store: Path) -> None:
    ends = "SELECT payer AS account, block FROM transfer_rows UNION ALL SELECT payee, block FROM transfer_rows"
    figures = {
        "blocks": "SELECT count(*) FROM blocks",
        "transfers": "SELECT count(*) FROM transfer_rows",
        "accounts": f"SELECT count(DISTINCT account) FROM ({ends})",
        "accounts in every block": f"""SELECT count(*) FROM (SELECT 1 FROM ({ends}) GROUP BY account
            HAVING count(DISTINCT block) = (SELECT count(*) FROM blocks))""",
    }
    counts = (f"{query(store, sql):,} {name}" for name, sql in figures.items())
    print(f"  {', '.join(counts)}; {store.stat().st_size / 1e6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("gillnet", "shared", "store"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--fill", type=int, default=4_000, help="blocks that fill the store")
    parser.add_argument("--catch-up", type=int, default=1_500, help="blocks that are caught up with")
    parser.add_argument("--follow", type=int, default=500, help="blocks that come one at a time")
    parser.add_argument("--traces", action="store_true", help="the node offers traces")
    parser.add_argument("--period", type=int, default=PERIOD, help="blocks until a regular is back; 1 makes all hubs")
    args = parser.parse_args()
    node = Node(args.shared / "formats/jsonrpc/with-receipts", args.traces, args.period)
    threading.Thread(target=node.serve_forever, daemon=True).start()
    print(f"a block is {sum(len(template.text) for template in node.templates.values()) / 1e6:.1f} MB of JSON")
    if args.fill:
        print("filling")
        catch_up(args, node, args.fill)
        describe(args.store)
    if args.catch_up:
        print("catching up")
        catch_up(args, node, args.catch_up)
    if args.follow:
        print("following")
        follow(args, node, args.follow)


if __name__ == "__main__":
    main()
