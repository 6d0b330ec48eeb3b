"""What the benchmarks share: running a command for its time and memory, and printing ratios."""

import http.client
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str


def run(command: Sequence[str | Path], keep_output: bool = True) -> Run:
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output if keep_output else subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            raise SystemExit(f"failed: {' '.join(map(str, command))}")
        output.seek(0)
        return Run(seconds, usage.ru_maxrss * 1024 / 1e6, output.read())


def fastest(command: Sequence[str | Path], repeats: int) -> float:
    return min(run(command, keep_output=False).seconds for _ in range(repeats))


@contextmanager
def serving(gillnet: Path, data: Path) -> Iterator[http.client.HTTPConnection]:
    command: list[str | Path] = [gillnet.resolve(), "serve", "--quiet", data.resolve(), "--listen", "127.0.0.1:0"]
    # With no environment, no key or node of the user's is used.
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, env={}, stderr=subprocess.PIPE, text=True) as server,
    ):
        try:
            assert server.stderr
            yield http.client.HTTPConnection(server.stderr.readline().strip().rpartition("//")[2])
        finally:
            server.terminate()


def ask(server: http.client.HTTPConnection, link: str, method: str = "GET", body: str | None = None) -> bytes:
    server.request(method, link, body)
    response = server.getresponse()
    if response.status != 200:
        raise SystemExit(f"{method} {link}: {response.status}")
    return response.read()


def show(name: str, theirs: float, ours: float, unit: str = "s") -> None:
    print(f"{name:48} peer {theirs:9.3f} {unit:2}  gillnet {ours:8.3f} {unit:2}  {theirs / ours:5.1f}x", flush=True)
