import django
import pytest
from django.contrib.admin.models import LogEntry

from belief_journal import keys
from belief_journal.admin import Journals
from belief_journal.models import ApiKey
from tests.admin.visiting import KEYS

CREATE = "Create the key"


def test_a_key_is_shown_once_and_works_until_it_is_revoked(alice):
    page = alice.open(f"{KEYS}add/").press(CREATE, name="Bot", agent="help:*", tags="a, b")
    [secret] = page.all(r'id="secret"[^>]*>([^<]*)<')
    grant = keys.look_up(secret)
    assert (grant.agent, grant.scopes, grant.tags) == ("help:*", ("read", "write"), ("a", "b"))
    assert "no-store" in page.response["Cache-Control"]

    page = alice.open(KEYS).follow("Bot")
    assert secret not in page.html + str(list(LogEntry.objects.values()))
    assert ApiKey.objects.get().digest not in page.html
    page = page.press("Revoke this key")
    assert ("Revoke this key?" in page.text, keys.look_up(secret)) == (True, grant)
    assert "1 key was revoked." in page.press("Yes, revoke").text
    assert keys.look_up(secret) is None
    assert [entry.user.username for entry in LogEntry.objects.all()] == ["alice", "alice"]


def test_selected_keys_are_revoked_together(alice):
    made = [keys.issue(f"Bot {number}", "a") for number in range(3)]
    chosen = {"action": "revoke", "_selected_action": [key.pk for key, _ in made[:2]]}
    alice.open(KEYS).press("Go" if django.VERSION < (6,) else "Run", **chosen).press("Yes, revoke")
    assert [keys.look_up(secret) is None for _, secret in made] == [True, True, False]


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ({"agent": "a*b"}, "only at its end"),
        ({"expires_at": "2001-01-01"}, "in the past"),
        ({"scopes": []}, "is required"),
    ],
)
def test_a_bad_key_is_refused_with_its_cause(alice, typed, problem):
    page = alice.open(f"{KEYS}add/").press(CREATE, **{"name": "Bot", "agent": "a"} | typed)
    assert problem in page.text
    assert not ApiKey.objects.exists()


def test_a_key_can_do_no_more_than_its_maker(staff, configure):
    configure(ADMIN_JOURNAL_FILTER=lambda request: Journals(prefixes=["help:"], ids=["x*"]))
    hidden, _ = keys.issue("Theirs", "shop:*")
    bob = staff("bob", "add_apikey", "change_apikey", "view_indexedjournal")
    form = bob.open(f"{KEYS}add/")
    for agent in ("*", "help*", "shop:1", "x*"):
        assert "may not see" in form.press(CREATE, name="Bot", agent=agent, scopes="read").text
    for scope in ("write", "review", "erase"):
        assert (
            "you need the perm" in form.press(CREATE, name="B", agent="help:1", scopes=scope).text
        )
    assert "Copy it now" in form.press(CREATE, name="Mine", agent="help:*", scopes="read").text
    page = bob.open(KEYS)
    assert (page.has_link("Mine"), page.has_link("Theirs")) == (True, False)
    token = {"csrfmiddlewaretoken": bob.client.cookies["csrftoken"].value}
    assert bob.post(f"{KEYS}{hidden.pk}/revoke/", token).status == 404


def test_viewing_keys_does_not_allow_making_or_revoking_them(staff):
    key, secret = keys.issue("Bot", "a")
    vic = staff("vic", "view_apikey")
    assert not vic.open(KEYS).follow("Bot").has_button("Revoke this key")
    page = vic.open(f"{KEYS}add/")
    assert (page.status, "belief_journal.add_apikey" in page.text) == (403, True)
    token = {"csrfmiddlewaretoken": vic.client.cookies["csrftoken"].value}
    assert vic.post(f"{KEYS}{key.pk}/revoke/", token).status == 403
    assert keys.look_up(secret)


def test_sending_the_form_again_makes_no_second_key(alice):
    form = alice.open(f"{KEYS}add/")
    form.press(CREATE, name="Bot", agent="a")
    assert "made already" in form.press(CREATE, name="Bot", agent="a").text
    assert ApiKey.objects.count() == 1
