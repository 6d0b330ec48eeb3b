import subprocess
import sys
import time
from pathlib import Path

import polars as pl
import pytest

COMMAND = [sys.executable, "-m", "gillnet"]


def command(*arguments, check=True):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, check=check)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture(scope="session")
def chain(tmp_path_factory):
    """A folder with a small simulated chain: transactions.csv and labels.csv."""
    folder = tmp_path_factory.mktemp("chain")
    command("simulate", "--accounts", 1500, "--transfers", 12000, "-o", folder)
    return folder


@pytest.fixture(scope="session")
def transfers(chain):
    """The chain's rows, all as text."""
    return pl.read_csv(chain / "transactions.csv", infer_schema=False)


@pytest.fixture(scope="session")
def shared():
    return Path(__file__).resolve().parents[3] / "shared"
