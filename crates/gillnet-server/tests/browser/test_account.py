"""Finding an account and reading its case."""

import json
import re

import pytest
import story
from playwright.sync_api import expect
from services import Explorer
from views import any_case, check_drainer, check_hostile_symbols, check_layout, check_lookalike, stop


def search(page, text):
    page.keyboard.press("/")
    page.keyboard.insert_text(text)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_an_account_shows_the_verdict_that_the_api_gives(page, server):
    verdict = server.get(f"/v1/accounts/{story.PHISHER}")
    page.goto(f"{server.url}/accounts/{story.PHISHER}")
    expect(page.locator(".headline .risk")).to_have_text("high risk")
    assert [text.lower() for text in page.locator(".reasons li").all_inner_texts()] == [
        reason.lower() for reason in verdict["reasons"]
    ]
    expect(page.locator(".facts")).to_contain_text(f"{verdict['false_positive_rate']['rate']:.1%}")
    expect(page.locator(".unchecked")).to_contain_text(verdict["not_checked"][0])
    expect(page.locator(".losses p")).to_contain_text("30 accounts paid it 43.5 ETH")

    times, received, sent, balance, _ = json.loads(page.locator("time-line").get_attribute("data-points"))
    assert (len(times), sum(received), sum(sent), balance[-1]) == pytest.approx((32, 43.5, 43.498, 0.002))
    page.locator("time-line .u-over").hover()
    expect(page.locator("time-line .u-legend")).to_contain_text(re.compile(r"2021-06-0\d \d\d:\d\d UTC"))


def test_a_late_airdrop_does_not_squeeze_the_timeline(page, serve, tmp_path):
    late = story.Pay(story.VICTIM, story.PHISHER, 1, 20_000, story.SCRIPT)
    (tmp_path / "late.csv").write_text(story.as_csv([*story.phishing(), late]))
    page.goto(f"{serve('late.csv').url}/accounts/{story.PHISHER}")
    hours = "line => (line.plot.scales.x.max - line.plot.scales.x.min) / 3600"
    expect(page.get_by_text("show it all")).to_be_visible()
    assert 50 < page.locator("time-line").evaluate(hours) < 60
    page.get_by_text("show it all").click()
    expect(page.get_by_text("show it all")).to_be_hidden()
    assert page.locator("time-line").evaluate(hours) > 20_000


def test_a_lookalike_is_marked_and_a_token_named_script_stays_text(page, server):
    page.goto(f"{server.url}/accounts/{story.LOOKALIKE}")
    check_lookalike(page.locator(".account"))
    check_hostile_symbols(page.locator(".account"))
    # 48,000 USDT outweighs 0.01 ETH.
    page.keyboard.press("f")
    expect(stop(page, story.LAUNDERER)).to_contain_text("The trail ends")


def test_a_drainer_shows_what_it_took_though_nothing_was_paid_to_it(page, server):
    page.goto(f"{server.url}/accounts/{story.DRAINER}?onward=true")
    check_drainer(page.locator(".account"))


def test_money_is_followed_hop_by_hop_and_the_link_keeps_the_trail(page, server):
    page.goto(f"{server.url}/accounts/{story.PHISHER}")
    page.locator("#note").fill("a draft")
    stop(page, story.MULE).get_by_text("Follow").click()
    expect(page.locator(f'.leg[data-to="{story.SECOND_MULE}" i]')).to_contain_text("42 ETH")
    page.get_by_role("link", name="2 more payees").click()
    expect(stop(page, story.address("change0"))).to_be_visible()
    stop(page, story.SECOND_MULE).get_by_text("Follow").click()
    expect(stop(page, story.EXCHANGE)).to_contain_text("Cash-out")
    expect(page.locator("#note")).to_have_value("a draft")
    # The mule paid it before the phisher's money came.
    expect(stop(page, story.OLD_PAYEE)).to_have_count(0)

    shared = page.context.new_page()
    shared.goto(page.url)
    check_layout(shared.locator(".account"))
    assert shared.locator(".stop").all_inner_texts() == page.locator(".stop").all_inner_texts()
    shared.get_by_text("One hop back").click()
    expect(stop(shared, story.EXCHANGE)).to_have_count(0)


def test_the_explorer_fills_in_each_hop_while_the_page_shows_that_it_waits(page, serve):
    explorer = Explorer(story.phishing() + story.laundering())
    server = serve("--allow", "allow.txt", "--explorer", explorer.url, "--rate", 100, ETHERSCAN_API_KEY="key")
    page.goto(f"{server.url}/accounts/{story.PHISHER}")
    expect(page.locator(".headline .risk")).to_have_text("high risk")
    explorer.open.clear()
    page.keyboard.press("f")
    expect(page.locator("body")).to_have_attribute("aria-busy", "true")
    explorer.open.set()
    expect(stop(page, story.EXCHANGE)).to_contain_text("Cash-out")
    expect(page.locator("#onward")).to_have_count(0)
    explorer.stop()


def test_search_takes_an_address_as_people_paste_it(page, server):
    page.goto(server.url)
    lower = story.FRIEND.lower()
    for text in [f" {lower} ", lower[2:], lower.upper(), f"https://explorer.example/address/{story.FRIEND}#tokentxns"]:
        search(page, text)
        expect(page.locator(".headline h2")).to_have_text(story.FRIEND)
    search(page, story.address("nobody"))
    expect(page.locator(".headline .risk")).to_have_text("unknown risk")
    expect(page.locator(".facts")).to_contain_text("not an all-clear")
    for text, cause in [
        ("0x5aAe…BeAed", "40 hex digits"),
        ("0x" + "ab" * 32, "hash"),
        (f"{lower} {story.MULE}", "several"),
    ]:
        search(page, text)
        expect(page.locator("#problem")).to_contain_text(cause)


def test_a_bad_link_says_what_is_wrong(page, server):
    bad = {"/nowhere": 404, "/accounts/0x12": 400, "/?risk=<b>": 400, "/scans/gone": 404}
    for link, status in (bad | {f"/accounts/{story.MULE}?follow=x": 400}).items():
        assert page.goto(server.url + link).status == status
        expect(page.locator("#problem")).not_to_be_empty()
        assert page.locator("main b").count() == 0


def test_nothing_is_cut_off_or_shortened_on_a_phone(page, server):
    page.set_viewport_size({"width": 360, "height": 740})
    for link in ["/scans", "/", f"/accounts/{story.PHISHER}?onward=true", f"/accounts/{story.LOOKALIKE}"]:
        page.goto(server.url + link)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, link
        assert {len(text) for text in page.locator("code").all_text_contents() if text.startswith("0x")} <= {42, 66}
    check_lookalike(page.locator(".account"))
    assert page.locator(".lookalike").evaluate("box => box.scrollWidth <= box.clientWidth")
    expect(page.locator(".headline h2")).to_have_text(any_case(story.LOOKALIKE))


def test_the_theme_follows_the_system_until_it_is_chosen(page, server):
    def is_dark():
        return page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128")

    page.goto(server.url)
    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.locator("#theme").click()
    page.reload()
    assert not is_dark()
