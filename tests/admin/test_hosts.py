"""The admin under other settings than the example's, with hostile text, and with Redis down."""

import subprocess
import sys

import pytest
from django.contrib import admin
from django.urls import path
from django.utils.translation import trans_real

from belief_journal import Journal, TurnContext
from belief_journal.admin import register
from belief_journal.store.server import server
from tests.admin.stories import branch, everything, say
from tests.admin.visiting import KEYS, QUEUE, journal_urls, list_urls, pages_of, row_urls

site = admin.AdminSite(name="audit")
register(site)
urlpatterns = [path("admin/", admin.site.urls), path("audit/", site.urls)]

MARKUP = "<img src=x onerror=alert(1)>\"'{0}%s"


def test_stored_text_is_always_shown_as_text(alice, judge):
    journal, first, second = Journal(MARKUP), f"Dana has {MARKUP}", f"{MARKUP} is Dana's"
    judge.says("conflict", second, first, swapped="unsure")
    names = {"subjects": ["Dana", MARKUP], "tags": [MARKUP], "metadata": {MARKUP: MARKUP}}
    texts = dict.fromkeys(("speaker", "turn_id", "verbatim", "by"), MARKUP)
    entry = say(journal, first, topic=MARKUP, **names | texts)
    say(journal, second, **names | texts)
    say(journal, first, **names | texts)
    journal.retract(journal.confirm(entry.id, reason=MARKUP, by=MARKUP).id, reason=MARKUP)
    journal.capture("I own a boat since yesterday.", context=TurnContext(MARKUP), turn_id=MARKUP)
    branch(journal, MARKUP)
    journal.erase_subject("nobody", by=MARKUP)
    journal.reconcile()
    urls = journal_urls(journal, entry) | list_urls() | row_urls(journal)
    urls["erase person"] = pages_of(journal).erase(person=MARKUP, also="Dana")
    pages = [alice.open(url) for url in urls.values()]
    pages += [alice.open(pages_of(journal).entry(e.id)) for e in journal.entries()]
    pages.append(alice.open(QUEUE).press("Both true"))
    for page in pages:
        assert MARKUP in page.text, page.url
        assert "<img src=x" not in page.html, page.url


def test_with_redis_down_every_page_says_so(alice, own_redis, journal, judge):
    urls = journal_urls(journal, everything(journal, judge)) | list_urls() | row_urls(journal)
    queue = alice.open(QUEUE)
    own_redis.stop()
    for name, url in urls.items():
        page = alice.open(url)
        assert (page.status, "Redis is unavailable" in page.text) == (503, True), name
    assert "may not have been recorded" in queue.press("This one").text
    assert [alice.open(url).status for url in ("/admin/", KEYS)] == [200, 200]


def test_pages_that_read_many_journals_survive_a_restart_that_forgot_the_scripts(
    alice, own_redis, judge
):
    for agent_id in ("a", "b"):
        everything(Journal(agent_id), judge)
    server().client.script_flush()
    assert "All 8" in alice.open(QUEUE).text


def test_on_a_hosts_own_site_every_link_stays_on_that_site(alice, settings, journal, judge):
    settings.ROOT_URLCONF = __name__
    urls = journal_urls(journal, everything(journal, judge)) | list_urls() | row_urls(journal)
    for name, url in urls.items():
        page = alice.open(url.replace("/admin/", "/audit/"))
        assert page.status == 200, name
        assert '"/admin/' not in page.html, name


@pytest.mark.parametrize(
    "changed",
    [
        {"USE_TZ": False, "TIME_ZONE": "America/Lima"},
        {"LANGUAGE_CODE": "de", "USE_THOUSAND_SEPARATOR": True},
    ],
)
def test_pages_and_forms_work_whatever_the_time_and_number_settings(
    alice, settings, journal, judge, changed
):
    for name, value in changed.items():
        setattr(settings, name, value)
    journal.append_many({"statement": "Filler"} for _ in range(1000))
    journal.erase_all()
    oslo = everything(journal, judge)
    urls = journal_urls(journal, oslo) | list_urls() | row_urls(journal)
    assert {alice.open(url).status for url in urls.values()} == {200}
    assert "Disjuncts 0" in alice.open(QUEUE).press("This one").text
    assert "It holds." in alice.open(urls["entry"]).press("Undo").text


def test_every_word_of_the_queue_and_the_trail_is_translated(alice, journal, judge, monkeypatch):
    oslo = everything(journal, judge)
    catalog = trans_real.DjangoTranslation
    monkeypatch.setattr(catalog, "gettext", lambda _, text: f"«{text}»")
    monkeypatch.setattr(catalog, "ngettext", lambda _, one, many, count: f"«{many}»")
    stored = " ".join(f"{e.statement} {e.speaker} {e.id}" for e in journal.entries())
    stored += f" agent-1 billing {journal.questions()[0].question} Priya Maria S B N C J K X"
    for url in (QUEUE, pages_of(journal).entry(oslo.id)):
        depth, outside = 0, ""
        for letter in alice.open(url).text:
            depth += (letter == "«") - (letter == "»")
            outside += " " if depth or not letter.isalpha() else letter
        assert [word for word in outside.split() if word not in stored] == []


def test_a_project_with_no_admin_can_still_render_templates():
    program = """
import django
from django.conf import settings
from django.template import engines
settings.configure(
    INSTALLED_APPS=["belief_journal"],
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates"}],
)
django.setup()
print(engines["django"].from_string("{{ 1|add:1 }}").render())
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stderr, done.stdout) == ("", "2\n")
