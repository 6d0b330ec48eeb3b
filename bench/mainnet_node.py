"""A loopback JSON-RPC node whose chain is made, as it is asked for, from two real blocks.

Every block has the transactions and receipts of both. The contracts and busy senders that both have are hubs, which are
in every block; the others come round every few blocks. All other accounts are drawn anew: most have never been seen, and
the rest return, some very often.
"""

import json
import re
import time
from collections import Counter
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Json = Any

SOURCES = (18_000_000, 18_500_000)
FIRST_BLOCK, FIRST_TIME = 20_000_000, 1_717_281_407
NEW_SHARE = 0.7
PERIOD = 20
# Stand-ins of the width of what replaces them.
NUMBER, TIME, HASH, PARENT, KNOWN = "0xNUMBER_", "0xTIME____", "0x" + "H" * 64, "0x" + "P" * 64, "0x" + "K" * 40
HEX = np.frombuffer(b"0123456789abcdef", np.uint8)


def known_address(number: int) -> str:
    """Paid in this block alone. It sorts last, and so does its alert among the block's."""
    return f"0x{'f' * 32}{number:08x}"


def block_hash(number: int) -> str:
    return f"0x{number:016x}{'b' * 48}"


def block_time(number: int) -> int:
    # The first block is a day early, since the model gives few risks until the store spans a day.
    return FIRST_TIME + 12 * (number - FIRST_BLOCK) - 86_400 * (number == FIRST_BLOCK)


def merged(folder: Path) -> tuple[Json, list[Json]]:
    blocks = [json.loads((folder / f"{number}-block.json").read_text()) for number in SOURCES]
    receipts = [each for number in SOURCES for each in json.loads((folder / f"{number}-receipts.json").read_text())]
    transactions = [each for block in blocks for each in block["transactions"]]
    for index, (transaction, receipt) in enumerate(zip(transactions, receipts, strict=True)):
        for part in (transaction, receipt, *receipt["logs"]):
            part.update(blockHash=HASH, blockNumber=NUMBER, transactionIndex=hex(index))
    for index, log in enumerate(log for receipt in receipts for log in receipt["logs"]):
        log["logIndex"] = hex(index)
    next(each for each in transactions if each["input"] == "0x")["to"] = KNOWN
    header = {"number": NUMBER, "hash": HASH, "parentHash": PARENT, "timestamp": TIME, "transactions": transactions}
    return blocks[0] | header, receipts


def traces(transactions: list[Json], receipts: list[Json]) -> list[Json]:
    """No real trace is at hand: each transaction gets its own call and two for each log, of which one in 16 pays."""
    steps: list[Json] = []
    for transaction, receipt in zip(transactions, receipts, strict=True):
        calls: list[Json] = [([], transaction["from"], transaction["to"], transaction["value"], transaction["input"])]
        for step, log in enumerate(receipt["logs"] * 2):
            pays = (len(steps) + step) % 16 == 0
            to, value = (transaction["from"], "0x2386f26fc10000") if pays else (log["address"], "0x0")
            calls.append(([step], transaction["to"], to, value, "0x" + "0" * 136))
        for path, sender, to, value, data in calls:
            action = {"callType": "call", "from": sender, "to": to, "value": value, "gas": "0x30d40", "input": data}
            place = {"blockHash": HASH, "blockNumber": 0, "transactionHash": transaction["hash"], "traceAddress": path}
            result = {"gasUsed": "0x5208", "output": "0x" + "0" * 64}
            steps.append({"type": "call", "action": action, "result": result, "subtraces": 0} | place)
    return steps


def cast(transactions: list[Json], receipts: list[Json], hubs: set[str]) -> tuple[list[str], list[str]]:
    """The passers-by, and the regulars that are not hubs."""
    logs = [log for receipt in receipts for log in receipt["logs"]]
    regulars = {log["address"] for log in logs} | {each["to"] for each in transactions if each["input"] != "0x"}
    regulars |= {sender for sender, count in Counter(each["from"] for each in transactions).items() if count >= 3}
    ends = {each[end] for each in transactions for end in ("from", "to")}
    ends |= {"0x" + topic[26:] for log in logs for topic in log["topics"][1:] if re.match("0x0{24}(?!0{6})", topic)}
    return sorted(ends - regulars - {None, KNOWN}), sorted(regulars - hubs - {None})


def in_both(folder: Path) -> set[str]:
    texts = ((folder / f"{number}-receipts.json").read_text() for number in SOURCES)
    return set.intersection(*(set(re.findall('"(0x[0-9a-f]{40})"', text)) for text in texts))


class Template:
    """JSON text in which accounts and hashes are overwritten in place."""

    def __init__(self, value: Json, accounts: list[str], hashes: list[str]) -> None:
        text = json.dumps(value, separators=(",", ":"))
        self.text = np.frombuffer(text.encode(), np.uint8)

        def starts(word: str) -> list[int]:
            return [found.start() for found in re.finditer(word[2:], text)]

        def spans(at: list[int], width: int) -> NDArray[np.int64]:
            return np.array(at, np.int64)[:, None] + np.arange(width)

        found = [starts(account) for account in accounts]
        self.whose = np.repeat(np.arange(len(accounts)), [len(at) for at in found])
        self.accounts = spans([start for at in found for start in at], 40)
        self.hashes = spans([start for each in hashes for start in starts(each)], 8)
        self.marks = {mark: spans(starts(mark), len(mark) - 2) for mark in (NUMBER, TIME, HASH, PARENT, KNOWN)}

    def fill(self, number: int, accounts: NDArray[np.uint8]) -> memoryview:
        text = self.text.copy()
        text[self.accounts] = accounts[self.whose]
        text[self.hashes] = np.frombuffer(b"%08x" % number, np.uint8)
        values = (
            hex(number),
            hex(block_time(number)),
            block_hash(number),
            block_hash(number - 1),
            known_address(number),
        )
        for at, value in zip(self.marks.values(), values, strict=True):
            text[at] = np.frombuffer(value[2:].encode(), np.uint8)
        return text.data


@lru_cache(maxsize=32)
def draw(number: int, count: int, regulars: int, period: int) -> NDArray[np.uint8]:
    """A block's accounts, in hex."""
    random, earlier = np.random.default_rng(number), (number - FIRST_BLOCK) * count
    returning = (earlier * random.random(count) ** 3).astype(np.int64)
    ids = np.where(np.arange(count) % 10 < 10 * NEW_SHARE, earlier + np.arange(count), returning)
    turns = (1 << 40) + np.arange(regulars) * period + number % period
    words = (3 * np.concatenate([random.permutation(ids), turns])[:, None] + np.arange(1, 4)).astype(np.uint64)
    for _ in range(2):
        words *= np.uint64(0x9E3779B97F4A7C15)
        words ^= words >> np.uint64(29)
    raw = words.view(np.uint8)[:, :20]
    digits: NDArray[np.uint8] = HEX[np.stack([raw >> 4, raw & 15], axis=2)].reshape(-1, 40)
    return digits


class Node(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, folder: Path, traced: bool, period: int = PERIOD) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        block, receipts = merged(folder)
        transactions = block["transactions"]
        parts = {"eth_getBlockByNumber": block, "eth_getBlockReceipts": receipts}
        if traced:
            parts["trace_block"] = traces(transactions, receipts)
        passers_by, regulars = cast(transactions, receipts, in_both(folder))
        self.accounts, hashes = passers_by + regulars, [each["hash"] for each in transactions]
        self.cast = (len(passers_by), len(regulars), period)
        self.templates = {method: Template(part, self.accounts, hashes) for method, part in parts.items()}
        self.head = FIRST_BLOCK - 1
        self.asked: dict[int, float] = {}
        """When each block was first asked for."""

    def result(self, method: str, params: list[Json]) -> bytes | memoryview | None:
        if method == "eth_chainId":
            return b'"0x1"'
        if method == "eth_call":
            is_symbol = params[0]["data"] == "0x95d89b41"
            return (
                b'"0x%s"'
                % (params[0]["to"][2:10].encode().hex().ljust(64, "0") if is_symbol else f"{18:064x}").encode()
            )
        if method not in self.templates:
            return None
        number = self.head if params[0] == "latest" else int(params[0][:18], 16)
        if params[1:] == [False]:
            header = {"number": hex(number), "hash": block_hash(number), "parentHash": block_hash(max(number - 1, 0))}
            return json.dumps(header | {"timestamp": hex(block_time(number)), "transactions": []}).encode()
        self.asked.setdefault(number, time.perf_counter())
        return self.templates[method].fill(number, draw(number, *self.cast))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Node

    def reply(self, call: Json) -> list[bytes | memoryview]:
        result, start = self.server.result(call["method"], call["params"]), b'{"jsonrpc":"2.0","id":%d,' % call["id"]
        if result is None:
            return [start + b'"error":{"code":-32601,"message":"method not found"}}']
        return [start + b'"result":', result, b"}"]

    def do_POST(self) -> None:
        calls = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if isinstance(calls, list):
            parts: list[bytes | memoryview] = [b"[%s]" % b",".join(b"".join(self.reply(call)) for call in calls)]
        else:
            parts = self.reply(calls)
        self.connection.sendmsg([b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n" % sum(map(len, parts)), *parts])
