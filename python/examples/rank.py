"""From files of transfers to a ranked table and a plot.

usage: rank.py INPUT… [--output FOLDER]

For a trial input: gillnet simulate --accounts 20000 --transfers 200000 -o chain
"""

import argparse
from pathlib import Path

import gillnet
from matplotlib.figure import Figure

COLOURS = {"low": "0.75", "medium": "tab:orange", "high": "tab:red"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", type=Path)
    parser.add_argument("--output", type=Path, default=Path("ranking"))
    args = parser.parse_args()

    verdicts = gillnet.scan(args.inputs, all=True)
    features = gillnet.features(args.inputs, set="behaviour")
    ranked = verdicts[verdicts.risk != "unknown"].merge(features, on="address", how="left")

    args.output.mkdir(parents=True, exist_ok=True)
    ranked.to_csv(args.output / "ranked.csv", index=False)
    print(ranked[["address", "score", "risk", "degree_in", "value_in"]].head(10).to_string(index=False))

    figure = Figure(figsize=(7, 5), layout="constrained")
    axes = figure.subplots()
    for risk, colour in COLOURS.items():
        tier = ranked[ranked.risk == risk]
        axes.scatter(tier.value_in, tier.score, s=9, c=colour, label=f"{risk} ({len(tier):,})")
    axes.set(xscale="log", xlabel="ETH received", ylabel="score", title="Accounts with enough history to judge")
    axes.legend(title="risk")
    figure.savefig(args.output / "scores.png", dpi=150)


if __name__ == "__main__":
    main()
