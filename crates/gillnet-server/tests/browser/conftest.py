import pytest
import story
from harness import Server, chromium
from playwright.sync_api import expect

PATIENCE_MS = 90_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Fails the test on any script error, breach of the content policy, or request to another site."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 900}), []
    context.set_default_timeout(PATIENCE_MS)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
    context.on("request", lambda sent: sent.url.startswith(("http://127.0.0.1:", "file:")) or faults.append(sent.url))
    yield context.new_page()
    context.close()
    assert faults == []


@pytest.fixture
def serve(tmp_path):
    """Starts servers in a folder that holds the story as chain.csv."""
    (tmp_path / "chain.csv").write_text(story.as_csv(story.everything()), encoding="utf-8")
    (tmp_path / "allow.txt").write_text(story.EXCHANGE)
    started = []

    def start(*arguments, **settings):
        started.append(Server(*arguments, folder=tmp_path, **settings))
        return started[-1]

    yield start
    for server in started:
        server.stop()


@pytest.fixture
def server(serve):
    return serve("chain.csv", "--allow", "allow.txt")
