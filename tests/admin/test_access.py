import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.sessions.models import Session
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from belief_journal import Journal
from belief_journal.admin import Journals
from tests.admin.stories import branch, disjunct, everything
from tests.admin.visiting import (
    JOURNALS,
    KEYS,
    QUEUE,
    RECEIPT,
    Visitor,
    journal_urls,
    list_urls,
    pages_of,
    row_urls,
)


def own_prefix(request):
    return Journals(prefixes=[f"{request.user.username}:"], ids=["shared"])


def forms_of(visitor, journal, entry):
    """A way to press one button of each form that changes a journal, by what it needs."""
    links = pages_of(journal)
    claim = visitor.open(links.entry(entry.id))
    journal.append("Sam swims")
    return [
        ("review_journal", claim, "Retract"),
        ("review_journal", claim, "Undo"),
        ("review_journal", visitor.open(QUEUE), "This one"),
        ("review_journal", visitor.open(links.history()), "Reconcile now"),
        ("erase_journal", visitor.open(links.erase(everything="on")), "Erase for good"),
    ]


def press_as(visitor, page, button, **typed):
    """Posts a form that another user was shown."""
    visitor.open("/admin/")
    page.visitor = visitor
    token = visitor.client.cookies["csrftoken"].value
    return page.press(button, **{"csrfmiddlewaretoken": token, "sure": "on"} | typed)


def test_no_page_opens_without_a_login_or_without_the_permission(staff, journal, judge):
    urls = journal_urls(journal, everything(journal, judge)) | list_urls() | row_urls(journal)
    nobody, stranger = staff("nobody"), Visitor(Client())
    for url in (*urls.values(), RECEIPT):
        assert nobody.open(url).status == 403
        assert "/admin/login/" in stranger.open(url).url
    assert "Belief Journal" not in nobody.open("/admin/").text


def test_a_viewer_sees_every_page_but_erasure_and_is_offered_no_action(staff, journal, judge):
    urls = journal_urls(journal, everything(journal, judge)) | list_urls() | row_urls(journal)
    vic = staff("vic", "view_indexedjournal")
    for name, url in urls.items():
        page = vic.open(url)
        assert page.status == (403 if name.startswith("erase") else 200), name
        assert not [b for b in page.buttons if b["in"]["method"] == "post"], name
        assert not page.has_link("Erase")


@pytest.mark.parametrize("held", ["view_indexedjournal", "review_journal", "erase_journal"])
def test_no_permission_gives_another(alice, staff, journal, judge, held):
    forms, bob = forms_of(alice, journal, everything(journal, judge)), staff("bob", held)
    before = journal.entries()
    assert {press_as(bob, *form).status for needs, *form in forms if needs != held} == {403}
    assert journal.entries() == before


def test_a_change_needs_its_csrf_token(alice, journal, judge):
    forms = forms_of(alice, journal, everything(journal, judge))
    before = journal.entries()
    assert {press_as(alice, *form, csrfmiddlewaretoken="").status for _, *form in forms} == {403}
    assert journal.entries() == before


def test_looking_changes_nothing(alice, journal, judge):
    urls = journal_urls(journal, everything(journal, judge)) | list_urls()
    before = journal.entries()
    assert {alice.open(url).status for url in urls.values()} == {200}
    assert journal.entries() == before


@pytest.mark.parametrize("indexed", [True, False])
def test_the_hook_limits_every_list(alice, configure, judge, indexed):
    configure(ADMIN_JOURNAL_FILTER=f"{__name__}.own_prefix")
    for journal in map(Journal, ("alice:1", "shared", "ALICE:2", "bob:1", "shared-not")):
        everything(journal, judge) if indexed else branch(journal)
    for name, url in list_urls().items():
        text = alice.open(url).text
        if indexed or name in ("journals", "by id", "queue"):
            assert "alice:1" in text, name
            assert "shared" in text, name
        assert not any(other in text for other in ("ALICE:2", "bob:1", "shared-not")), name
    assert "No journal matches" in alice.open(JOURNALS, q="bob").text


def test_a_hidden_journal_can_be_neither_opened_nor_changed(alice, configure, journal, judge):
    oslo = everything(journal, judge)
    forms, before = forms_of(alice, journal, oslo), journal.entries()
    configure(ADMIN_JOURNAL_FILTER=own_prefix)
    assert {alice.open(url).status for url in journal_urls(journal, oslo).values()} == {404}
    assert not any("Dana" in alice.open(url).text for url in row_urls(journal).values())
    assert {press_as(alice, *form).status for _, *form in forms} == {404}
    assert journal.entries() == before
    page = alice.open(RECEIPT).press("Show the sheet", receipt=journal.sheet().receipt)
    assert "not one that you may see" in page.text
    assert page.statements == []


def test_a_hook_that_forgets_to_answer_shows_nothing(alice, configure):
    configure(ADMIN_JOURNAL_FILTER=lambda request: None)
    with pytest.raises(ImproperlyConfigured, match="must return a belief_journal"):
        alice.open(JOURNALS)
    with pytest.raises(TypeError, match="a list of text"):
        Journals(prefixes="help:")


def test_no_claim_text_reaches_a_message_session_cookie_or_log(alice, journal, judge, caplog):
    caplog.set_level("DEBUG")
    marco, _ = disjunct(journal, judge)
    page = alice.open(QUEUE).press("Correct", text="Dana reports to Lee")
    kept = [str(session.get_decoded()) for session in Session.objects.all()]
    assert journal.entries(kinds=["settle"])[0].id in kept[0]
    pages = [page, page.press("Undo")]
    pages.append(
        alice.open(pages_of(journal).entry(marco.id)).press(
            "Correct", correct__statement="Dana left"
        )
    )
    pages.append(pages[-1].follow("Erase…").press("Erase for good", sure="on"))
    kept += [str(message) for page in pages for message in page.response.context["messages"]]
    kept += [page.url for page in pages]
    kept += [str(alice.client.cookies), caplog.text, str(list(LogEntry.objects.values()))]
    assert "This claim has taken the place of the wrong one." in kept
    assert not [text for text in kept if "Dana" in text]


@pytest.mark.parametrize("url", [*list_urls().values(), KEYS])
def test_a_refused_user_is_told_why_inside_the_admin(staff, url):
    page = staff("nora").open(url)
    assert (page.status, "permission" in page.text, page.has_link("Back to the admin")) == (
        403,
        True,
        True,
    )
