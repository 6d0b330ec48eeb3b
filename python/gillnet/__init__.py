"""Finds Ethereum phishing accounts from their transactions, says why, and says how sure it is.

Each function is the command of the same name, and its keyword arguments are that command's flags: ``--as-of`` is
``as_of=``. Wherever the command takes a file, the function also takes a frame.

>>> import gillnet
>>> verdicts = gillnet.scan("transactions.parquet", known=["0x…"])  # doctest: +SKIP

Notes on the input go to the logger ``gillnet``. For a cluster, see `gillnet.spark`.
"""

from ._commands import describe_features, evaluate, features, scan, train
from ._graphs import from_networkx, graph, to_pyg
from ._model import Model
from ._native import Error, __version__

__all__ = [
    "Error",
    "Model",
    "__version__",
    "describe_features",
    "evaluate",
    "features",
    "from_networkx",
    "graph",
    "scan",
    "to_pyg",
    "train",
]
