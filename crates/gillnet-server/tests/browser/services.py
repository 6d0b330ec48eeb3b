"""A node and an explorer on loopback, with as much of their protocols as the page's flows need."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from threading import Event, Thread
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from story import START, START_BLOCK, Pay


class Service:
    def __init__(self) -> None:
        answer = self.answer

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                asked = json.loads(body) if body else dict(parse_qsl(urlsplit(self.path).query))
                reply = [answer(call) for call in asked] if isinstance(asked, list) else answer(asked)
                self.send_response(200)
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

            do_GET = do_POST

            def log_message(self, *_: Any) -> None:
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/api"
        Thread(target=self.server.serve_forever, daemon=True).start()

    def answer(self, call: dict[str, Any]) -> Any:
        raise NotImplementedError

    def stop(self) -> None:
        self.server.shutdown()
        self.server.server_close()


class Node(Service):
    def __init__(self) -> None:
        self.blocks: list[dict[str, Any]] = []
        self.hashes = (f"0x{number:064x}" for number in count(1))
        self.mine()
        super().__init__()

    def mine(self, *payments: Pay, replacing: int = 0) -> None:
        kept = self.blocks[: len(self.blocks) - replacing]
        transactions = [
            {"hash": pay.hash, "from": pay.sender, "to": pay.recipient, "value": hex(pay.units), "nonce": "0x5"}
            for pay in payments
        ]
        block = {"number": hex(START_BLOCK + len(kept)), "timestamp": hex(START + 12 * len(kept))}
        links = {"hash": next(self.hashes), "parentHash": kept[-1]["hash"] if kept else next(self.hashes)}
        self.blocks = [*kept, {**block, **links, "transactions": transactions}]

    def answer(self, call: dict[str, Any]) -> Any:
        asked, blocks = (call.get("params") or [None])[0], self.blocks
        block = next((block for block in blocks if asked in (block["number"], block["hash"])), None)
        receipts = block and [
            {"transactionHash": each["hash"], "blockHash": block["hash"], "status": "0x1", "logs": []}
            for each in block["transactions"]
        ]
        genesis = {**blocks[0], "number": "0x0", "timestamp": "0x0"}
        results = {
            "eth_chainId": "0x1",
            "eth_getBlockByNumber": {"latest": blocks[-1], "0x0": genesis}.get(str(asked), block),
            "eth_getBlockReceipts": receipts,
        }
        if call["method"] not in results:
            return {"jsonrpc": "2.0", "id": call["id"], "error": {"code": -32601, "message": "Method not found"}}
        return {"jsonrpc": "2.0", "id": call["id"], "result": results[call["method"]]}


class Explorer(Service):
    """It answers only while `open` is set."""

    def __init__(self, payments: list[Pay]) -> None:
        self.payments, self.open = sorted(payments, key=lambda pay: -pay.time), Event()
        self.open.set()
        super().__init__()

    def answer(self, call: dict[str, Any]) -> Any:
        self.open.wait()
        rows = [
            {"blockNumber": str(pay.block), "timeStamp": str(pay.time), "hash": pay.hash, "from": pay.sender}
            | {"to": pay.recipient, "value": str(pay.units), "isError": "0", "contractAddress": ""}
            for pay in self.payments
            if call["action"] == "txlist" and call.get("page", "1") == "1"
            if call["address"].lower() in (pay.sender, pay.recipient)
            if int(call["startblock"]) <= pay.block <= int(call["endblock"])
        ]
        return {"status": "1" if rows else "0", "message": "OK" if rows else "No transactions found", "result": rows}
