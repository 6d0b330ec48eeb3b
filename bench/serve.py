#!/usr/bin/env python3
"""Times account lookups with wrk, on loopback and the same cores, and samples the server's memory meanwhile.

usage: serve.py GILLNET SHARED_DIR [--seconds 600] [--follow] [--mix all|labelled]

Each request is for a random account of txlist: any of them, or one of the labelled ones, which have long histories and
verdicts with reasons and evidence. With --follow the server also follows mainnet-sized blocks, and a tenth of the
addresses are accounts of those blocks. There is no warm-up.
"""

import argparse
import csv
import json
import subprocess
import tempfile
import threading
import time
import urllib.request
from pathlib import Path

from mainnet_node import FIRST_BLOCK, Node, draw

LEAST_RATE, MOST_P99_MS = 20_000, 5.0
SAMPLES = 10
HEAD_START = 20

# The requests are made beforehand, so that wrk's garbage collector adds nothing to the latency.
SCRIPT = """
local requests = {}
function init(args)
  for address in io.lines(args[1]) do requests[#requests + 1] = wrk.format("GET", "/v1/accounts/" .. address) end
  collectgarbage("stop")
end
function request() return requests[math.random(#requests)] end
function done(summary, latency)
  local e = summary.errors
  print(string.format('{"requests": %d, "bytes": %.0f, "errors": %d, "p50": %d, "p99": %d, "max": %d}',
    summary.requests, summary.bytes, e.connect + e.read + e.write + e.status + e.timeout,
    latency:percentile(50), latency:percentile(99), latency.max))
end
"""


def accounts(gillnet: Path, data: Path, mix: str) -> list[str]:
    if mix == "labelled":
        table = (data / "labels.csv").read_text()
    else:
        scan = [str(gillnet), "scan", "--quiet", str(data / "transactions.parquet"), "--all", "--format", "csv"]
        table = subprocess.run(scan, check=True, capture_output=True, text=True).stdout
    return [row["address"] for row in csv.DictReader(table.splitlines())]


def chain_accounts(node: Node, blocks: int, count: int) -> list[str]:
    drawn = (draw(FIRST_BLOCK + block, *node.cast) for block in range(blocks))
    found = ["0x" + row.tobytes().decode() for block in drawn for row in block]
    return found[:: max(1, len(found) // count)]


def megabytes(process: subprocess.Popen[str]) -> float:
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmRSS")) * 1024 / 1e6


def followed_block(url: str) -> int:
    with urllib.request.urlopen(f"{url}/v1/status") as response:
        return int(json.load(response)["chain"]["block"] or 0)


def mine(node: Node, seconds: float) -> None:
    while True:
        time.sleep(seconds)
        node.head += 1


def load(args: argparse.Namespace, server: subprocess.Popen[str], url: str, folder: Path) -> bool:
    (folder / "script.lua").write_text(SCRIPT)
    command = f"wrk -t1 -c{args.connections} -d{args.seconds}s -s script.lua {url} -- addresses.txt"
    wrk, memory = subprocess.Popen(command.split(), cwd=folder, stdout=subprocess.PIPE, text=True), [megabytes(server)]
    for _ in range(SAMPLES):
        time.sleep(args.seconds / SAMPLES)
        memory.append(megabytes(server))
    result = json.loads(wrk.communicate()[0].splitlines()[-1])
    rate, p99 = result["requests"] / args.seconds, result["p99"] / 1000
    print(f"{rate:,.0f} lookups a second of {result['bytes'] / result['requests']:,.0f} B; {result['errors']} errors")
    print(f"latency: median {result['p50'] / 1000:.2f} ms, p99 {p99:.2f} ms, longest {result['max'] / 1000:.0f} ms")
    print("memory, MB, at the start and after each tenth:", *(f"{each:.0f}" for each in memory))
    return bool(rate >= LEAST_RATE and p99 < MOST_P99_MS and result["errors"] == 0)


def run(args: argparse.Namespace, folder: Path) -> bool:
    data, node = args.shared.resolve() / "data/txlist", None
    addresses = accounts(args.gillnet, data, args.mix)
    command = [str(args.gillnet.resolve()), "serve", "--quiet", str(data), "--listen", "127.0.0.1:0"]
    if args.follow:
        node = Node(args.shared / "formats/jsonrpc/with-receipts", traced=False)
        node.head = FIRST_BLOCK + HEAD_START
        threading.Thread(target=node.serve_forever, daemon=True).start()
        command += ["--rpc", f"http://127.0.0.1:{node.server_port}", "--from", str(FIRST_BLOCK)]
        addresses += chain_accounts(node, HEAD_START + int(args.seconds / args.block_seconds), len(addresses) // 9)
    (folder / "addresses.txt").write_text("\n".join(addresses))

    # With no environment, no key or node of the user's is used.
    start, server = (
        time.perf_counter(),
        subprocess.Popen(command, cwd=folder, env={}, stderr=subprocess.PIPE, text=True),
    )
    try:
        assert server.stderr
        line = server.stderr.readline()
        if not line.startswith("listening on "):
            raise SystemExit(line)
        url = line.split()[-1]
        print(f"ready in {time.perf_counter() - start:.1f} s; {len(addresses):,} addresses to ask about")
        if node:
            while followed_block(url) < node.head:
                time.sleep(0.05)
            threading.Thread(target=mine, args=(node, args.block_seconds), daemon=True).start()
        met = load(args, server, url, folder)
        if node:
            print(
                f"followed {followed_block(url) - FIRST_BLOCK - HEAD_START} of {node.head - FIRST_BLOCK - HEAD_START} blocks"
            )
        return met
    finally:
        server.terminate()
        server.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gillnet", type=Path)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--connections", type=int, default=32)
    parser.add_argument("--mix", choices=["all", "labelled"], default="all")
    parser.add_argument("--follow", action="store_true")
    parser.add_argument("--block-seconds", type=float, default=12)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if not run(args, Path(folder)):
            raise SystemExit(f"missed: {LEAST_RATE:,} lookups a second at p99 under {MOST_P99_MS} ms, with no errors")


if __name__ == "__main__":
    main()
