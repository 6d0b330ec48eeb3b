"""Frames of any library to and from Arrow. No library is imported before it is needed, so the command starts fast."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, get_args

from ._native import Error
from ._options import Frame, FrameKind

if TYPE_CHECKING:
    import pyarrow as pa


def is_a(value: object, library: str, *classes: str) -> bool:
    module = sys.modules.get(library)
    return module is not None and isinstance(value, tuple(getattr(module, name) for name in classes))


def is_column(value: object) -> bool:
    return (
        is_a(value, "pandas", "Series", "Index")
        or is_a(value, "polars", "Series")
        or is_a(value, "pyarrow", "Array", "ChunkedArray")
    )


def is_frame(value: object) -> bool:
    streams = hasattr(type(value), "__arrow_c_stream__") and not is_column(value)
    return streams or is_a(value, "pandas", "DataFrame") or is_a(value, "polars", "LazyFrame")


def column(values: Iterable[Any]) -> pa.Array | pa.ChunkedArray:
    """What Arrow has no type for, such as integers over 64 bits or a mix of types, becomes text and loses nothing."""
    import pandas as pd
    import pyarrow as pa

    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):
        return pa.array([None if pd.isna(cell) is True else str(cell) for cell in values], pa.large_string())


def to_arrow(frame: Frame) -> pa.Table:
    import pyarrow as pa

    if is_a(frame, "pandas", "DataFrame"):
        levels = [(name, frame.index.get_level_values(at)) for at, name in enumerate(frame.index.names)]
        named = [*frame.items(), *(level for level in levels if level[0] is not None)]
        return pa.Table.from_arrays([column(values) for _, values in named], [str(name) for name, _ in named])
    if is_a(frame, "polars", "LazyFrame"):
        frame = frame.collect()
    if is_a(frame, "polars", "DataFrame"):
        import polars as pl

        # Arrow has neither Python objects nor 128-bit integers. No column that is read has those nested.
        for name, kind in frame.schema.items():
            if kind == pl.Object:
                frame = frame.with_columns(pl.Series(name, column(frame[name].to_list())))
            elif "Int128" in str(kind):
                frame = frame.with_columns(pl.lit(None).alias(name) if kind.is_nested() else pl.col(name).cast(str))
    return pa.table(frame)


def kind_for(data: object, asked: str | None) -> str:
    """The kind that was asked for, or that of the first frame in `data`."""
    if asked is not None:
        if asked not in get_args(FrameKind):
            raise Error(f"returns={asked!r} is not one of {', '.join(get_args(FrameKind))}")
        return asked
    first = next(filter(is_frame, data if isinstance(data, list | tuple) else [data]), None)
    if is_a(first, "polars", "DataFrame", "LazyFrame"):
        return "polars"
    return "pandas" if first is None or is_a(first, "pandas", "DataFrame") else "pyarrow"


def from_arrow(table: pa.Table, kind: str) -> Frame:
    if kind == "polars":
        import polars as pl

        return pl.from_arrow(table, rechunk=False)
    return table.to_pandas() if kind == "pandas" else table
