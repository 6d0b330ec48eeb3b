"""Each function gives what its command gives, and fails with its message."""

import json
import logging
import pickle
from datetime import UTC, date, datetime

import gillnet
import pandas as pd
import polars as pl
import pytest
from conftest import command


def written(tmp_path, *arguments):
    command(*arguments, "-o", tmp_path / "out.parquet")
    return pl.read_parquet(tmp_path / "out.parquet")


def test_scan_equals_the_command(chain, transfers, tmp_path):
    known = transfers["to"][100:103].to_list()
    (tmp_path / "known.txt").write_text("\n".join(known))
    flags = ["--known", tmp_path / "known.txt", "--since", "2022-10-01", "--all"]
    expected = written(tmp_path, "scan", chain / "transactions.csv", *flags)
    assert {"high", "low", "unknown"} <= set(expected["risk"])
    for since in ["2022-10-01", date(2022, 10, 1), datetime(2022, 10, 1, tzinfo=UTC), 1664582400]:
        assert gillnet.scan(transfers, known=known, since=since, all=True).equals(expected)
    whole = json.loads(command("scan", chain / "transactions.csv", "--format", "json").stdout)
    assert gillnet.scan(chain / "transactions.csv", returns="json") == whole


def test_features_equal_the_command(chain, transfers, tmp_path):
    expected = written(tmp_path, "features", chain / "transactions.csv", "--set", "behaviour,history,structure")
    assert gillnet.features(transfers, set=["behaviour", "history", "structure"]).equals(expected)
    described = gillnet.describe_features(transfers, set="behaviour,history,structure")
    assert described["name"].to_list() == expected.columns[1:]


def test_a_model_equals_the_commands_and_survives_files_and_pickles(chain, transfers, tmp_path):
    labels = chain / "labels.csv"
    command("train", chain / "transactions.csv", "--labels", labels, "--seed", 3, "-o", tmp_path / "theirs.model")
    model = gillnet.train(transfers, pd.read_csv(labels), seed=3)
    model.save(tmp_path / "ours.model")
    assert (tmp_path / "ours.model").read_bytes() == (tmp_path / "theirs.model").read_bytes()
    expected = written(tmp_path, "scan", chain / "transactions.csv", "--model", tmp_path / "theirs.model")
    assert set(expected["model"]) == {model.card["version"]} != {gillnet.Model.built_in().card["version"]}
    path = tmp_path / "ours.model"
    for same in [model, gillnet.Model.load(path), pickle.loads(pickle.dumps(model)), path, str(path)]:
        assert gillnet.scan(transfers, model=same).equals(expected)


def test_evaluate_equals_the_command(chain, transfers):
    flags = ["--method", "rntn", "--set", "behaviour", "--protocol", "holdout", "--format", "json"]
    theirs = json.loads(
        command("evaluate", chain / "transactions.csv", "--labels", chain / "labels.csv", *flags).stdout
    )
    options = {"method": "rntn", "set": "behaviour", "protocol": "holdout"}
    table = gillnet.evaluate(transfers, chain / "labels.csv", **options)
    for figure in ["precision", "recall", "f1", "auc"]:
        assert table[figure].to_list() == [theirs["results"][0][figure]]
    assert (
        gillnet.evaluate(transfers, chain / "labels.csv", returns="json", **options)["shortcuts"] == theirs["shortcuts"]
    )


def test_evaluate_tests_on_another_frame(chain, transfers):
    labels = pl.read_csv(chain / "labels.csv").sort("address")
    first, second = labels.gather_every(2), labels.gather_every(2, 1)
    options = {"method": "rntn", "set": "behaviour", "returns": "json"}
    result = gillnet.evaluate(transfers, first, test_on=transfers, test_labels=second, **options)
    assert result["protocol"] == "test-on"
    assert result["results"][0]["classes"]["phishing"]["support"] == (second["label"] == "phishing").sum()


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        (["--since", "yesterday"], {"since": "yesterday"}),
        (["--since", "2030-01-01"], {"since": "2030-01-01"}),
        (["--model", "missing.model"], {"model": "missing.model"}),
        (["--known", "missing.txt"], {"known": "missing.txt"}),
        (["--column", "from=payer"], {"column": {"from": "payer"}}),
        (["--threads", "0"], {"threads": 0}),
    ],
)
def test_an_error_has_the_commands_message(chain, flags, options):
    with pytest.raises(gillnet.Error) as caught:
        gillnet.scan(chain / "transactions.csv", **options)
    theirs = command("scan", chain / "transactions.csv", *flags, check=False)
    assert theirs.returncode == 2
    assert len(str(caught.value)) > 20 and theirs.stderr.split("error: ", 1)[1].startswith(str(caught.value))


def test_mistakes_in_a_call_are_named(chain, transfers, tmp_path):
    bad = transfers.with_columns(transfers["to"].scatter(6, "0x12"))
    for call, message in [
        (lambda: gillnet.scan(bad), '<data>, row 7, column "to": "0x12" is not an address'),
        (lambda: gillnet.scan([transfers, bad]), "<data 2>, row 7"),
        (lambda: gillnet.scan(transfers.clear()), "<data>: there are no transfers"),
        (lambda: gillnet.scan([]), "names no file or frame"),
        (lambda: gillnet.scan(transfers, acounts=["x"]), "--accounts"),
        (lambda: gillnet.scan(transfers, output="out.csv"), "unexpected argument '--output'"),
        (lambda: gillnet.scan(transfers, accounts=[]), "<accounts>: it lists no Ethereum address"),
        (lambda: gillnet.scan(transfers, accounts="0x12"), "it has 2 hex digits"),
        (lambda: gillnet.scan(transfers, returns="excel"), "pandas, polars, pyarrow"),
        (lambda: gillnet.scan("--all"), "--all: there is no such file"),
        (lambda: gillnet.train(transfers), "needs labels"),
        (lambda: gillnet.Model.load(chain / "labels.csv"), "not a Gillnet model"),
        (lambda: gillnet.Model.built_in().save(tmp_path), "this is a folder"),
    ]:
        with pytest.raises(gillnet.Error) as caught:
            call()
        assert message in str(caught.value)
    with pytest.raises(TypeError, match="not dict"):
        gillnet.scan({"from": []})


def test_notes_are_logged_unless_quiet(transfers, caplog):
    with caplog.at_level(logging.INFO, "gillnet"):
        gillnet.scan(transfers, chain=56, quiet=True)
        assert not caplog.records
        gillnet.scan(transfers, chain=56)
    assert "no account gets a score" in caplog.text


def test_every_option_in_the_stubs_is_a_flag():
    from gillnet import _options

    for function, options in [
        (gillnet.scan, _options.Scanning),
        (gillnet.features, _options.Featuring),
        (gillnet.train, _options.Training),
        (gillnet.evaluate, _options.Evaluating),
        (gillnet.graph, _options.Graphing),
    ]:
        for name in options.__annotations__:
            with pytest.raises(gillnet.Error) as caught:
                function("missing.csv", **{name: True})
            assert "unexpected argument" not in str(caught.value)
