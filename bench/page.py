"""How long the analyst's screens take on a simulated chain: bench/page.py GILLNET [--accounts N]"""

import argparse
import http.client
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from measure import ask, serving

REPEATS = 20


def measure(server: http.client.HTTPConnection) -> None:
    def show(name: str, links: list[str], method: str = "GET", body: str | None = None) -> None:
        times = []
        for link in links:
            start = time.perf_counter()
            ask(server, link, method, body)
            times.append(1000 * (time.perf_counter() - start))
        print(f"{name:36} median {statistics.median(times):6.1f} ms, longest {max(times):6.1f} ms")

    queue = json.loads(ask(server, f"/v1/queue?basis=model&limit={REPEATS}"))
    print(json.loads(ask(server, "/v1/status"))["files"], queue["counts"])
    accounts = [account["address"] for account in queue["accounts"]]
    # No link is asked for twice, so no cache helps.
    for name, query, total in [
        ("queue", "", queue["total"]),
        ("victims", "category=victim&", queue["counts"]["victims"]),
    ]:
        show(f"a page of the {name}", [f"/?{query}offset={total * step // REPEATS}" for step in range(REPEATS)])
    show("an account, followed to the end", [f"/accounts/{address}?onward=true" for address in accounts])
    show("a decision", [f"/v1/decisions/{address}" for address in accounts], "PUT", '{"decision": "confirmed"}')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gillnet", type=Path)
    parser.add_argument("--accounts", type=int, default=1_000_000)
    args = parser.parse_args()
    gillnet, size = args.gillnet.resolve(), f"--accounts {args.accounts} --transfers {5 * args.accounts}"
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([gillnet, *f"simulate --quiet {size} -o .".split()], cwd=folder, check=True)
        with serving(gillnet, Path(folder) / "transactions.csv") as server:
            measure(server)


if __name__ == "__main__":
    main()
