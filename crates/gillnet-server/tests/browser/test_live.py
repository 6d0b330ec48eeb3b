"""A followed chain."""

import story
from playwright.sync_api import expect
from services import Node
from views import any_case


def test_alerts_arrive_without_moving_the_queue_and_are_retracted(page, serve, tmp_path):
    (tmp_path / "known.txt").write_text(story.PHISHER)
    node = Node()
    server = serve("--rpc", node.url, "--poll", "100ms", "--known", "known.txt")
    page.goto(f"{server.url}/alerts")
    expect(page.get_by_text("No alerts yet")).to_be_visible()
    page.goto(server.url)
    expect(page.locator("#state")).to_contain_text("block 12,584,000, following")
    before = page.locator(".rows [data-address]").count()

    node.mine(story.Pay(story.VICTIM, story.PHISHER, 3, 0))
    expect(page.locator("#new-alerts li")).to_contain_text(any_case(story.PHISHER))
    expect(page.locator("#new-count")).to_have_text("1")
    assert page.locator(".rows [data-address]").count() == before
    page.keyboard.press("r")
    expect(page.locator("#new-alerts li")).to_have_count(0)
    expect(page.locator(".rows")).to_contain_text(any_case(story.PHISHER))

    node.mine(replacing=1)
    node.mine()
    expect(page.locator("#new-alerts li")).to_contain_text("retracted")
    page.get_by_role("link", name="Alerts").click()
    expect(page.locator(".rows li")).to_contain_text(["retracted", "known phishers"])
    node.stop()
    expect(page.locator("#state .dot.high")).to_be_visible()
