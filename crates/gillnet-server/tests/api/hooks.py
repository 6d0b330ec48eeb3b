"""Steers some of the generated requests to real data, so that full responses meet their schemas too."""

import csv
import zlib
from pathlib import Path
from typing import Any

import schemathesis

ROWS = Path("chain/transactions.csv").read_text().splitlines(keepends=True)
ACCOUNTS = [row["address"] for row in csv.DictReader(Path("chain/labels.csv").read_text().splitlines())]


def map_case(_context: Any, case: Any) -> Any:
    if not case.meta.generation.mode.is_positive:
        return case
    choice = zlib.crc32(repr((case.path_parameters, case.query)).encode())
    if choice % 2 and "address" in case.path_parameters:
        case.path_parameters["address"] = ACCOUNTS[choice % len(ACCOUNTS)]
    if choice % 2 and case.operation.label == "POST /v1/scans":
        case.body = "".join(ROWS[:500]).encode()
    return case


schemathesis.hook(map_case)
