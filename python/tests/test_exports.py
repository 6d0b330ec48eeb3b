"""XGBoost, NetworkX and PyTorch Geometric, each checked with the library itself."""

import gillnet
import networkx as nx
import numpy as np
import polars as pl
import pytest
import xgboost

SMALL = {"walks": 2, "walk_length": 10, "dimensions": 16}


@pytest.mark.parametrize("method", ["built-in", "history", "context", "rntn"])
def test_xgboost_predicts_the_scores(method, chain, transfers, tmp_path):
    if method == "built-in":
        model = gillnet.Model.built_in()
    else:
        model = gillnet.train(transfers, chain / "labels.csv", method=method, **SMALL)
    model.to_xgboost().save_model(tmp_path / "trees.json")
    booster, inputs = xgboost.Booster(model_file=tmp_path / "trees.json"), model.inputs(transfers, returns="pandas")
    rows = xgboost.DMatrix(inputs.drop(columns="address"))
    verdicts = gillnet.scan(transfers, model=model, all=True, returns="pandas").set_index("address")
    assert set(inputs.address) == set(verdicts.score.dropna().index)
    scores = verdicts.score[inputs.address].to_numpy()
    assert scores.max() > 0.5 > scores.min()
    np.testing.assert_allclose(booster.predict(rows), scores, atol=2e-6)
    few = rows.slice(range(5))
    margins = booster.predict(few, output_margin=True)
    np.testing.assert_allclose(booster.predict(few, pred_contribs=True).sum(axis=1), margins, atol=1e-3)


def test_a_network_has_no_trees(chain, transfers):
    with pytest.raises(gillnet.Error, match="method gcn has no boosted trees"):
        gillnet.train(transfers, chain / "labels.csv", method="gcn", epochs=1).to_xgboost()


def test_a_graph_like_xblocks_reads_as_its_table(chain, transfers):
    graph = nx.MultiDiGraph()
    graph.add_nodes_from(
        (node, {"isp": int(word == "phishing")}) for node, word in pl.read_csv(chain / "labels.csv").rows()
    )
    # Two transfers that differ in nothing are still two.
    rows = pl.concat([transfers, transfers.head(1)]).select("from", "to", "value", "timestamp")
    for payer, payee, wei, time in rows.rows():
        graph.add_edge(payer, payee, amount=int(wei) / 1e18, timestamp=float(time))
    links, labels = gillnet.from_networkx(graph)
    ours, theirs = gillnet.features(links).set_index("address"), gillnet.features(rows, returns="pandas")
    assert ours.degree_out.to_dict() == dict(graph.out_degree)
    np.testing.assert_allclose(ours, theirs.set_index("address"), rtol=1e-12)
    options = {"method": "rntn", "set": "behaviour", "protocol": "temporal", "returns": "json"}
    ours, theirs = gillnet.evaluate(links, labels, **options), gillnet.evaluate(rows, chain / "labels.csv", **options)
    assert (ours["phishing"], ours["benign"]) == (theirs["phishing"], theirs["benign"])


def test_a_graph_that_cannot_be_read_says_why():
    a, b = "0x" + "a1" * 20, "0x" + "b1" * 20
    with pytest.raises(gillnet.Error, match="undirected"):
        gillnet.from_networkx(nx.Graph([(a, b)]))
    graph = nx.DiGraph([(a, b, {"wei": 10**20, "timestamp": 1_700_000_000})])
    with pytest.raises(gillnet.Error, match=r"no attribute 'amount', only \['wei', 'timestamp'\]"):
        gillnet.from_networkx(graph)
    links, _ = gillnet.from_networkx(graph, amount="wei", unit="wei")
    assert gillnet.features(links).value.tolist() == [100, 100]


def test_the_graphs_links_are_the_transfers(transfers):
    nodes, links = gillnet.graph(transfers, unscaled=True)
    assert nodes.drop("label").equals(gillnet.features(transfers))
    ours = zip(nodes["address"][links["source"]], nodes["address"][links["target"]], links["time"], strict=True)
    assert sorted(ours) == sorted(transfers.select("from", "to", pl.col("timestamp").cast(int)).rows())
    logged = np.log1p(nodes["degree"].to_numpy())
    expected = (logged - logged.min()) / np.ptp(logged)
    np.testing.assert_allclose(gillnet.graph(transfers)[0]["degree"], expected, atol=1e-6)


def test_pytorch_geometric_trains_on_the_export(chain, transfers):
    torch, pyg = pytest.importorskip("torch"), pytest.importorskip("torch_geometric")
    labels = pl.read_csv(chain / "labels.csv").head(1000)
    data = gillnet.to_pyg(transfers, labels, set="implicit")
    assert data.validate() and data.x.shape == (len(data.address), 16) and data.num_edges == transfers.height
    assert dict(labels.rows()) == {
        address: ["benign", "phishing"][y] for address, y in zip(data.address, data.y, strict=True) if y >= 0
    }
    sent = gillnet.features(transfers)["degree_out"].to_list()
    assert pyg.utils.degree(data.edge_index[0], data.num_nodes).tolist() == sent
    torch.manual_seed(0)
    network, losses = pyg.nn.GCN(16, 16, 2, 2), []
    optimiser = torch.optim.Adam(network.parameters(), 0.01)
    for _ in range(20):
        optimiser.zero_grad()
        logits = network(data.x, data.edge_index)[data.labelled_mask]
        losses.append(torch.nn.functional.cross_entropy(logits, data.y[data.labelled_mask]))
        losses[-1].backward()
        optimiser.step()
    assert losses[-1] < losses[0] / 2
