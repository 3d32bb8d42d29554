"""The main flows in Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from belief_journal import Journal, keys
from tests.admin.stories import believed, branch, contest, disjunct, everything, move, question
from tests.admin.visiting import JOURNALS, KEYS, QUEUE, journal_urls, list_urls, pages_of

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

pytestmark = [
    pytest.mark.skipif(
        not CHROMIUM and not os.environ.get("CI"),
        reason="The browser tests need chromium on PATH.",
    ),
    pytest.mark.django_db(transaction=True),
]


@pytest.fixture(scope="module")
def browser():
    assert CHROMIUM, "CI is set, so the browser tests must run, but there is no chromium on PATH."
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, which Django takes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def page(browser, live_server, alice):
    """Signed in. A script error fails the test, as does a failed or outside request."""
    faults = []
    with browser.new_context(base_url=live_server.url) as context:
        session = alice.client.cookies["sessionid"].value
        context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith(live_server.url) or faults.append(r.url))
        page.on("response", lambda r: r.status < 400 or "favicon" in r.url or faults.append(r.url))
        yield page
    assert faults == []


def current(page):
    return page.locator(".bj-item:focus-within")


def press(page, key):
    """A key that posts, and the page that follows."""
    with page.expect_navigation():
        page.keyboard.press(key)


def test_the_queue_is_cleared_by_keyboard_alone(page, journal, judge):
    disjunct(journal, judge)
    contest(journal, judge)
    question(journal)
    page.goto(QUEUE)
    expect(current(page)).to_contain_text("Marco")
    press(page, "1")
    expect(current(page)).to_contain_text("coffee")
    press(page, "u")
    expect(current(page)).to_contain_text("Marco")

    page.keyboard.press("j")
    page.keyboard.press("c")
    page.keyboard.type("Dana prefers 1 bun and juice")
    press(page, "Enter")
    expect(current(page)).to_contain_text("Borealis")
    page.keyboard.press("k")
    press(page, "2")
    expect(current(page)).to_contain_text("Borealis")
    press(page, "2")
    expect(page.get_by_text("Nothing waits for review.")).to_be_focused()
    assert believed(journal) == [
        "Dana prefers 1 bun and juice",
        "Dana reports to Priya on Atlas",
        "Maria leads the Borealis project.",
    ]
    press(page, "u")
    expect(current(page)).to_contain_text("Borealis")


def test_keys_do_nothing_when_held_down_or_outside_the_queue(page, journal, judge):
    disjunct(journal, judge)
    page.goto(QUEUE)
    current(page).dispatch_event("keydown", {"key": "n", "repeat": True})
    page.locator("#nav-filter").press("n")
    page.reload()
    assert len(journal.disjuncts()) == 1


def test_a_key_brings_an_item_that_was_scrolled_away_back_instead_of_deciding_it(page, journal):
    for number in range(8):
        branch(journal, f"plan {number}")
    page.goto(QUEUE)
    page.locator(".bj-item").last.scroll_into_view_if_needed()
    page.keyboard.press("n")
    expect(current(page)).to_be_in_viewport()
    assert len(journal.disjuncts()) == 8


def test_items_are_selected_and_decided_together(page, journal, judge):
    for team in ("Atlas", "Borealis", "Cirrus"):
        disjunct(journal, judge, team)
    page.goto(QUEUE)
    page.get_by_label("Select all").check()
    page.locator(".bj-item").first.press("x")
    expect(page.get_by_text("Selected: 2")).to_be_visible()
    page.keyboard.press("a")
    page.keyboard.type("Both")
    press(page, "Enter")
    expect(page.get_by_text("You decided 2 items.")).to_be_visible()
    assert ["Atlas" in found.entries[0].statement for found in journal.disjuncts()] == [True]


def test_a_belief_is_audited_from_its_bar_and_put_right(page, journal, judge):
    move(journal, judge)
    page.goto(JOURNALS)
    page.get_by_role("link", name="agent-1").click()
    page.get_by_role("link", name="Timeline").click()
    page.locator(".bj-bar-held").click()
    expect(page.get_by_role("heading", name="Dana lives in Oslo")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    page.locator("summary", has_text="Correct").click()
    page.get_by_label("What it should say").fill("Dana has a flat in Oslo")
    page.get_by_role("button", name="Correct").click()
    expect(page.get_by_role("heading", name="Dana has a flat in Oslo")).to_be_visible()
    assert believed(journal) == ["Dana has a flat in Oslo", "Dana moved to Lima"]


def test_a_past_sheet_is_shown_again_from_its_receipt(page, journal, judge):
    move(journal, judge)
    page.goto(pages_of(journal).sheet())
    page.get_by_label("True on").fill("2022-06-01")
    press(page, "Enter")
    receipt = page.locator("#receipt").text_content()
    page.get_by_role("link", name="Paste a receipt").click()
    page.get_by_label("Receipt").fill(receipt)
    page.get_by_role("button", name="Show the sheet").click()
    page.get_by_role("link", name="Dana lives in Oslo").click()
    expect(page.get_by_role("heading", name="Why")).to_be_visible()
    page.go_back(wait_until="commit")
    expect(page.locator(".bj-statement")).to_have_text(["Dana lives in Oslo"])


def test_a_subject_is_erased(page, journal, judge):
    move(journal, judge)
    page.goto(pages_of(journal).erase())
    page.get_by_label("Subject").fill("Dana")
    press(page, "Enter")
    page.get_by_label("I understand").check()
    page.get_by_role("button", name="Erase for good").click()
    expect(page.get_by_role("heading", name="Erasure receipt")).to_be_visible()
    assert believed(journal) == []


def test_a_key_is_made_and_copied(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{KEYS}add/")
    page.get_by_label("Name", exact=True).fill("Bot")
    page.get_by_label("Agent").fill("help:*")
    press(page, "Enter")
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert keys.look_up(page.evaluate("navigator.clipboard.readText()")).agent == "help:*"


def test_no_page_is_wider_than_a_phone(page, journal, judge):
    journal.append("Dana" + "a" * 300, subjects=["Dana", "b" * 200], tags=["c" * 200])
    urls = journal_urls(journal, everything(journal, judge)) | list_urls()
    page.set_viewport_size({"width": 360, "height": 740})
    for name, url in urls.items():
        page.goto(url)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name


def test_long_agent_ids_and_key_names_leave_every_column_in_view(page, judge):
    journal = Journal("a" * 250)
    everything(journal, judge)
    keys.issue("k" * 100, journal.agent_id)
    for name, url in (list_urls() | {"keys": KEYS}).items():
        page.goto(url)
        for table in page.locator("#content table").all():
            assert table.evaluate("t => t.offsetWidth - t.parentNode.clientWidth") <= 1, name
