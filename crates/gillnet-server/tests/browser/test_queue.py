"""Working through the queue."""

import story
from harness import run
from playwright.sync_api import expect
from views import any_case

ROWS = ".rows [data-address]"


def listed(page):
    return page.locator(ROWS).evaluate_all("rows => rows.map(row => row.dataset.address.toLowerCase())")


def press(page, key, toast):
    page.keyboard.press(key)
    expect(page.locator("#toast")).to_contain_text(any_case(toast))
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")


def test_it_pages_through_the_ranking_and_filters_live_in_the_link(page, server):
    ranking = [account["address"] for account in server.get("/v1/queue?limit=1000")["accounts"]]
    page.goto(server.url)
    first = listed(page)
    with page.expect_navigation():
        page.get_by_role("link", name="Next").click()
    assert len(first) == 50 and first + listed(page) == ranking

    with page.expect_navigation(url=f"{server.url}/?category=poisoning"):
        page.get_by_label("Category").select_option("poisoning")
    assert listed(page) == [story.LOOKALIKE]
    with page.expect_navigation():
        page.get_by_label("Status").select_option("dismissed")
    expect(page.get_by_text("No account matches")).to_be_visible()
    page.goto(f"{server.url}/?offset=5000")
    assert listed(page) == ranking[50:]


def test_keys_decide_and_undo_in_the_queue(page, server):
    page.goto(server.url)
    first, second, third, *rest = listed(page)
    press(page, "c", "Choose an account")
    for key in "jjjk":
        page.keyboard.press(key)
    press(page, "c", f"Confirmed {second}")
    press(page, "d", f"Dismissed {third}")
    assert listed(page)[:2] == [first, rest[0]]
    verdicts = [server.get(f"/v1/accounts/{address}") for address in (second, third)]
    assert [(verdict["risk"], verdict["basis"]) for verdict in verdicts] == [("high", "analyst"), ("low", "analyst")]

    press(page, "u", f"Undid .* {third}")
    press(page, "u", f"Undid .* {second}")
    press(page, "u", "Nothing to undo")
    assert listed(page)[:3] == [first, second, third]

    # The focus is back on the second, and the keys walk the same list from its page.
    for key, address in [("Enter", second), ("j", third)]:
        with page.expect_navigation():
            page.keyboard.press(key)
        expect(page.locator(".headline h2")).to_have_text(any_case(address))
    with page.expect_navigation():
        page.keyboard.press("q")
    expect(page.locator(f"{ROWS}:focus-within")).to_contain_text(any_case(third))


def test_a_note_survives_a_restart_and_decisions_export_as_labels(page, serve, tmp_path):
    note, server = 'cd <b>"dud"</b> & more', serve("chain.csv")
    page.goto(f"{server.url}/accounts/{story.PHISHER}")
    page.keyboard.press("n")
    page.keyboard.type(note)
    press(page, "Enter", "to save the note")
    press(page, "c", "Confirmed")
    page.goto(f"{server.url}/accounts/{story.MULE}")
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator(".headline .risk")).to_have_text("low risk")

    server.stop()
    server = serve("chain.csv")
    page.goto(f"{server.url}/?state=confirmed")
    expect(page.locator(ROWS)).to_contain_text(f"Note: {note}")
    with page.expect_download() as download:
        page.get_by_text("Export labels").click()
    download.value.save_as(tmp_path / "labels.csv")
    labels = {tuple(line.split(",")[:2]) for line in (tmp_path / "labels.csv").read_text().splitlines()}
    assert labels == {("address", "label"), (story.PHISHER, "phishing"), (story.MULE, "benign")}
    run("sample", "chain.csv", "--labels", "labels.csv", "-o", "sample.csv", folder=tmp_path)

    page.goto(f"{server.url}/accounts/{story.PHISHER}")
    expect(page.locator("#note")).to_have_value(note)
    press(page, "u", "Undid")
    assert server.get(f"/v1/accounts/{story.PHISHER}")["basis"] == "model"


def test_a_lost_server_is_said_and_the_note_is_kept(page, serve):
    server = serve("chain.csv")
    page.goto(f"{server.url}/accounts/{story.PHISHER}")
    page.locator("#note").fill("not lost")
    server.stop()
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#toast.failed")).to_contain_text("does not answer")
    expect(page.locator("#lost")).to_be_visible()
    serve("chain.csv", port=server.port)
    expect(page.locator("#lost")).to_be_hidden()
    page.reload()
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#decision")).to_have_attribute("data-decision", "confirmed")
    expect(page.locator("#note")).to_have_value("not lost")


def test_a_shared_link_asks_for_the_token_and_then_opens(page, serve):
    server = serve("chain.csv", GILLNET_TOKEN="a-long-enough-token")
    link = f"{server.url}/accounts/{story.PHISHER}?follow={story.MULE}"
    page.goto(link)
    for token in ["a-wrong-long-token", "a-long-enough-token"]:
        expect(page.locator(".account")).to_have_count(0)
        page.get_by_label("Token").fill(token)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        expect(page.get_by_text("That is not the token")).to_have_count(int("wrong" in token))
    assert page.url == link
    press(page, "c", "Confirmed")
    page.context.clear_cookies()
    press(page, "d", "signed out")
