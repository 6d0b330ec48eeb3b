"""Long calls leave other threads free, and end on Ctrl-C."""

import os
import signal
import subprocess
import sys
import threading
import time

import gillnet
import pytest
from conftest import COMMAND, wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it watches threads through /proc")

#: Each would take hours.
ENDLESS = {
    "embedding": lambda rows, labels: gillnet.features(rows, set="embedding", walks=10_000, walk_length=1_000),
    "network": lambda rows, labels: gillnet.train(rows, labels, method="gcn", epochs=100_000_000),
    "evaluation": lambda rows, labels: gillnet.evaluate(
        rows, labels, method="gat", epochs=100_000_000, protocol="holdout"
    ),
}


def threads(process="self"):
    return set(os.listdir(f"/proc/{process}/task"))


@pytest.mark.parametrize("work", ENDLESS)
def test_ctrl_c_ends_the_work(work, chain):
    gillnet.features(chain / "transactions.csv")
    before, start = threads(), time.process_time()

    # This thread gets as far as the signal only if the call has released the GIL.
    def interrupt():
        wait_for(lambda: time.process_time() > start + 0.7)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        ENDLESS[work](chain / "transactions.csv", chain / "labels.csv")
    wait_for(lambda: threads() <= before)
    assert len(gillnet.features(chain / "transactions.csv")) == 1500


def test_ctrl_c_ends_the_command(chain, tmp_path):
    flags = ["--labels", chain / "labels.csv", "--method", "gcn", "--epochs", "100000000", "-o", tmp_path / "x.model"]
    with subprocess.Popen([*COMMAND, "train", chain / "transactions.csv", *flags]) as process:
        try:
            wait_for(lambda: len(threads(process.pid)) > 1)
            process.send_signal(signal.SIGINT)
            assert process.wait(120) == -signal.SIGINT
        finally:
            process.kill()
    assert not list(tmp_path.iterdir())
