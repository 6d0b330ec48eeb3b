"""Checks on the views that the page and the report share."""

import itertools
import re

import story
from playwright.sync_api import Locator, expect


def any_case(address: str) -> re.Pattern[str]:
    return re.compile(address, re.IGNORECASE)


def stop(scope: Locator, address: str) -> Locator:
    return scope.locator(f'.stop[data-stop="{address}" i]')


def check_layout(account: Locator) -> None:
    """The flow is drawn, with no box or label over another."""
    account.locator("money-flow").scroll_into_view_if_needed()
    expect(account.locator("money-flow svg path").first).to_be_attached()
    boxes = account.locator(".stop, .leg").evaluate_all("all => all.map(box => box.getBoundingClientRect().toJSON())")
    assert len(boxes) >= 3 and all(box["width"] > 0 for box in boxes)
    for a, b in itertools.combinations(boxes, 2):
        assert a["right"] <= b["left"] or b["right"] <= a["left"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]


def check_lookalike(account: Locator) -> None:
    fake, real = account.locator(".lookalike code").all()
    assert (fake.inner_text().lower(), real.inner_text()) == (story.LOOKALIKE, story.FRIEND)
    differing = [(a, b) for a, b in zip(story.LOOKALIKE, story.FRIEND.lower(), strict=True) if a != b]
    marked = ["".join(line.locator("mark").all_inner_texts()).lower() for line in (fake, real)]
    assert list(zip(*marked, strict=True)) == differing
    above, below = fake.bounding_box(), real.bounding_box()
    assert above and below and above["x"] == below["x"] and above["y"] < below["y"]

    # The counterfeit's 2,500 is evidence, and no part of the loss.
    expect(account.locator(".losses p")).to_have_text("1 account lost 48,000 USDT to it.")
    expect(account.locator(".evidence")).to_contain_text("2,500 “US\\u{200b}D\u0422” planted")
    expect(account.locator(".evidence .symbol mark").first).to_have_text("\u0422")


def check_hostile_symbols(account: Locator) -> None:
    account.locator("money-flow").scroll_into_view_if_needed()
    for symbol in [story.SCRIPT[1], story.IMAGE[1], "\\u{202e}TDSU"]:
        expect(account.locator(".symbol").get_by_text(symbol)).to_be_visible()
    assert account.locator("script, img").count() == 0
    assert account.page.evaluate("window.ran") is None
    assert not re.search("[\u200b\u202e]", account.page.content())


def check_drainer(account: Locator) -> None:
    expect(account.locator(".losses p")).to_have_text("At least 3 accounts lost 6,000 USDT to it.")
    expect(account.locator(".evidence").get_by_text("an allowance")).to_have_count(3)
    check_layout(account)
    expect(account.locator(f'.leg[data-to="{story.LOOT}" i]')).to_contain_text("6,000 USDT")
    expect(stop(account, story.EXCHANGE)).to_contain_text("Cash-out")
