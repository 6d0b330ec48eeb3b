"""The types of arguments. Options are the command line's flags, which define their meanings and defaults."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias, TypedDict

if TYPE_CHECKING:
    from ._model import Model


class ArrowStream(Protocol):
    """A pandas, polars or pyarrow frame, a DuckDB relation, or anything else with Arrow's stream interface."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...  # noqa: ANN401


class Lazy(Protocol):
    """A polars LazyFrame."""

    def collect(self) -> Any: ...  # noqa: ANN401


Path: TypeAlias = str | os.PathLike[str]
Table: TypeAlias = ArrowStream | Lazy
#: Transfers: a file, a folder, a frame, or several of these.
Data: TypeAlias = Path | Table | Sequence[Path | Table]
#: A list's file, a frame or column of addresses, or the addresses themselves.
Addresses: TypeAlias = Path | Table | Iterable[Path]
#: A file or frame of addresses and labels, or a mapping from address to label.
Labels: TypeAlias = Addresses | Mapping[str, str | int | bool]
#: A date, a datetime (UTC unless it has a zone), Unix seconds, or any of these as text.
Time: TypeAlias = str | int | date
#: One name, or several.
Names: TypeAlias = str | Sequence[str]
FrameKind: TypeAlias = Literal["pandas", "polars", "pyarrow"]
#: A frame of the kind that was asked for, or else of the kind that was given. For paths that is pandas.
Frame: TypeAlias = Any


class Reading(TypedDict, total=False):
    """What every call takes."""

    since: Time | None
    as_of: Time | None
    unit: Literal["wei", "gwei", "ether"] | None
    date_order: Literal["dmy", "mdy"] | None
    decimal_comma: bool
    decimal_point: bool
    column: Mapping[str, str] | None
    skip_bad_rows: bool
    chain: int | None
    threads: int | None
    seed: int | None
    quiet: bool


class Selecting(Reading, total=False):
    accounts: Addresses | None


class Scanning(Selecting, total=False):
    model: Model | Path | None
    all: bool
    known: Addresses | None
    allow: Addresses | None
    tokens: Path | Sequence[Path] | None


class Embedding(Reading, total=False):
    set: Names | None
    walks: int | None
    walk_length: int | None
    dimensions: int | None


class Featuring(Embedding, Selecting, total=False):
    pass


class Labelling(Embedding, total=False):
    phishing: Addresses | None
    benign: Addresses | None
    scaling: Literal["log-min-max", "min-max"] | None


class Graphing(Labelling, total=False):
    unscaled: bool


class Training(Labelling, total=False):
    method: Names | None
    unlabelled: Literal["ignore", "benign"] | None
    epochs: int | None
    heads: int | None
    directed: bool


class Evaluating(Training, total=False):
    protocol: Literal["temporal", "holdout", "balanced"] | None
    match: Names | None
    threshold: float | None
    prevalence: int | None
    test_on: Data | None
    test_labels: Labels | None
