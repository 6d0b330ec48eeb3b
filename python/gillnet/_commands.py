"""The command line's main commands, as functions."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Literal

from . import _native
from ._call import Call
from ._frames import from_arrow, kind_for
from ._model import Model
from ._options import Data, Evaluating, Featuring, Frame, FrameKind, Labels, Scanning, Training

if TYPE_CHECKING:
    from typing_extensions import Unpack


def scan(data: Data, *, returns: FrameKind | Literal["json"] | None = None, **options: Unpack[Scanning]) -> Frame:
    """Judge the accounts in exports or dumps, with reasons and evidence.

    Args:
        data: Transfers, as a file, a folder or a frame, or a list of these.
        returns: The kind of frame to give, if not that of `data`. With "json", the dict of ``scan --format json``,
            which has each verdict's findings and evidence in full.
        **options: The flags of ``gillnet scan``. The usual ones are `model` (a `Model` or its file), `accounts` (judge
            only these), `all` (list every account), `known`, `allow`, `since` and `as_of`.

    Returns:
        A row an account, from the gravest down: address, score, risk, category, reasons, and more. Without `all` or
        `accounts`, only flagged accounts, victims and an export's owner are listed. A risk of "unknown" is not an
        all-clear.

    Raises:
        Error: With the command's message, for bad input or options.
    """
    if returns == "json":
        return json.loads(_native.scan_json(Call.of(data, options)))
    kind = kind_for(data, returns)
    return from_arrow(_native.scan(Call.of(data, options)), kind)


def features(data: Data, *, returns: FrameKind | None = None, **options: Unpack[Featuring]) -> Frame:
    """Compute feature columns, unscaled, for each account with a successful ETH transfer.

    Args:
        data: Transfers, as for `scan`.
        returns: The kind of frame to give, if not that of `data`.
        **options: The flags of ``gillnet features``. `set` is one or more of behaviour (the default), structure,
            embedding, explicit, implicit, history and context. `accounts` keeps only those accounts' rows.

    Returns:
        A row an account, in order of address. An undefined value is missing.
    """
    kind = kind_for(data, returns)
    return from_arrow(_native.features(Call.of(data, options)), kind)


def describe_features(data: Data, *, returns: FrameKind | None = None, **options: Unpack[Featuring]) -> Frame:
    """Give the name, unit and description of each column that `features` gives for the same arguments."""
    kind = kind_for(data, returns)
    return from_arrow(_native.describe_features(Call.of(data, options)), kind)


def train(data: Data, labels: Labels | None = None, **options: Unpack[Training]) -> Model:
    """Train a model on your own labels, with risk tiers from its out-of-fold scores.

    Args:
        data: Transfers, as for `scan`.
        labels: A file or frame of address and label, a mapping, or a pandas Series indexed by address. Labels are
            phishing and benign, 1 and 0, or True and False. The lists `phishing` and `benign` can stand in for it.
        **options: The flags of ``gillnet train``, such as `method` (history by default) and `seed`.
    """
    return Model(_native.train(Call.of(data, {"labels": labels, **options})))


def evaluate(
    data: Data,
    labels: Labels | None = None,
    *,
    returns: FrameKind | Literal["json"] | None = None,
    **options: Unpack[Evaluating],
) -> Frame:
    """Measure methods on the same splits, and audit the data for shortcuts.

    Args:
        data: Transfers, as for `scan`.
        labels: As for `train`.
        returns: The kind of frame to give, if not that of `data`. With "json", the dict of ``evaluate --format json``,
            which adds intervals, curves and the shortcuts.
        **options: The flags of ``gillnet evaluate``, such as `method` (one or several), `protocol` (temporal by
            default), `match`, `test_on` and `test_labels`.

    Returns:
        A row a method: precision, recall and F1 of the phishing class, AUC, and more.
    """
    kind = None if returns == "json" else kind_for(data, returns)
    table, whole = _native.evaluate(Call.of(data, {"labels": labels, **options}))
    return json.loads(whole) if kind is None else from_arrow(table, kind)
