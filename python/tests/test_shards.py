"""A job cut by account equals the same job on one machine. The shuffle here is a sort, so no Java is needed."""

import json
import random
from pathlib import Path

import gillnet
import polars as pl
import pyarrow as pa
import pytest
from gillnet import spark
from gillnet._call import Call

OWN_SETS = ["behaviour", "explicit", "implicit", "history"]
NOT_DISTRIBUTED = "the rules that compare several accounts' histories (they do not distribute)"
START, ETH = 1_700_000_000, 10**18


def sharded(tables, is_scan=True, shards=5, pieces=4, hub_rows=None, **options):
    tables = tables if isinstance(tables, list) else [tables]
    plan = spark._Plan(Call.of("<data>", {**options, "quiet": True}), is_scan, is_scan, len(tables), shards, hub_rows)
    batches = []
    for number, table in enumerate(tables):
        for piece in table.iter_slices(table.height // pieces + 1):
            batches += spark._scatter(plan, number, table.columns, range(table.width), piece.to_arrow().to_batches())
    for round_ in range(plan.job().rounds()):
        letters = pl.from_arrow(pa.Table.from_batches(batches)).sample(fraction=1, shuffle=True, seed=0)
        delivered = letters.sort("shard", maintain_order=True).to_arrow().to_batches()
        batches = list(spark._relay(plan, round_, delivered))
    return pl.from_arrow(pa.Table.from_batches(batches)).sort("address")


def verdicts(tables, **options):
    """Whole verdicts by address, from the shards and from one machine."""
    cutting = {name: options.pop(name) for name in ("shards", "pieces", "hub_rows") if name in options}
    ours = [json.loads(text) for text in sharded(tables, **cutting, **options)["details"]]
    theirs = gillnet.scan(tables, returns="json", quiet=True, **options)["verdicts"]
    assert len({verdict["address"] for verdict in ours}) == len(ours)
    return ({verdict["address"]: verdict for verdict in each} for each in (ours, theirs))


def assert_same(ours, theirs):
    assert ours.keys() == theirs.keys()
    for address, verdict in ours.items():
        assert verdict == theirs[address]


def address(seed):
    return f"0x{random.Random(seed).getrandbits(160):040x}"


def table(rows):
    rows = [(payer, payee, str(wei), time) for payer, payee, wei, time in rows]
    return pl.DataFrame(rows, ["from", "to", "value_wei", "timestamp"], orient="row")


@pytest.fixture(scope="module")
def messy(transfers):
    """In no order, with copies, twins without a hash, failures, and nonces of which some are missing."""
    rows = transfers.with_columns(
        nonce=pl.int_range(pl.len()).over("from"),
        failed=pl.int_range(pl.len()) % 41 == 0,
        gas_used=pl.when(pl.int_range(pl.len()) == 5000).then(21_000),
    ).filter(pl.int_range(pl.len()) % 97 != 3)
    twins = rows.tail(60).with_columns(hash=None, nonce=None)
    return pl.concat([rows, rows.gather_every(9), twins, twins], how="vertical_relaxed").sample(
        fraction=1, shuffle=True, seed=1
    )


def test_verdicts_are_equal_under_every_option(messy):
    some = messy["to"].unique().sort().to_list()
    for options in [
        {},
        {"all": True, "shards": 300},
        {"accounts": [*some[::3], address(0)], "known": some[:40], "allow": some[30:90]},
        {"known": some[::50], "since": "2022-10-20", "as_of": "2022-12-01", "all": True},
        {"chain": 56, "all": True, "shards": 1, "pieces": 1},
    ]:
        ours, theirs = verdicts(messy, **options)
        assert_same(ours, theirs)
        assert "chain" in options or {"phishing", "victim"} <= {verdict["category"] for verdict in ours.values()}


def test_a_brief_span_is_that_of_the_whole_input(transfers):
    brief = transfers.with_columns(timestamp=START + pl.int_range(pl.len())).drop("block")
    longer = pl.concat([brief, table([(address(1), address(2), ETH, START + 200_000)])], how="diagonal_relaxed")
    longer = longer.with_columns(value=pl.coalesce("value", "value_wei")).drop("value_wei")
    for rows, judged in [(brief, False), (longer, True)]:
        ours, theirs = verdicts(rows, all=True)
        assert_same(ours, theirs)
        assert any(verdict["risk"] != "unknown" for verdict in ours.values()) == judged


def test_one_accounts_export_shows_only_glimpses_of_the_rest(transfers):
    owner = transfers["from"].mode().min()
    ours, theirs = verdicts(transfers.filter((pl.col("from") == owner) | (pl.col("to") == owner)))
    assert_same(ours, theirs)
    assert len(ours) > 1 and [each for each, verdict in ours.items() if verdict["coverage"] != "glimpse"] == [owner]


def test_a_finding_reaches_a_subject_in_another_shard(transfers):
    rows, lookalikes = [], []
    for case in range(12):
        victim, real = address(100 + case), address(200 + case)
        lookalikes.append(real[:6] + address(300 + case)[6:-5] + real[-5:])
        rows += [(victim, real, 2 * ETH, START), (victim, lookalikes[-1], 3 * ETH, START + 9_000)]
        rows += [(lookalikes[-1], victim, 2 * 10**13, START + 60)] * 2
        rows += [(address(400), lookalikes[-1], ETH, START - 50 * step) for step in range(1, 4)]
    background = transfers.select("from", "to", value_wei="value", timestamp=pl.col("timestamp").cast(int))
    ours, theirs = verdicts(pl.concat([background, table(rows)]), shards=7)
    assert_same(ours, theirs)
    assert [ours[each]["category"] for each in lookalikes] == ["poisoning"] * 12


def test_features_are_equal(messy):
    for options in [{}, {"accounts": messy["to"].head(50), "as_of": "2022-12-01"}]:
        assert sharded(messy, False, set=OWN_SETS, **options).equals(gillnet.features(messy, set=OWN_SETS, **options))


@pytest.fixture(scope="module")
def hubs():
    """An exchange that had its scale only early on, and a busy account that ends in calls that move nothing."""
    exchange, busy, dice = address(1), address(2), random.Random(0)
    rows = [(address(1_000 + at), exchange, ETH + at, START + at) for at in range(1_000)]
    rows += [(exchange, address(3_000 + at), ETH - at, START + 2_000 + at) for at in range(1_000)]
    for at in range(60_000):
        hub, other = dice.choice([exchange, busy]), address(dice.choice([1, 2, *range(10, 400)]))
        wei = 0 if hub == busy and at > 30_000 else dice.randrange(ETH)
        rows.append((*dice.sample([hub, other], 2), wei, START + 10_000 + at // 3 * 12))
    rows = table(rows).with_row_index("index").with_columns(block=pl.col("timestamp") // 12 - 123_100_000)
    rows = rows.with_columns(nonce=pl.int_range(pl.len()).over("from"))
    return pl.concat([rows, rows.gather_every(11)]).sample(fraction=1, shuffle=True, seed=2), [exchange, busy]


@pytest.mark.parametrize("shards", [1, 4])
def test_a_hub_that_is_never_held_whole_has_the_same_features_and_risk(hubs, shards):
    rows, named = hubs
    cutting = {"shards": shards, "hub_rows": 8_000}
    assert sharded(rows, False, set=OWN_SETS, **cutting).equals(gillnet.features(rows, set=OWN_SETS))
    ours, theirs = verdicts(rows, all=True, **cutting)
    assert ours[named[0]]["category"] == "service"
    for hub in named:
        thinned, whole = ours.pop(hub), theirs.pop(hub)
        assert "its history is too long" in thinned["not_checked"][-1] and whole["score"] is not None
        assert all(thinned[field] == whole[field] for field in ("score", "risk", "coverage"))
    assert_same(ours, theirs)


def test_tables_merge_and_lend_senders_as_files_do(shared):
    folder = shared / "formats" / "ethereum-etl"
    tables = [
        pl.read_ndjson(
            folder / f"stream-{name}-17173049-50.jsonl", schema_overrides={"value": pl.String}, infer_schema_length=None
        )
        for name in ("transactions", "token_transfers")
    ]
    tables.append(tables[0].head(100))
    ours, theirs = verdicts(tables, all=True)
    assert {verdict["not_checked"].pop() for verdict in ours.values()} == {NOT_DISTRIBUTED}
    assert_same(ours, theirs)
    assert sharded(tables, False, set=OWN_SETS).equals(gillnet.features(tables, set=OWN_SETS))


def test_what_cannot_be_cut_is_refused(transfers):
    bare = transfers.drop("hash", "block")
    in_ether = bare.head(6_001).with_columns(value=pl.lit("1.5"))
    elsewhere = transfers.tail(5_999).with_columns(block=pl.lit("5"))
    recorded = transfers.with_columns(from_coverage=pl.lit("whole"), to_coverage=pl.lit("glimpse"))
    v1 = Path(__file__).parents[2] / "crates/gillnet/tests/models"
    for rows, options, message in [
        (pl.concat([in_ether, bare.tail(5_999)]), {"pieces": 2}, "some of the amounts look like"),
        (pl.concat([transfers.head(6_001), elsewhere]), {"pieces": 2}, "from mainnet and some are not"),
        (recorded, {}, "records whose histories"),
        (transfers.drop("timestamp"), {}, "it has no times"),
        (transfers.select("block", "timestamp"), {}, "no transfers of its own"),
        (transfers, {"since": "2030-01-01"}, "no transfer lies between"),
        (transfers, {"is_scan": False, "set": "structure"}, "structure reads the whole graph"),
        (transfers, {"model": v1 / "v1-rntn.model"}, "rntn reads the whole graph"),
    ]:
        with pytest.raises(gillnet.Error, match=message):
            sharded(rows, **options)
