import re

import pytest

from belief_journal import NeverRecordError, TurnContext, WindowTurn, keys
from belief_journal.firewall.rules import RULES
from belief_journal.firewall.scanner import Firewall

RANDOM = "q7Zx" + "K2mP9vLr4TnB8wYc3HdF6jGs1AeU5oXi0RkN"
CARD = "4111 " + "1111 1111 1111"
PASSWORD_FORMS = [
    "**Password:** {}",
    "- **Password**: `{}`",
    "__Password__: {}",
    "| password | {} |",
    "| **Password** | {} |",
    "| user | password |\n| --- | --- |\n| ada | {} |",
    "<password>{}</password>",
    "<db:Password type='plain'>\n  {}\n</db:Password>",
    "<b>Password:</b> {}",
    "<td>Password</td><td>{}</td>",
    '<input name="password" value="{}">',
    "What is your password? It's {}",
    "Please tell me the password for the portal. Sure, it is {}.",
    "Mein Passwort ist {}",
    "Mi contraseña del banco es {}.",
    "mon mot de passe : {}",
    "A minha senha é {}",
    "Wachtwoord: {}",
    "Пароль: {}",
    "我的密码是{}。",
    "パスワードは{}です",
    "비밀번호는 {}입니다",
]
SECRETS = {
    "private_key": [
        "-----BEGIN RSA " + "PRIVATE KEY-----",
        "-----BEGIN " + "PRIVATE KEY-----\nMII",
    ],
    "api_key": [
        "use sk-" + "ant-api03-" + RANDOM,
        "sk-" + RANDOM,
        "AKIA" + "IOSFODNN7EXAMPLE",
        "ghp" + "_" + RANDOM[:36],
        "xoxb" + "-1234567890-" + RANDOM[:12],
        "sk_" + "live_" + RANDOM[:24],
        "AIza" + RANDOM[:35],
        "use bj" + "_0123456789ab_" + "a-b_" * 10 + "xyz",
    ],
    "access_token": [
        "eyJ" + "hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0." + RANDOM[:20],
        "Authorization: Bearer " + RANDOM[:20],
    ],
    "url_password": ["postgres://app:" + "s3cret@db.example/main", "redis://:" + "s3cret@cache"],
    "password": [
        "my password is " + "hunter2",
        "My Password is " + "swordfish.",
        "the wifi password for the office is " + "correct horse battery staple",
        "password: " + "letmein",
        'DB_PASSWORD="' + 'abc"',
        "I changed my password to " + "tulip",
        "log in with password " + "Tr0ub4dor",
        "hunter2" + " is my password",
        "my pass\u200bword is " + "hunter2",
        "ｐａｓｓｗｏｒｄ：" + "hunter2",
        "my password’s " + "hunter2",
        "my password is " + "only4me",
        "my password is " + "butterfly",
        "user: ada pass: " + "hunter2",
        *(form.format(value) for form in PASSWORD_FORMS for value in ("hunter2", "tulip")),
        "мой пароль " + "hunter2",
        "şifrem " + "483920",
        "मेरा पासवर्ड " + "hunter2 है",
    ],
    "labelled_secret": ["api_key: " + "9f8e7d6c5b4a3210", "the client secret is " + RANDOM[:12]],
    "recovery_phrase": ["my seed phrase is " + "apple " * 12],
    "card_number": [
        CARD,
        f"pay with {CARD} 12/27",
        f"I paid for the order with {CARD.replace(' ', '-')}.",
        CARD.replace(" ", ""),
        "3782 " + "822463 10005",
        *(CARD.replace(" ", gap) for gap in ("  ", "--", " - ", "–", " — ", "\t", "\u00a0")),
        CARD.replace(" ", "-", 1),
    ],
    "pin": [
        "my PIN is " + "4821",
        "cvv " + "123",
        "**PIN:** 4821",
        "<cvv>123</cvv>",
        "PIN: 4 8 2 1",
    ],
    "social_security_number": ["078-" + "05-1120", "SSN: " + "078051120"],
    "iban": ["GB82 " + "WEST 1234 5698 7654 32"],
    "random_token": ["here: " + RANDOM],
}
INNOCENT = [
    "I forgot my password. It is annoying.",
    "My password is too short, and the password is stored in the vault.",
    "The password was changed yesterday",
    "Her password is wrong",
    "Dana's password manager is Bitwarden",
    "The password policy is 12 characters",
    "password: ********",
    "password: True",
    "The secret is patience, and the key is practice",
    "The token expires tomorrow",
    "The API key is stored in 1Password",
    "the API key is ANTHROPIC_API_KEY",
    "max_tokens: 4096",
    "next_page_token: " + RANDOM[:16],
    "Order 112-3456789-1234567 has tracking number 1Z999AA10123456784",
    f"order number {CARD.replace(' ', '')}",
    "1234 5678 9012 3456",
    "Call +1 415-555-0132 or +49 30 123456789012",
    "550e8400-e29b-41d4-a716-446655440000",
    "41111111-1111-1111-a716-446655440000",
    "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
    "sha256:" + "9f86d081884c7d659a2feaa0c55ad015" * 2,
    "https://example.com:8080/docs/" + RANDOM,
    "https://example.com/images?q=tbn:" + RANDOM,
    "The password is currently unknown",
    "src/main/java/com/example/Service2/HttpClientFactoryBuilder",
    "scikit-learn and task-management-for-large-teams",
    "at 1756742400000000 microseconds",
    "The PIN code is 560001",
    "Revoke the key bj_0123456789ab",
    "**Password:** ********",
    "**Password reset** is under Settings",
    "| user | password | email |\n| --- | --- | --- |",
    "| password | The one that the user chose |",
    "| password | string |",
    "Log in with ssh <user> and <password> as usual",
    "What is your password manager? It's Bitwarden",
    "What is your password? It's not something I share",
    "Did you forget your password? It's Monday",
    "Mein Passwort ist zu kurz",
    "Mein Passwort ist abgelaufen.",
    "Ich habe mein Passwort vergessen",
    "Mi contraseña es muy larga",
    "J'ai oublié mon mot de passe hier",
    "Я забыл пароль от почты",
    "我忘记了密码，密码是很重要的",
    "The years 2019 - 2020 - 2021 - 2022",
]


@pytest.mark.parametrize(("rule", "text"), [(r, t) for r, texts in SECRETS.items() for t in texts])
def test_a_secret_is_named_by_its_rule(rule, text):
    assert Firewall(True).broken_rule(text) == rule
    assert Firewall(False).broken_rule(text) is None


def test_every_built_in_rule_is_shown():
    assert SECRETS.keys() == RULES.keys()


@pytest.mark.parametrize("text", INNOCENT)
def test_innocent_text_passes(text):
    assert Firewall(True).broken_rule(text) is None


@pytest.mark.parametrize("rule", [r"EMP-\d+", re.compile(r"EMP-\d+"), lambda text: "EMP-" in text])
def test_a_host_adds_and_removes_rules(rule):
    firewall = Firewall({"staff_id": rule, "card_number": None})
    found = [firewall.broken_rule(text) for text in ("EMP-7", CARD, SECRETS["pin"][0])]
    assert found == ["staff_id", None, "pin"]


@pytest.mark.parametrize("overrides", [{"cards": None}, {"mine": "("}, {"mine": 7}])
def test_a_bad_rule_is_refused_by_name(overrides):
    with pytest.raises(ValueError, match=next(iter(overrides))):
        Firewall(overrides)


@pytest.mark.parametrize(
    "write",
    [
        lambda journal, claim: journal.append(CARD),
        lambda journal, claim: journal.append("Ada pays", verbatim=CARD),
        lambda journal, claim: journal.append("Ada pays", subjects=[CARD]),
        lambda journal, claim: journal.append("Ada pays", metadata={"a": [{"card": CARD}]}),
        lambda journal, claim: journal.append("Ada pays", metadata={"password": "tulip"}),
        lambda journal, claim: journal.append_many([{"statement": "Ok"}, {"statement": CARD}]),
        lambda journal, claim: journal.supersede(claim.id, CARD),
        lambda journal, claim: journal.retract(claim.id, reason=CARD),
        lambda journal, claim: journal.beliefs.upsert("card", {"number": CARD}),
        lambda journal, claim: journal.capture("Ada pays", metadata={"card": CARD}),
    ],
)
def test_every_write_path_refuses_and_never_quotes(journal, write):
    claim = journal.append("Ada likes tea")
    with pytest.raises(NeverRecordError) as raised:
        write(journal, claim)
    assert raised.value.rule in str(raised.value)
    assert "4111" not in str(raised.value)
    assert journal.entries() == [claim]


@pytest.mark.parametrize(
    "write",
    [
        lambda journal: journal.append("tulip", topic="password"),
        lambda journal: journal.append("Ada uses hunter2", topic="wifi_password"),
        lambda journal: journal.append("4821", subjects=["PIN"]),
        lambda journal: journal.append("Ada", metadata={"password": {"new": "tulip"}}),
        lambda journal: journal.append("Ada", metadata={"passwords": {"db": ["hunter2"]}}),
        lambda journal: journal.append("Ada", metadata={"passwordConfirmation": "tulip"}),
        lambda journal: journal.append("Ada", metadata={"name": "pin", "value": 4821}),
        lambda journal: journal.beliefs.upsert("password", {"new": "tulip"}),
        lambda journal: journal.beliefs.upsert("wifi", "tulip", predicate=["password"]),
        lambda journal: journal.beliefs.upsert("AKIA" + "IOSFODNN7EXAMPLE", "in use"),
        lambda journal: journal.append(f"Ada has {keys.issue('bot', 'a')[1]}"),
    ],
)
def test_a_secret_is_known_by_what_it_is_filed_under(journal, write):
    with pytest.raises(NeverRecordError):
        write(journal)
    assert journal.entries() == []


def test_what_is_only_about_a_secret_may_be_filed_under_it(journal):
    journal.append("Ada forgot her password", topic="password")
    journal.append("Bitwarden", topic="password manager")
    policy = {"length": 1024, "policy": "strict", "changed": "2026-01-05T10:00:00Z"}
    journal.append("Ada", metadata={"password": policy})
    assert len(journal.entries()) == 3


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("What is your password?", "It's tulip."),
        ("What's your password for the portal? I need it to log in.", "Sure. It is tulip."),
        ("Please enter your password.", "tulip"),
        ("What is your PIN?", "It's 4821."),
        ("Can I have the CVV on the back of the card?", "Yes, 4821."),
        ("¿Cuál es tu contraseña?", "Es tulip."),
    ],
)
def test_the_reply_to_a_question_for_a_secret_is_left_out(journal, question, reply):
    asked = WindowTurn(turn_id="t-1", speaker="assistant", text=question)
    context = TurnContext(speaker="Ada", window=[asked])
    more = " I live in Lima." if reply.endswith(".") else ""
    captured = journal.capture(reply + more, context=context)
    assert "never_record" in [skipped.reason for skipped in captured.skipped]
    stored = repr([(entry.statement, entry.verbatim, entry.detail) for entry in journal.entries()])
    assert ("tulip" in stored, " 4821" in stored, "Lima" in stored) == (False, False, bool(more))
