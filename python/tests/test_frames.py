"""Frames as people have them give the result of the same file."""

from decimal import Decimal

import gillnet
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

SETS = ["behaviour", "implicit"]
WEI, SECONDS = pl.col("value"), pl.col("timestamp").cast(pl.Int64)


def with_pandas(change):
    return lambda rows: change(rows.to_pandas().astype({"timestamp": "int64"}))


def in_zone(rows, zone):
    return pd.to_datetime(rows.timestamp, unit="s", utc=True).dt.tz_convert(zone)


def mixed(rows):
    return pd.Series([cell if at % 2 else int(cell) for at, cell in enumerate(rows.value)], dtype=object)


FORMS = {
    "pandas text": lambda rows: rows.to_pandas(),
    "pandas objects": lambda rows: rows.to_pandas().astype(object),
    "pandas big integers": with_pandas(lambda rows: rows.assign(value=[int(cell) for cell in rows.value])),
    "pandas text and integers": with_pandas(lambda rows: rows.assign(value=mixed(rows))),
    "pandas decimals": with_pandas(lambda rows: rows.assign(value=[Decimal(cell) for cell in rows.value])),
    "pandas categories": with_pandas(lambda rows: rows.assign(value=rows.value.map(int)).astype("category")),
    "pandas zoned times": with_pandas(lambda rows: rows.assign(timestamp=in_zone(rows, "Asia/Tokyo"))),
    "pandas time index": with_pandas(lambda rows: rows.assign(timestamp=in_zone(rows, "UTC")).set_index("timestamp")),
    "pandas shuffled": with_pandas(lambda rows: rows.sample(frac=1, random_state=0)),
    "pandas nullable": with_pandas(lambda rows: rows.assign(nonce=pd.NA).convert_dtypes()),
    "pandas on arrow": with_pandas(lambda rows: rows.convert_dtypes(dtype_backend="pyarrow")),
    "pandas bytes": with_pandas(lambda rows: rows.assign(to=[bytes.fromhex(cell[2:]) for cell in rows.to])),
    "pandas clutter": with_pandas(
        lambda rows: rows.assign(notes=[{"a": object()}] * len(rows), z=1j).rename(columns={"z": 7})
    ),
    "polars lazy": lambda rows: rows.lazy(),
    "polars 128 bits": lambda rows: rows.with_columns(WEI.cast(pl.Int128)),
    "polars decimals": lambda rows: rows.with_columns(WEI.cast(pl.Decimal(38, 9))),
    "polars objects": lambda rows: rows.with_columns(pl.Series("value", map(int, rows["value"]), pl.Object)),
    "polars categories": lambda rows: rows.with_columns(pl.col("from", "to").cast(pl.Categorical)),
    "polars zoned times": lambda rows: rows.with_columns(pl.from_epoch(SECONDS).dt.convert_time_zone("Europe/Oslo")),
    "polars date and time": lambda rows: rows.with_columns(
        date=pl.from_epoch(SECONDS).dt.date(), time=pl.from_epoch(SECONDS).dt.time()
    ).drop("timestamp"),
    "polars clutter": lambda rows: rows.with_columns(a=pl.struct(pl.lit(1, pl.Int128).alias("b")), c=pl.lit(None)),
    "pyarrow table": lambda rows: pa.Table.from_batches(rows.to_arrow().to_batches(max_chunksize=700)),
    "pyarrow batch": lambda rows: rows.to_arrow().combine_chunks().to_batches()[0],
    "pyarrow reader": lambda rows: rows.to_arrow().to_reader(),
    "pyarrow 256 bits": lambda rows: (
        rows.drop("value")
        .to_arrow()
        .append_column("value", pa.array(map(Decimal, rows["value"]), pa.decimal256(76, 38)))
    ),
    "pyarrow slices": lambda rows: [rows.to_arrow().slice(0, 7001), rows.to_arrow().slice(5003)],
}


@pytest.fixture(scope="module")
def expected(chain):
    return gillnet.features(chain / "transactions.csv", set=SETS, returns="pyarrow")


@pytest.mark.parametrize("form", FORMS)
def test_a_frame_reads_as_its_file_and_gives_its_own_kind(form, transfers, expected):
    result = gillnet.features(FORMS[form](transfers), set=SETS)
    kind = {"pandas": pd.DataFrame, "polars": pl.DataFrame, "pyarrow": pa.Table}[form.split()[0]]
    assert type(result) is kind
    assert pa.table(result).cast(expected.schema).equals(expected)


def test_paths_give_pandas_and_mix_with_frames(chain, transfers, expected):
    assert type(gillnet.features(str(chain / "transactions.csv"))) is pd.DataFrame
    mixture = gillnet.features([chain / "transactions.csv", transfers.head(500)], set=SETS)
    assert mixture.equals(pl.from_arrow(expected))


def test_a_result_without_rows_has_its_columns(transfers):
    nobody = gillnet.features(transfers, accounts="0x" + "12" * 20)
    assert nobody.height == 0 and nobody.schema == gillnet.features(transfers).schema


def test_a_list_takes_any_form(transfers, tmp_path):
    addresses = transfers["from"].unique().sort().head(5).to_list()
    (path := tmp_path / "list.txt").write_text("\n".join(addresses))
    frame = pl.DataFrame({"address": addresses})
    raw = [bytes.fromhex(address[2:]) for address in addresses]
    columns = [frame["address"], pd.Series(addresses), pd.Index(addresses), pa.array(addresses)]
    columns += [pd.Series(addresses, index=index) for index in (transfers["to"].head(5), transfers["hash"].head(5))]
    others = [set(addresses), iter(addresses), pd.Series(addresses).to_numpy(), raw]
    for form in [path, str(path), [path], [str(path)], frame, frame.lazy(), frame.to_pandas(), *columns, *others]:
        assert gillnet.features(transfers, accounts=form)["address"].to_list() == addresses
    assert gillnet.scan(transfers, known=[], allow=set()).equals(gillnet.scan(transfers))


def test_labels_take_any_form(chain, transfers):
    table = pd.read_csv(chain / "labels.csv")
    words = table.set_index("address").label
    flags = words == "phishing"
    expected = pl.from_pandas(flags.astype(int).sort_index().reset_index())
    forms = [chain / "labels.csv", table, table.set_index("address"), pl.from_pandas(table), words, words.to_dict()]
    for labels in [*forms, flags, flags.to_dict(), flags.astype(int).to_dict(), flags.astype(float)]:
        assert gillnet.graph(transfers, labels)[0].select("address", "label").equals(expected)
    nodes, _ = gillnet.graph(transfers, phishing=flags.index[flags], benign=flags.index[~flags])
    assert nodes.select("address", "label").equals(expected)
