#!/usr/bin/env python3
"""Times gillnet.spark on a simulated chain in ethereum-etl's layout, beside the same features in applyInPandas.

usage: spark.py FOLDER --transfers N [--jobs JOB…] [--master URL]

The chain is written to FOLDER unless it is there. Each job's result is checked against one machine's on a few rows. It
then runs twice, reading Parquet and writing nothing, and the second run is timed, when the JVM is warm.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import gillnet
import gillnet.spark
import numpy as np
import pandas as pd
import polars as pl
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql

NAMES = ["degree_out", "degree_in", "degree", "value_in", "value_out", "value", "frequency", "gap_sd", "value_mean"]
SCHEMA = ", ".join(["address string", *(f"{name} double" for name in NAMES)])
WARM_ROWS, FILE_ROWS, BUCKET_ROWS = 2_000, 250_000, 250_000


def write_chain(folder: Path, transfers: int) -> None:
    size = ["--accounts", str(transfers // 5), "--transfers", str(transfers)]
    subprocess.run([sys.executable, "-m", "gillnet", "simulate", *size, "-o", folder], check=True)
    text = pl.read_csv(folder / "transactions.csv", schema_overrides={"value": pl.String})
    rows = text.select(
        "hash",
        nonce=pl.int_range(pl.len()).over("from"),
        block_number="block",
        from_address="from",
        to_address="to",
        value=pl.col("value").cast(pl.Decimal(38, 0)),
        block_timestamp="timestamp",
    )
    for name in ("parts", "warm"):
        (folder / name).mkdir()
    for number, part in enumerate(rows.iter_slices(FILE_ROWS)):
        part.write_parquet(folder / "parts" / f"{number}.parquet", compression="snappy")
    for number, part in enumerate(rows.head(WARM_ROWS).iter_slices(WARM_ROWS // 2)):
        part.write_parquet(folder / "warm" / f"{number}.parquet", compression="snappy")


def sides(rows: DataFrame) -> DataFrame:
    """A row for each end of each transfer, with only what the features need."""
    ends = sql.posexplode(sql.array("to_address", "from_address")).alias("sent", "address")
    return rows.select(
        ends, (sql.col("value").cast("double") / 1e18).alias("eth"), sql.col("block_timestamp").alias("t")
    )


def one_account(rows: pd.DataFrame) -> pd.DataFrame:
    sent, eth, times = rows.sent.to_numpy() == 1, rows.eth.to_numpy(), np.sort(rows.t.to_numpy())
    count, span = len(times), times[-1] - times[0]
    rhythm = [count / span if span else 0.0, np.diff(times).std() if count > 1 else 0.0]
    sums = [sent.sum(), (~sent).sum(), count, eth[~sent].sum(), eth[sent].sum(), eth.sum()]
    return pd.DataFrame([[rows.address.iloc[0], *sums, *rhythm, eth.mean()]], columns=["address", *NAMES])


def many_accounts(rows: pd.DataFrame) -> pd.DataFrame:
    codes, addresses = pd.factorize(rows.address)
    rows = rows.assign(code=codes, out=rows.eth * rows.sent).drop(columns="address").sort_values(["code", "t"])
    own = rows.assign(gap=rows.t.diff().where(rows.code.diff() == 0)).groupby("code")
    count, sent, value, out, span = own.size(), own.sent.sum(), own.eth.sum(), own.out.sum(), own.t.max() - own.t.min()
    rhythm = [(count / span).where(span > 0, 0.0), own.gap.std(ddof=0).fillna(0.0)]
    columns = [sent, count - sent, count, value - out, out, value, *rhythm, value / count]
    return pd.DataFrame(dict(zip(NAMES, columns, strict=True)), dtype=float).assign(address=addresses)


def by_bucket(rows: DataFrame) -> DataFrame:
    bucket = sql.pmod(sql.xxhash64("address"), sql.lit(max(8, rows.count() // BUCKET_ROWS)))
    return sides(rows).groupBy(bucket).applyInPandas(many_accounts, SCHEMA)


JOBS: dict[str, Callable[[DataFrame], DataFrame]] = {
    "features": lambda rows: gillnet.spark.features(rows),
    "pandas-by-bucket": by_bucket,
    "pandas-by-account": lambda rows: sides(rows).groupBy("address").applyInPandas(one_account, SCHEMA),
    "scan": lambda rows: gillnet.spark.scan(rows),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--transfers", type=int, required=True)
    parser.add_argument("--jobs", nargs="*", choices=JOBS, default=list(JOBS))
    parser.add_argument("--master", default="local[*]")
    args = parser.parse_args()
    folder = args.folder / str(args.transfers)
    if not folder.exists():
        write_chain(folder, args.transfers)
    if not args.jobs:
        return
    os.environ["PYSPARK_PYTHON"] = sys.executable
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    settings = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false", "spark.driver.memory": "4g"}
    spark = SparkSession.builder.master(args.master).config(map={**settings}).getOrCreate()
    cores = spark.sparkContext.defaultParallelism
    for name in args.jobs:
        job, alone = JOBS[name], gillnet.scan if name == "scan" else gillnet.features
        warm = job(spark.read.parquet(str(folder / "warm"))).toArrow().to_pandas()
        both = [rows.set_index("address").sort_index() for rows in (warm, alone(folder / "warm", quiet=True))]
        pd.testing.assert_frame_equal(*both, check_dtype=False)
        for _ in range(2):
            start = time.perf_counter()
            job(spark.read.parquet(str(folder / "parts"))).write.format("noop").mode("overwrite").save()
        seconds = time.perf_counter() - start
        print(
            f"{name:20}{seconds:8.1f} s {args.transfers / seconds / cores:10,.0f} transfers a second a core", flush=True
        )
    spark.stop()


if __name__ == "__main__":
    main()
