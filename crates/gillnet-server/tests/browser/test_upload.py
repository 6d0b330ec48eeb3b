"""Exports dropped on the page."""

import story
from playwright.sync_api import expect
from views import any_case, check_lookalike

DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    for (const type of ["dragover", "drop"]) {
        document.body.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
    }
}"""


def choose(page, path, content):
    path.write_bytes(content)
    with page.expect_file_chooser() as chooser:
        page.get_by_text("Choose files").click()
    chooser.value.set_files(path)


def test_files_dropped_together_make_one_scan(page, serve):
    server = serve()
    page.goto(server.url)
    expect(page.get_by_text("No data yet")).to_be_visible()
    # Neither file alone shows the poisoning.
    first, *rest = story.poisoning()
    page.evaluate(DROP, {"<i>first.csv": story.as_csv([first]), "rest.csv": story.as_csv(rest)})
    expect(page.locator("h1")).to_have_text("<i>first.csv, rest.csv")
    with page.expect_navigation():
        page.locator(".who > a", has_text=any_case(story.LOOKALIKE)).click()
    check_lookalike(page.locator(".account"))
    assert server.get(f"/v1/accounts/{story.LOOKALIKE}")["risk"] == "unknown"


def test_an_unreadable_file_says_why_and_can_be_tried_again(page, serve, tmp_path):
    page.goto(serve().url + "/scans")
    choose(page, tmp_path / "huge.csv", b"0" * (32 * 2**20 + 1))
    expect(page.locator("#toast.failed")).to_contain_text("huge.csv is over 32 MiB")
    export = f"from,to,value_eth,time\n{story.VICTIM},{story.MULE},1.5,01/02/2021\n".encode()
    choose(page, tmp_path / "dates.csv", export)
    expect(page.locator("#toast.failed")).to_contain_text("dates.csv")
    page.get_by_label("Date order").select_option("dmy")
    choose(page, tmp_path / "dates.csv", export)
    with page.expect_navigation(url="**/accounts/*"):
        page.locator(".who > a").first.click()
    expect(page.locator(".leg")).to_contain_text("2021-02-01")
