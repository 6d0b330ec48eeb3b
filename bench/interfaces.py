#!/usr/bin/env python3
"""Times a scan of each input through the command line, Python and HTTP. It needs the package installed.

usage: interfaces.py GILLNET INPUT...

The requests are the first about the account with the most transfers, so no cache helps.
"""

import argparse
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import gillnet
from measure import ask, run, serving

LINKS = {
    "verdict": "/v1/accounts/{}",
    "transfers": "/v1/accounts/{}/transfers",
    "neighbours": "/v1/accounts/{}/neighbours",
    "page": "/accounts/{}?onward=true",
}


@contextmanager
def timed(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"  {name:16}{time.perf_counter() - start:9.3f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gillnet", type=Path)
    parser.add_argument("inputs", type=Path, nargs="+")
    args = parser.parse_args()
    for path in args.inputs:
        print(path)
        busiest = gillnet.features(path, quiet=True).nlargest(1, "degree").address.iloc[0]
        with timed("command"):
            run([args.gillnet, "scan", path, "--quiet", "--format", "parquet"], keep_output=False)
        with timed("Python"):
            gillnet.scan(path, quiet=True)
        with ExitStack() as stack:
            with timed("serve is ready"):
                server = stack.enter_context(serving(args.gillnet, path))
            for name, link in LINKS.items():
                with timed(name):
                    ask(server, link.format(busiest))


if __name__ == "__main__":
    main()
