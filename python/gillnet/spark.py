"""Scans and own-history features on a Spark cluster, by the same Rust code as on one machine.

Each task reads its rows, and packs them into small binary letters for the shards that their accounts belong to. Spark
shuffles the letters, once for features and three times for a scan. No row or result passes through the driver.
"""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_schema

from . import _native
from ._call import Call
from ._model import Model
from ._options import Featuring, Scanning

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["features", "scan"]

#: Unless `shards` is given, each has about this many input rows, most of which two shards get.
_SHARD_ROWS = 500_000
#: A task reads about this many rows at a time.
_PIECE_ROWS = 500_000
_BATCH_LETTERS = 1_000
_LETTERS = pa.schema([("shard", pa.int32()), ("letter", pa.binary())])


def scan(
    data: DataFrame | Sequence[DataFrame],
    *,
    shards: int | None = None,
    hub_rows: int | None = None,
    details: bool = False,
    **options: Unpack[Scanning],
) -> DataFrame:
    """Judge accounts as `gillnet.scan` does, with the built-in model or a `history` one.

    Args:
        data: A table of transfers, with the column names of BigQuery, ethereum-etl or any other source that Gillnet
            reads. Or several tables, such as transactions and token transfers.
        shards: Into how many parts the accounts are cut. Without it, the rows are counted to choose a number.
        hub_rows: An account with more rows than this (a million) is read in slices, and never held whole.
        details: Add a column with each verdict whole, as JSON.
        **options: As for `gillnet.scan`. Files of lists and models are read on the driver.

    Returns:
        The rows of `gillnet.scan`, in no order. Of the rules, only those run that read one account's history at a time.
    """
    if isinstance(model := options.get("model"), str | os.PathLike):
        options["model"] = Model.load(model)
    return _run(data, options, is_scan=True, details=details, shards=shards, hub_rows=hub_rows)


def features(
    data: DataFrame | Sequence[DataFrame],
    *,
    shards: int | None = None,
    hub_rows: int | None = None,
    **options: Unpack[Featuring],
) -> DataFrame:
    """Compute the rows of `gillnet.features`, in no order, for the sets behaviour, explicit, implicit and history.

    The arguments are as for `scan`.
    """
    return _run(data, options, is_scan=False, details=False, shards=shards, hub_rows=hub_rows)


@dataclass
class _Plan:
    """All that an executor needs to make the same job as the driver."""

    call: Call
    is_scan: bool
    details: bool
    tables: int
    shards: int
    hub_rows: int | None

    def job(self) -> _native.Job:
        task = TaskContext.get()
        scratch = os.environ.get("SPARK_LOCAL_DIRS", "").split(",")[0] or tempfile.gettempdir()
        return _native.Job(self, task.cpus() if task else 1, scratch)


def _run(
    data: DataFrame | Sequence[DataFrame],
    options: Mapping[str, Any],
    is_scan: bool,
    details: bool,
    shards: int | None,
    hub_rows: int | None,
) -> DataFrame:
    tables = list(data) if isinstance(data, list | tuple) else [data]
    frames = [table for table in tables if isinstance(table, DataFrame)]
    if not frames or len(frames) < len(tables):
        raise TypeError("gillnet.spark takes Spark frames; for paths and other frames, use gillnet.scan or features")
    for name, number in (("shards", shards), ("hub_rows", hub_rows)):
        if number is not None and number < 1:
            raise _native.Error(f"{name} must be at least 1")
    call = Call.of("<data>", options)
    plan = _Plan(call, is_scan, details, len(frames), shards or 1, hub_rows)
    # What is wrong with the options or the columns shows here, before any work.
    job = plan.job()
    used = [sorted(job.columns_read("<data>", _named_like(frame.columns, {}, 0))) for frame in frames]
    _carry_files(call)
    if not options.get("quiet"):
        call.arguments.insert(0, "--quiet")
    if shards is None:
        fewest = int(frames[0].sparkSession.conf.get("spark.default.parallelism", None) or 8)
        plan.shards = max(fewest, sum(frame.count() for frame in frames) // _SHARD_ROWS)

    def scattered(table: int) -> DataFrame:
        frame = frames[table]
        # By position, as a name can be repeated or hold a dot.
        narrow = frame.toDF(*(f"c{at}" for at in range(len(frame.columns)))).select(*(f"c{at}" for at in used[table]))
        scatter = partial(_scatter, plan, table, frame.columns, used[table])
        return narrow.mapInArrow(scatter, from_arrow_schema(_LETTERS))

    flow = scattered(0)
    for table in range(1, len(frames)):
        flow = flow.union(scattered(table))
    last = job.rounds() - 1
    result = job.inbox(last, 0).finish()
    assert isinstance(result, pa.Table)
    for round_ in range(last + 1):
        delivered = flow.repartitionById(plan.shards, "shard")
        schema = from_arrow_schema(result.schema if round_ == last else _LETTERS)
        flow = delivered.mapInArrow(partial(_relay, plan, round_), schema)
    return flow


def _carry_files(call: Call) -> None:
    """Executors do not have the driver's files."""
    for flag, _, name in (argument.partition("=") for argument in call.arguments):
        if flag in ("--accounts", "--known", "--allow", "--tokens") and name not in call.held:
            call.held[name] = Path(name).read_bytes()


def _named_like(names: Sequence[str], columns: Mapping[int, pa.ChunkedArray], rows: int) -> pa.Table:
    """Columns that are not read stay empty. Their names still tell which tool wrote the table."""
    return pa.Table.from_arrays([columns.get(at, pa.nulls(rows)) for at in range(len(names))], list(names))


def _scatter(
    plan: _Plan, table: int, names: Sequence[str], used: Sequence[int], batches: Iterator[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    job = plan.job()

    def letters(piece: list[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        columns = dict(zip(used, pa.Table.from_batches(piece).columns, strict=True)) if piece else {}
        rows = _named_like(names, columns, sum(map(len, piece)))
        return _packed(job.scatter(table, "a piece of <data>", rows))

    piece: list[pa.RecordBatch] = []
    rows = 0
    for batch in batches:
        if rows >= _PIECE_ROWS:
            yield from letters(piece)
            piece, rows = [], 0
        piece.append(batch)
        rows += len(batch)
    yield from letters(piece)


def _relay(plan: _Plan, round_: int, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    job = plan.job()
    inboxes: dict[int, _native.Inbox] = {}
    for batch in batches:
        for shard, letter in zip(batch["shard"].to_pylist(), batch["letter"], strict=True):
            if shard not in inboxes:
                inboxes[shard] = job.inbox(round_, shard)
            inboxes[shard].take(letter.as_py())
    for inbox in inboxes.values():
        outcome = inbox.finish()
        yield from _packed(outcome) if isinstance(outcome, list) else outcome.to_batches()


def _packed(letters: list[tuple[int, bytes]]) -> Iterator[pa.RecordBatch]:
    while letters:
        shards, contents = zip(*letters[-_BATCH_LETTERS:], strict=True)
        del letters[-_BATCH_LETTERS:]
        yield pa.record_batch([shards, contents], schema=_LETTERS)
