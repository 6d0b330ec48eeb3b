#!/usr/bin/env python3
"""Measures the time and memory of the one Spark task that gets an account with very many transfers.

usage: hub.py TRANSFERS

It runs the steps of gillnet.spark.scan in this process, and keeps only the letters for that account's shard. Every
transfer has a new counterparty, and the pieces come in no order.
"""

import argparse
import resource
import time
from collections import Counter

import numpy as np
import pyarrow as pa
from gillnet._call import Call
from gillnet.spark import _PIECE_ROWS, _SHARD_ROWS, _Plan

HUB, START = "0x" + "c7" * 20, 1_450_000_000


def piece(number: int) -> pa.Table:
    random, rows = np.random.default_rng(number), np.arange(_PIECE_ROWS)
    others = np.frombuffer(random.bytes(20 * _PIECE_ROWS), np.uint8).reshape(-1, 20)
    ends = [np.where(rows[:, None] % 2 == side, np.uint8(0xC7), others) for side in (0, 1)]
    payers, payees = (pa.Array.from_buffers(pa.binary(20), _PIECE_ROWS, [None, pa.py_buffer(end)]) for end in ends)
    times = START + (number * _PIECE_ROWS + rows) // 10 * 12
    return pa.table(
        {"from": payers, "to": payees, "value_wei": random.integers(10**15, 10**18, len(rows)), "time": times}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transfers", type=int)
    transfers = parser.parse_args().transfers
    job = _Plan(Call.of("<data>", {"accounts": [HUB]}), True, False, 1, max(8, transfers // _SHARD_ROWS), None).job()
    [(shard, _)] = Counter(shard for shard, _ in job.scatter(0, "piece", piece(0))).most_common(1)
    inbox, scattering, start = job.inbox(0, shard), 0.0, time.process_time()
    for number in np.random.default_rng(0).permutation(transfers // _PIECE_ROWS):
        before = time.process_time()
        letters = [letter for to, letter in job.scatter(0, "piece", piece(int(number))) if to == shard]
        scattering += time.process_time() - before
        for letter in letters:
            inbox.take(letter)
    outcome = inbox.finish()
    for round_ in range(1, job.rounds()):
        inbox = job.inbox(round_, shard)
        for letter in (letter for to, letter in outcome if to == shard):
            inbox.take(letter)
        outcome = inbox.finish()
    seconds, peak = time.process_time() - start - scattering, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(pa.table(outcome).select(["address", "score", "risk", "category"]).to_pylist())
    print(
        f"{transfers:,} transfers: {seconds:.0f} s of processor time in its shard, at most {peak * 1024 / 1e6:.0f} MB"
    )


if __name__ == "__main__":
    main()
