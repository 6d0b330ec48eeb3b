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
            # Tall enough that the flow is drawn; the picture ends with it.
            page = browser.new_page(viewport={"width": 1200, "height": 2000})
            page.goto(f"{server.url}/accounts/{address}")
            flow = page.wait_for_selector("money-flow:has(.placed)")
            height = flow.evaluate("flow => flow.getBoundingClientRect().bottom + 16")
            page.screenshot(path=ROOT / "docs/page.png", clip={"x": 0, "y": 0, "width": 1200, "height": height})
        finally:
            server.stop()


if __name__ == "__main__":
    main()
