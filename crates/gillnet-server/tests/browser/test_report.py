"""The report that `scan` writes, opened as a file."""

import pytest
import story
from harness import run
from playwright.sync_api import expect
from views import check_drainer, check_hostile_symbols, check_layout, check_lookalike, stop


@pytest.fixture
def report(page, serve, tmp_path):
    run("scan", "chain.csv", "--allow", "allow.txt", "-o", "report.html", folder=tmp_path)
    page.goto((tmp_path / "report.html").as_uri())

    def go_to(address):
        page.locator(f'table a[href="#{address}" i]').first.click()
        return page.locator(".account:target")

    return go_to


def test_the_ranking_sorts_both_ways(page, report):
    table = page.locator("table.sortable").first
    for heading, column, key in [
        ("Address", 1, str.lower),
        ("Score", 3, lambda text: -1 if text == "-" else float(text)),
    ]:
        for descending in (True, False):
            table.get_by_role("button", name=heading).click()
            values = [key(text) for text in table.locator(f"td:nth-child({column})").all_inner_texts()]
            assert len(set(values)) > 1 and values == sorted(values, reverse=descending)


def test_it_shows_the_rules_findings_and_keeps_symbols_text(report):
    check_drainer(report(story.DRAINER))
    check_lookalike(report(story.LOOKALIKE))
    check_hostile_symbols(report(story.LOOKALIKE))


def test_it_follows_the_money_to_a_service_and_no_further(page, report):
    account = report(story.PHISHER)
    check_layout(account)
    expect(stop(account, story.EXCHANGE)).to_contain_text("Cash-out")
    expect(stop(account, story.OLD_PAYEE)).to_have_count(0)
    expect(account.locator("time-line canvas")).to_be_visible()
    broken = "links => links.filter(link => !document.getElementById(link.hash.slice(1))).length"
    assert page.locator("a").evaluate_all(broken) == 0
