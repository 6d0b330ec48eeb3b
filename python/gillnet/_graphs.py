"""Graphs from NetworkX, and for PyTorch Geometric."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from . import _native
from ._call import Call
from ._frames import column, from_arrow, kind_for
from ._options import Data, Frame, FrameKind, Graphing, Labels

if TYPE_CHECKING:
    import networkx
    import torch_geometric.data
    from typing_extensions import Unpack


def from_networkx(
    graph: networkx.DiGraph,
    *,
    amount: str = "amount",
    time: str = "timestamp",
    label: str = "isp",
    unit: str = "ether",
    returns: FrameKind | None = None,
) -> tuple[Frame, Frame]:
    """Turn a directed graph of addresses into transfers and labels. The defaults fit XBlock's MultiDiGraph.

    Args:
        graph: Each link is one transfer, and parallel links stay apart.
        amount: The links' attribute that holds the amount.
        time: The links' attribute that holds the time.
        label: The nodes' attribute that is 1 for phishing and 0 for benign. A node without it gets no label.
        unit: Of the amounts: wei, gwei or ether.
        returns: The kind of frames to give, if not pandas.
    """
    import pyarrow as pa

    kind = kind_for(None, returns)
    if not graph.is_directed():
        raise _native.Error("the graph is undirected, so it does not say who paid whom")
    if unit not in ("wei", "gwei", "ether"):
        raise _native.Error(f'"{unit}" is not wei, gwei or ether')
    for payer, payee, link in islice(graph.edges(data=True), 1):
        for option, name in (("amount", amount), ("time", time)):
            if name not in link:
                cause = f"the link from {payer} to {payee} has no attribute {name!r}, only {list(link)}"
                raise _native.Error(f"{cause}\n  hint: name the right one with {option}=")
    payers, payees, amounts, times = [], [], [], []
    for payer, payee, link in graph.edges(data=True):
        payers.append(payer)
        payees.append(payee)
        amounts.append(link.get(amount))
        times.append(link.get(time))
    labels = {node: value for node, value in graph.nodes(data=label) if value is not None}
    transfers = {"from": payers, "to": payees, f"value_{unit}": amounts, "timestamp": times}
    first, second = (
        from_arrow(pa.table({name: column(cells) for name, cells in columns.items()}), kind)
        for columns in (transfers, {"address": list(labels), "label": list(labels.values())})
    )
    return first, second


def graph(
    data: Data, labels: Labels | None = None, *, returns: FrameKind | None = None, **options: Unpack[Graphing]
) -> tuple[Frame, Frame]:
    """Give the graph of successful ETH transfers as two frames, for any graph library.

    Args:
        data: Transfers, as for `gillnet.scan`.
        labels: As for `gillnet.train`, but optional.
        returns: The kind of frames to give, if not that of `data`.
        **options: `set` as for `gillnet.features`. Features are brought to 0..1 as for Gillnet's own networks (see
            `scaling`), with 0 for a missing value, unless `unscaled` is true.

    Returns:
        The nodes: address, the features, and label (1, 0 or missing). Then the links, one a transfer, oldest first:
        source and target (positions among the nodes), amount (ETH) and time (Unix seconds).
    """
    kind = kind_for(data, returns)
    nodes, links = _native.graph(Call.of(data, {"labels": labels, **options}))
    return from_arrow(nodes, kind), from_arrow(links, kind)


def to_pyg(data: Data, labels: Labels | None = None, **options: Unpack[Graphing]) -> torch_geometric.data.Data:
    """Give `graph` as PyTorch Geometric's ``Data``.

    It has `x`, `edge_index`, `edge_attr` (the amount in ETH), `time` (of each link), `y` (1 for phishing, 0 for benign,
    -1 for no label), `labelled_mask`, `address` and `feature_names`. No label reaches `x` or `edge_attr`.
    """
    import torch
    from torch_geometric.data import Data

    nodes, links = graph(data, labels, returns="pandas", **options)
    columns = nodes.drop(columns=["address", "label"])
    y = torch.tensor(nodes["label"].fillna(-1).to_numpy("int64"))
    return Data(
        x=torch.tensor(columns.to_numpy("float32")).contiguous(),
        edge_index=torch.tensor(links[["source", "target"]].to_numpy("int64").T).contiguous(),
        edge_attr=torch.tensor(links[["amount"]].to_numpy("float32")),
        time=torch.tensor(links["time"].to_numpy("int64")),
        y=y,
        labelled_mask=y >= 0,
        address=nodes["address"].tolist(),
        feature_names=list(columns.columns),
    )
