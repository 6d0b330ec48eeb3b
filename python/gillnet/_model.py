"""Models, their files, and their trees in XGBoost."""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING, Any

from . import _native
from ._call import Call
from ._frames import from_arrow, kind_for
from ._options import Data, Frame, FrameKind, Path, Selecting

if TYPE_CHECKING:
    import xgboost
    from typing_extensions import Unpack


class Model:
    """A fitted method with its risk tiers, from `gillnet.train`, `Model.load` or `Model.built_in`. It can be pickled."""

    def __init__(self, native: _native.Model) -> None:
        self._native = native

    @classmethod
    def built_in(cls) -> Model:
        """The model that `gillnet.scan` uses unless it is given another."""
        return cls(_native.Model.built_in())

    @classmethod
    def load(cls, path: Path) -> Model:
        """Read a file from `save` or ``gillnet train``."""
        return cls(_native.Model.load(os.path.expanduser(path)))

    def save(self, path: Path) -> None:
        """Write the file that ``gillnet train`` would, whole or not at all."""
        self._native.save(os.path.expanduser(path))

    @property
    def card(self) -> dict[str, Any]:
        """Its version, its method, and its tiers with their measured false-positive rates and recall."""
        card: dict[str, Any] = json.loads(self._native.card())
        return card

    def to_xgboost(self) -> xgboost.Booster:
        """Give the trees of a `history`, `context` or `rntn` model. On `inputs`, they predict this model's scores."""
        import xgboost

        return xgboost.Booster(model_file=bytearray(self._native.xgboost_json()))

    def inputs(self, data: Data, *, returns: FrameKind | None = None, **options: Unpack[Selecting]) -> Frame:
        """Give an address and the columns that the trees read, for each account that they can score.

        Unlike `gillnet.features`, the columns are scaled as the model scales them and hold its own embedding.
        """
        kind = kind_for(data, returns)
        return from_arrow(_native.tree_inputs(Call.of(data, {**options, "model": self})), kind)

    def __repr__(self) -> str:
        return f"<gillnet.Model {self.card['version']}>"
