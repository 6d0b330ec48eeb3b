"""Spells a function's arguments as a command line, in which each frame goes by a name such as ``<labels>``."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, Any

from . import _frames, _native

if TYPE_CHECKING:
    import pyarrow as pa

TABLES = {"test_on"}
LISTS = {"accounts", "known", "allow", "phishing", "benign", "labels", "test_labels"}
#: An empty one of these says nothing, where an empty `accounts` or `labels` is a mistake.
MAY_BE_EMPTY = {"known", "allow", "phishing", "benign"}


@dataclass
class Call:
    arguments: list[str] = field(default_factory=list)
    held: dict[str, pa.Table | bytes] = field(default_factory=dict)
    model: _native.Model | None = None

    @classmethod
    def of(cls, data: object, options: Mapping[str, Any]) -> Call:
        call = cls()
        for name, value in options.items():
            flag = "--" + name.replace("_", "-")
            if name == "model" and isinstance(getattr(value, "_native", None), _native.Model):
                call.model = value._native
            elif value is True:
                call.arguments.append(flag)
            elif value is not None and value is not False:
                spell = call._tables if name in TABLES else call._lists if name in LISTS else _words
                call.arguments += [f"{flag}={word}" for word in spell(name, value)]
        call.arguments += ["--", *call._tables("data", data)]
        return call

    def _hold(self, name: str, table: pa.Table) -> str:
        same = sum(held.startswith(f"<{name}") for held in self.held)
        name = f"<{name} {same + 1}>" if same else f"<{name}>"
        self.held[name] = table
        return name

    def _tables(self, name: str, value: object) -> list[str]:
        if isinstance(value, str | os.PathLike):
            return [os.fsdecode(os.path.expanduser(value))]
        # It too has Arrow's interface, through which all of it would come to the driver.
        if type(value).__module__.startswith("pyspark."):
            raise TypeError(f"{name} is a Spark frame, which only gillnet.spark takes as its input")
        if _frames.is_frame(value):
            return [self._hold(name, _frames.to_arrow(value))]
        if not isinstance(value, Iterable) or isinstance(value, Mapping | bytes) or _frames.is_column(value):
            raise TypeError(f"{name} takes paths and pandas, polars or pyarrow frames, not {type(value).__name__}")
        paths = [path for item in value for path in self._tables(name, item)]
        if not paths:
            raise _native.Error(f"{name} names no file or frame")
        return paths

    def _lists(self, name: str, value: Any) -> list[str]:  # noqa: ANN401
        if _is_address(value):
            value = [value]
        if isinstance(value, str | os.PathLike) or _frames.is_frame(value) or not isinstance(value, Iterable):
            return self._tables(name, value)
        import pyarrow as pa

        if _is_keyed_by_address(value):
            columns = {"address": list(getattr(value, "index", ())), "label": list(value)}
        elif isinstance(value, Mapping):
            columns = {"address": list(value), "label": list(value.values())}
        else:
            items = value.to_pylist() if hasattr(value, "to_pylist") else list(value)
            if items and all(map(_is_file_or_frame, items)):
                return self._tables(name, items)
            columns = {"address": items}
        if not columns["address"] and name in MAY_BE_EMPTY:
            return []
        return [self._hold(name, pa.table({key: _frames.column(cells) for key, cells in columns.items()}))]


def _is_address(value: object) -> bool:
    """Whether it is meant as one. If it is malformed, the reader says how."""
    return isinstance(value, str) and value[:2].lower() == "0x" and value.isalnum() and not os.path.isfile(value)


def _is_keyed_by_address(value: Any) -> bool:  # noqa: ANN401
    """A column of addresses means its own cells, whatever its frame is indexed by."""
    is_series = _frames.is_a(value, "pandas", "Series") and len(value) > 0
    return is_series and _is_address(value.index[0]) and not any(map(_is_address, value))


def _is_file_or_frame(value: object) -> bool:
    named = isinstance(value, str) and not _is_address(value) and os.path.exists(os.path.expanduser(value))
    return named or isinstance(value, os.PathLike) or _frames.is_frame(value)


def _words(name: str, value: object) -> list[str]:
    if isinstance(value, date):
        return [value.isoformat()]
    if isinstance(value, os.PathLike) or (name == "model" and isinstance(value, str)):
        return [os.fsdecode(os.path.expanduser(value))]
    if isinstance(value, Mapping):
        return [f"{key}={item or ''}" for key, item in value.items()]
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [str(item) for item in value]
    return [str(value)]
