"""Remakes docs/page.png from a simulated chain: .ci/parts/browser --screenshot"""

import tempfile
from pathlib import Path

from harness import ROOT, Server, chromium, run


def main() -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        run("simulate", "--accounts", 5_000, "--transfers", 50_000, "-o", ".", folder=Path(name))
        server = Server("transactions.csv", folder=Path(name))
        try:
            address = server.get("/v1/queue?basis=model")["accounts"][0]["address"]
            page = browser.new_page(viewport={"width": 1280, "height": 1200})
            page.goto(f"{server.url}/accounts/{address}")
            page.wait_for_selector("money-flow .placed")
            page.screenshot(path=ROOT / "docs/page.png")
        finally:
            server.stop()


if __name__ == "__main__":
    main()
