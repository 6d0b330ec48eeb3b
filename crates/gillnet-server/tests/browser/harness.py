"""The real binary and a real browser. GILLNET names the binary, and GILLNET_CHROMIUM a browser that is not on PATH."""

import json
import os
import shutil
import subprocess
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).parents[4]
GILLNET = os.environ.get("GILLNET", ROOT / "target/debug/gillnet")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def environment(**variables: str) -> dict[str, str]:
    """Without the user's keys, nodes and proxies, so that nothing beyond loopback is called."""
    return {"PATH": os.environ["PATH"], **variables}


def run(*arguments: object, folder: Path) -> str:
    command = [str(argument) for argument in (GILLNET, *arguments)]
    return subprocess.run(command, cwd=folder, env=environment(), check=True, stdout=subprocess.PIPE, text=True).stdout


class Server:
    def __init__(self, *arguments: object, folder: Path, port: int = 0, **variables: str) -> None:
        command = [str(argument) for argument in (GILLNET, "serve", "--listen", f"127.0.0.1:{port}", *arguments)]
        self.process = subprocess.Popen(
            command, cwd=folder, env=environment(**variables), stderr=subprocess.PIPE, text=True
        )
        said = []
        for line in self.process.stderr or []:
            if line.startswith("listening on "):
                self.url = line.split()[-1]
                self.port = int(self.url.rpartition(":")[2])
                return
            said.append(line)
        raise RuntimeError("the server did not start:\n" + "".join(said))

    def get(self, path: str) -> Any:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(self.url + path) as response:
            return json.load(response)

    def stop(self) -> None:
        if self.process.returncode is None:
            self.process.terminate()
            self.process.communicate()


@contextmanager
def chromium() -> Iterator[Browser]:
    path = os.environ.get("GILLNET_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        raise RuntimeError("install chromium, or set GILLNET_CHROMIUM")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=QUIET) as browser:
        yield browser
