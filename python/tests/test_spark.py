"""Real Spark, with two executor processes."""

import contextlib
import os
import signal
import sys
import threading
from pathlib import Path

import gillnet
import gillnet.spark
import polars as pl
import pytest
from conftest import wait_for
from pyspark.errors import PythonException
from pyspark.sql import SparkSession
from pyspark.sql import functions as sql


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    import pyspark

    folder = tmp_path_factory.mktemp("spark")
    # Executors log under SPARK_HOME, so it is a scratch folder that links to the real one.
    for name in ("bin", "jars", "python"):
        (folder / name).symlink_to(Path(pyspark.__file__).parent / name)
    (folder / "RELEASE").touch()
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {
            "SPARK_HOME": folder,
            "PYSPARK_PYTHON": sys.executable,
            "SPARK_LOCAL_IP": "127.0.0.1",
        }.items():
            patch.setenv(name, str(value))
        settings = {
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.driver.host": "127.0.0.1",
            "spark.local.dir": str(folder),
            "spark.sql.session.timeZone": "Asia/Tokyo",
            "spark.shuffle.io.retryWait": "1s",
            "spark.worker.timeout": "600",
            "spark.network.timeout": "600s",
            "spark.scheduler.minRegisteredResourcesRatio": "1",
            "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
            # The driver refuses a result of this size, so nothing large can pass through it unseen.
            "spark.driver.maxResultSize": "1m",
            # For jobs this short, the optimising compiler costs more than it saves.
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
            "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        }
        session = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate()
        yield session
        session.stop()


def fetched(frame, folder):
    frame.write.mode("overwrite").parquet(str(folder / "result"))
    return pl.read_parquet(folder / "result" / "*.parquet").sort("address")


def in_etl_layout(spark, chain):
    """The names and types of BigQuery's table of transactions, with every tenth one failed."""
    rows = spark.read.csv(str(chain / "transactions.csv"), header=True)
    return rows.select(
        "hash",
        sql.lit(None).cast("long").alias("nonce"),
        sql.col("from").alias("from_address"),
        sql.col("to").alias("to_address"),
        sql.col("value").cast("decimal(38,9)"),
        sql.lit("0x" + "ab" * 100).alias("input"),
        (sql.col("block").cast("long") % 10 > 0).cast("long").alias("receipt_status"),
        sql.timestamp_seconds(sql.col("timestamp").cast("long")).alias("block_timestamp"),
        sql.col("block").cast("long").alias("block_number"),
    )


def test_features_of_bigquerys_layout_equal_one_machines(spark, chain, transfers, tmp_path):
    (accounts := tmp_path / "accounts.txt").write_text("\n".join(transfers["to"].head(3_000)))
    options = {"set": ["behaviour", "implicit", "history"], "accounts": accounts}
    expected = gillnet.features(transfers.filter(pl.col("block").cast(int) % 10 > 0), **options).sort("address")
    result = gillnet.spark.features(in_etl_layout(spark, chain).repartition(3), **options)
    accounts.unlink()
    assert fetched(result, tmp_path).equals(expected)


def test_mistakes_show_before_any_work_and_bad_rows_are_named(spark, chain):
    rows = in_etl_layout(spark, chain)
    with pytest.raises(gillnet.Error, match="no column for to"):
        gillnet.spark.scan(rows.drop("to_address"))
    with pytest.raises(gillnet.Error, match="context reads the whole graph"):
        gillnet.spark.features(rows, set="context")
    with pytest.raises(TypeError, match="takes Spark frames"):
        gillnet.spark.scan(str(chain / "transactions.csv"))
    with pytest.raises(TypeError, match="only gillnet.spark takes"):
        gillnet.scan(rows)
    with pytest.raises(PythonException, match='column "to_address": "0x12" is not an address'):
        gillnet.spark.features(rows.withColumn("to_address", sql.lit("0x12")), shards=2).count()


def executors(process):
    """The executors among a process's descendants."""
    found = []
    with contextlib.suppress(OSError):
        if b"CoarseGrainedExecutorBackend" in Path(f"/proc/{process}/cmdline").read_bytes():
            return [int(process)]
        for children in Path(f"/proc/{process}/task").glob("*/children"):
            with contextlib.suppress(OSError):
                found += [each for child in children.read_text().split() for each in executors(child)]
    return found


def test_verdicts_on_txlist_equal_one_machines_though_an_executor_dies(spark, shared, tmp_path):
    path = shared / "data" / "txlist" / "transactions.parquet"
    expected = gillnet.scan(path, returns="polars").sort("address")
    assert {"phishing", "victim"} <= set(expected["category"])
    result = gillnet.spark.scan(spark.read.parquet(str(path)), shards=6)
    tracker, before = spark.sparkContext.statusTracker(), executors(os.getpid())
    assert len(before) == 2

    def is_in_the_first_round():
        stages = filter(None, map(tracker.getStageInfo, tracker.getActiveStageIds()))
        return any(stage.numTasks == 6 and stage.numCompletedTasks > 0 for stage in stages)

    # By then it holds half of the first shuffle and runs a task, all of which must be done again.
    def kill():
        wait_for(is_in_the_first_round, seconds=900)
        os.kill(before[0], signal.SIGKILL)

    killer = threading.Thread(target=kill, daemon=True)
    killer.start()
    verdicts = fetched(result, tmp_path)
    assert not killer.is_alive() and before[0] not in executors(os.getpid())
    assert verdicts.equals(expected)
