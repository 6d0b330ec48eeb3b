"""Inputs that nothing was tuned for, in Gillnet's own layout, each with labels."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

Ends = tuple[NDArray[np.int64], NDArray[np.int64]]
START = 1_600_000_000
LABELLED = 2_000
FILES = 100_000
ROWS_A_FILE = 4


def hub(random: np.random.Generator) -> Ends:
    """One account in each of 5 million transfers."""
    others, inward = random.integers(1, 1_000_000, 5_000_000), random.random(5_000_000) < 0.5
    return np.where(inward, others, 0), np.where(inward, 0, others)


def chain(_: np.random.Generator) -> Ends:
    """A million accounts, each paying the next twice."""
    senders = np.repeat(np.arange(1_000_000), 2)
    return senders, senders + 1


def core(random: np.random.Generator) -> Ends:
    """2,000 accounts that nearly all deal with each other."""
    return random.integers(0, 2_000, 4_000_000), random.integers(0, 2_000, 4_000_000)


def tiny_files(random: np.random.Generator) -> Ends:
    """100,000 exports of four rows."""
    owners = np.repeat(np.arange(FILES), ROWS_A_FILE)
    return random.integers(FILES, 3 * FILES, len(owners)), owners


SHAPES: dict[str, Callable[[np.random.Generator], Ends]] = {
    "hub": hub,
    "chain": chain,
    "core": core,
    "tiny-files": tiny_files,
}


def write(name: str, folder: Path) -> Path:
    """Writes the shape and `labels.csv` into the folder, unless they are there, and gives the input's path."""
    path, labels = folder / ("exports" if name == "tiny-files" else "transactions.csv"), folder / "labels.csv"
    if labels.exists():
        return path
    folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(0)
    senders, recipients = SHAPES[name](random)
    count = len(senders)
    addresses = pl.Series([f"0x{random.bytes(20).hex()}" for _ in range(max(senders.max(), recipients.max()) + 1)])
    rows = pl.DataFrame(
        {
            "timestamp": START + 3 * np.arange(count),
            "from": addresses[senders],
            "to": addresses[recipients],
            "value": random.integers(10**14, 9 * 10**18, count),
        }
    )
    if name == "tiny-files":
        path.mkdir(exist_ok=True)
        header, *lines = rows.write_csv().splitlines(keepends=True)
        for at in range(FILES):
            (path / f"{at}.csv").write_text(header + "".join(lines[at * ROWS_A_FILE : (at + 1) * ROWS_A_FILE]))
    else:
        rows.write_csv(path)
    classes = np.where(np.arange(LABELLED) % 4 == 0, "phishing", "benign")
    pl.DataFrame({"address": addresses[:LABELLED], "label": classes}).write_csv(labels)
    return path
