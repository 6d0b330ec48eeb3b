#!/usr/bin/env python3
"""Times R-NTN beside the Python stack, one after the other, on a data set laid out like xblock.

usage: rntn.py GILLNET PEER_SCRIPT DATASET_DIR [--walks 50] [--short]

It needs the peer's requirements and ensmallen. The peer's times leave out starting Python; Gillnet's are of the whole
process, except for the embedding and the centralities. With --short, only the stages that take seconds are timed.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

import polars as pl
from measure import fastest, run, show

WALK_LENGTH = 40
REPEATS = 5
# Its speed a token does not depend on the number of walks.
ENSMALLEN_WALKS = 2


def ensmallen_seconds(links: pl.DataFrame) -> float:
    from ensmallen import Graph, models

    with tempfile.NamedTemporaryFile(suffix=".tsv") as file:
        links.write_csv(file.name, separator="\t")
        graph = Graph.from_csv(
            edge_path=file.name, directed=False, sources_column="From", destinations_column="To", verbose=False
        )
    model = models.SkipGram(
        embedding_size=256,
        window_size=10,
        number_of_negative_samples=5,
        walk_length=WALK_LENGTH,
        iterations=ENSMALLEN_WALKS,
        epochs=1,
        verbose=False,
    )
    start = time.perf_counter()
    model.fit_transform(graph)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("gillnet", "peer", "dataset"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--walks", type=int, default=50)
    parser.add_argument("--short", action="store_true")
    args = parser.parse_args()
    transactions = args.dataset / "transactions.csv.zst"
    peer = [sys.executable, args.peer, args.dataset]
    evaluate = [args.gillnet, "evaluate", transactions, "--labels", args.dataset / "labels.csv", "--quiet"]
    evaluate += ["--method", "rntn", "--protocol", "balanced", "--format", "json"]

    stages = [json.loads(run([*peer, "--skip-embedding"]).output)["seconds"] for _ in range(3)]
    ours = fastest([args.gillnet, "features", transactions, "--set", "behaviour", "--quiet"], REPEATS)
    show("reading and behaviour features", min(stage["read"] + stage["behaviour"] for stage in stages), ours)
    runs = [json.loads(run([*evaluate, "--set", "structure"]).output) for _ in range(REPEATS)]
    ours = min(result["results"][0]["seconds"]["centralities"] for result in runs)
    show(
        "betweenness, closeness, PageRank", min(s["betweenness"] + s["closeness"] + s["pagerank"] for s in stages), ours
    )
    if args.short:
        return

    walks = ["--walks", str(args.walks)]
    our_run, their_run = run([*evaluate, *walks]), run([*peer, *walks])
    result, theirs = json.loads(our_run.output)["results"][0], json.loads(their_run.output)
    show("whole pipeline", theirs["total_seconds"], our_run.seconds)
    show("peak memory", their_run.megabytes, our_run.megabytes, "MB")

    rows = pl.read_csv(transactions, infer_schema=False).filter(
        pl.col("isError") == "0", pl.col("From") != pl.col("To")
    )
    links = (
        rows.filter(pl.col("To").str.starts_with("0x"), pl.col("From").str.starts_with("0x"))
        .select("From", "To")
        .unique()
    )
    tokens = pl.concat([links["From"], links["To"]]).n_unique() * args.walks * WALK_LENGTH
    embedding = result["seconds"]["embedding"]
    show("walks and skip-gram, gensim", theirs["seconds"]["walks"] + theirs["seconds"]["skipgram"], embedding)
    show(
        "walks and skip-gram, ensmallen (scaled up)", ensmallen_seconds(links) * args.walks / ENSMALLEN_WALKS, embedding
    )
    print(f"{tokens / 1e6:.0f}M tokens; gillnet takes {tokens / embedding / 1e6:.1f}M a second")
    print(f"F1: peer {theirs['quality']['all']['f1']:.4f}, gillnet {result['f1']:.4f}")
    print(f"AUC of the peer's embedding alone: {theirs['quality']['embedding']['auc']:.4f}")


if __name__ == "__main__":
    main()
