"""A small chain whose every answer is known: a phisher that launders through two hops, a poisoning and a drain."""

import csv
import hashlib
import io
from dataclasses import dataclass

START, START_BLOCK, HOUR = 1_623_024_000, 12_584_000, 3_600


def address(name: str) -> str:
    return "0x" + hashlib.sha256(name.encode()).hexdigest()[:40]


PHISHER, MULE, SECOND_MULE, EXCHANGE, OLD_PAYEE = map(address, ["phisher", "mule", "second", "exchange", "old"])
VICTIM, LAUNDERER, DRAINER, LOOT = map(address, ["victim", "launderer", "drainer", "loot"])
# One of the examples in EIP-55, and an address with its first 4 and last 6 digits.
FRIEND = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed"
LOOKALIKE = "0x5aae" + "123456789abcdef0123456789abcde" + "1beaed"

USDT = ("0xdAC17F958D2ee523a2206206994597C13D831ec7", "USDT")
SCRIPT = (address("script"), "<script>window.ran=1</script>")
IMAGE = (address("image"), '"><img src=x onerror="window.ran=1">')
DISGUISED = (address("disguised"), "US\u200bD\u0422")
REVERSED = (address("reversed"), "\u202eTDSU")


@dataclass
class Pay:
    sender: str
    recipient: str
    amount: float
    hours: float
    token: tuple[str, str] | None = None
    signer: str = ""
    kind: str = "token"

    @property
    def time(self) -> int:
        return START + round(self.hours * HOUR)

    @property
    def block(self) -> int:
        return START_BLOCK + (self.time - START) // 13

    @property
    def units(self) -> int:
        return round(self.amount * 1e6) * (1 if self.token else 10**12)

    @property
    def hash(self) -> str:
        return "0x" + hashlib.sha256(repr(self).encode()).hexdigest()


def phishing(phisher: str = PHISHER, mule: str = MULE) -> list[Pay]:
    """30 strangers pay 43.5 ETH in all, which is passed on in two sweeps."""
    amounts = [0.5, 1.0, 2.0, 0.7, 5.0, 0.5, 1.2, 3.0, 0.1, 0.5] * 3
    paid = [Pay(address(f"{phisher}{at}"), phisher, eth, at * at / 19 + at / 9) for at, eth in enumerate(amounts)]
    return paid + [Pay(phisher, mule, sum(amounts[a:b]) - 0.001, paid[b - 1].hours + 4) for a, b in [(0, 15), (15, 30)]]


def laundering() -> list[Pay]:
    """The mule's largest payment is older than the phisher's money, and its other payees get little."""
    change = [Pay(MULE, address(f"change{at}"), 0.1 * (at + 1), 61 + at) for at in range(4)]
    onward = [Pay(MULE, SECOND_MULE, 42, 60), Pay(SECOND_MULE, EXCHANGE, 41, 70)]
    return [Pay(MULE, OLD_PAYEE, 500, -100), *onward, *change, Pay(EXCHANGE, OLD_PAYEE, 900, 80)]


def poisoning() -> list[Pay]:
    return [
        Pay(VICTIM, FRIEND, 2_500, 10, USDT),
        Pay(VICTIM, LOOKALIKE, 0, 10.1, USDT),
        Pay(VICTIM, LOOKALIKE, 2_500, 10.2, DISGUISED),
        Pay(VICTIM, LOOKALIKE, 48_000, 30, USDT),
        Pay(LOOKALIKE, LAUNDERER, 48_000, 31, USDT),
        Pay(LOOKALIKE, address("gas"), 0.01, 32),
    ]


def draining() -> list[Pay]:
    """Three owners approve a spender, which sends their USDT to another account."""
    owners = [(address(f"owner{at}"), 1_000 * (at + 1), 40 + at) for at in range(3)]
    approvals = [Pay(owner, DRAINER, 1e9, hour, USDT, owner, "erc20-approval") for owner, _, hour in owners]
    takings = [Pay(owner, LOOT, amount, hour + 0.1, USDT, DRAINER) for owner, amount, hour in owners]
    return [*approvals, *takings, Pay(LOOT, EXCHANGE, 6_000, 50, USDT, LOOT)]


def airdrops() -> list[Pay]:
    tokens = [SCRIPT, IMAGE, REVERSED]
    return [Pay(address(f"airdrop{at}"), LOOKALIKE, 7, 33 + at, token) for at, token in enumerate(tokens)]


def everything() -> list[Pay]:
    others = [pay for at in range(60) for pay in phishing(address(f"phisher{at}"), address(f"mule{at}"))]
    return phishing() + laundering() + poisoning() + draining() + airdrops() + others


def as_csv(payments: list[Pay]) -> str:
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(
        [
            "hash",
            "block",
            "timestamp",
            "from",
            "to",
            "value",
            "kind",
            "token_address",
            "symbol",
            "decimals",
            "tx_sender",
        ]
    )
    for pay in sorted(payments, key=lambda pay: pay.time):
        asset = [pay.kind, *pay.token, 6, pay.signer] if pay.token else ["transaction", "", "", "", ""]
        table.writerow([pay.hash, pay.block, pay.time, pay.sender, pay.recipient, pay.units, *asset])
    return text.getvalue()
