"""The firewall's built-in rules. Every repeat in a pattern is bounded, so time is linear."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from stdnum import luhn
from stdnum.iso7064 import mod_97_10

from belief_journal.firewall.restating import FOREIGN_LABELS
from belief_journal.language.lexicon import word_set


@dataclass(frozen=True)
class Rule:
    """Broken by a match of `pattern` that `confirm` accepts.

    It runs only on text that shows one of its `hints`: a lower-case substring, or a run of token
    characters (`X`) or of digits (`N`).
    """

    hints: tuple[str, ...]
    pattern: re.Pattern[str]
    confirm: Callable[[re.Match[str]], object] = bool

    def broken_by(self, text: str) -> bool:
        return any(map(self.confirm, self.pattern.finditer(text)))


_TOKEN_RUN = ("X" * 20,)
_DIGIT_RUN = ("NNNN",)

_VENDOR_KEY = r"""(?<![A-Za-z0-9])(?:
    sk-(?:ant|proj|svcacct|admin|or|live|test)-[\w-]{12} | sk-[A-Za-z0-9]{20}
  | [sr]k_(?:live|test)_\w{12} | whsec_\w{20} | (?:AKIA|ASIA)[A-Z0-9]{16}\b | AIza[\w-]{30}
  | gh[pousr]_[A-Za-z0-9]{20} | github_pat_\w{20} | glpat-[\w-]{16} | xox[abeprs]-[\w-]{15}
  | xapp-\d-[\w-]{16} | (?:hf|npm|gsk|r8|shpat|shpss|dop_v1|lin_api)_[A-Za-z0-9]{30}
  | pypi-AgE[\w-]{20} | SG\.[\w-]{16,32}\.[\w-]{16} | ya29\.[\w-]{20} | GOCSPX-[\w-]{20}
  | hvs\.[\w-]{24} | xai-[A-Za-z0-9]{40} | \d{8,10}:AA[\w-]{33} | bj_[0-9a-f]{12}_[\w-]{20}
  | hooks\.slack\.com/services/T\w{6,12}/B\w{6,12}/\w{16}
)"""
_ACCESS_TOKEN = r"""(?<![\w-])(?:
    eyJ[\w-]{8,2000}+\.[\w-]{3,8000}+\.[\w-]{4}
  | (?i:bearer|authorization["']?:\ ?["']?(?:basic|token))\ (?=[\w.~+/-]{0,40}[\d=])[\w.~+/=-]{12}
)"""

# What joins a label to its value: "for the staging box is", "was changed to", ": ".
_IS = r"""(?:\ (?:for|to|on|of|at|in)(?:\ [\w.@'/-]{1,40}+){1,4}?)?(?:
    ["']?\ {0,3}(?:=>|:=|[:=]|-\ )
  | (?:'s|\ is|\ was|\ will\ be|\ has\ been)(?:\ (?:now|still|just|actually))?
    (?:\ (?:changed|set|reset)\ to)?(?:\ ?:|(?=\s))
)\s{0,8}+"""
_PASSWORD_LABEL = r"(?:pass(?:word|wd|phrase|code|\ phrase)|(?<![a-z])(?:pwd|pw)|(?<=_)pass)"
_PASSWORD = rf"""(?:
    {_PASSWORD_LABEL}{_IS}
  | \b(?:set|reset|changed?|updated?)\ (?:\w{{1,20}}\ ){{0,3}}{_PASSWORD_LABEL}\ to\s
  | (?P<loose>{_PASSWORD_LABEL}(?:[.,?!]\s{{1,3}}it(?:'s|\ is)|\?)?\s|\bpass[:=]\ ?)
)(?=(?P<value>\S{{1,80}})(?:\ (?P<next>\w{{1,20}}))?)
| (?<!\S)(?P<before>\S{{4,80}}+)(?=\ (?:is|as)\ (?:my|our|the)\ (?:\w{{1,20}}\ )?password\b)
"""
_LABELLED_KEY = rf"""
    (?:(?:api|access|secret|private|signing|encryption|account|licen[cs]e|master)[\ _-]?key
      | (?<!page.)(?<!next.)(?<!page)token | secret)
    (?:{_IS}|\ )["'`]?(?P<value>[\w+/.~-]{{10,200}})
"""
_PIN = rf"""\b(?:pin(?:\ number|\ code(?!\D{{1,6}}\d{{6}}))?|cv[vc]2?
    | (?:security|verification|one-time|2fa|recovery|backup)\ code|otp)
    (?:(?:{_IS}|[.,?!]\s{{1,3}}it(?:'s|\ is)\ )["']?(?:\d{{3,8}}|\d(?:[ -]\d){{2,7}})
      | (?<=[vc2])\ \d{{3,4}})\b"""
_CARD = r"""(?<![\w+])(?<!\w[-.])(?=(?P<digits>
    \d{13,19} | \d{4}GAP(?:\d{4}GAP\d{4}GAP\d{4}|\d{6}GAP\d{4,5})
)(?!\w|[-.]\w))""".replace("GAP", r"[\s.-]{1,4}+")
_CARD_ISSUER = re.compile(
    r"4\d{15}(\d{3})?|(5[1-5]|2[2-7]|35)\d{14}|3[47]\d{13}|3[068]\d{12}|6(011|[245]\d\d)\d{12,15}"
)
_OTHER_NUMBER = re.compile(
    r"\b(order|tracking|invoice|ticket|serial|imei|ref(erence)?|phone|booking|shipment|parcel|id)"
    r"(?:[\W_]{1,3}(number|no|id|code|is|was))*\W{0,4}$|_id\W{1,4}$",
    re.IGNORECASE,
)
_SSN = rf"""(?:\bssn|social\ security(?:\ number)?)(?:{_IS}|\ )\d{{3}}[ -]?\d\d[ -]?\d{{4}}\b
    | (?<![\w-])(?!000|666|9)\d{{3}}-(?!00)\d\d-(?!0000)\d{{4}}(?![\w-])"""

# Words that go on to say something about a password, and so are not the password.
_LINKING = word_set(
    """a about after again all already also always an and any as at be because been before being
    both but by due even every for from going her here his how however i if in inside it its just
    kind less like long more much my never no not now of on one only or our out over per pretty
    quite rather really same since so some something somewhere still such super that the their there
    this though to too under unless until up very way what when where which while with within
    without yet you your"""
)
_DESCRIBING = word_set(
    """bad blank broken case complex correct different difficult easy empty enough false fine
    forgotten gone good hard hidden important incorrect insecure invalid kept known lost mandatory
    mine necessary new none null ok okay old optional private reset right safe secure sent set short
    shown simple stolen str string strong temporary terrible true unique unknown unset valid weak
    written wrong"""
)
_PLACEHOLDER = re.compile(
    r"[*•x.…_-]*|[<\[{(].*|\$\{.*|\$[A-Z_]+|os\.environ.*|/[\w/.-]+|\d{4}-\d\d-\d\dT[\d:.+Z-]+"
)


def _looks_made_up(value: str) -> bool:
    """Whether it mixes letters with digits or symbols, as no ordinary word does."""
    return bool(re.search(r"[A-Za-z]", value) and re.search(r"[\d!@#$%^&*]", value))


def _is_password(match: re.Match[str]) -> bool:
    written = match["value"] or match["before"]
    value = written.rstrip(".,;:!?)").removesuffix("**").strip("\"'`“”‘")
    if _PLACEHOLDER.fullmatch(value):
        return False
    if match["loose"] or match["before"]:
        return len(value) >= 6 and _looks_made_up(value)
    word, following = value.lower(), (match["next"] or "").lower()
    if word.isdigit():
        return len(word) >= 4
    adverb = word.isalpha() and word.endswith("ly") and following and value == written
    if word in _LINKING or adverb or re.fullmatch(r"[a-z]+[ai]ble", word):
        return False
    if word in _DESCRIBING or re.fullmatch(r"[a-z-]{3,}(ed|ing)|used|case-\w+", word):
        # "correct" alone is a remark; "correct horse battery" is a passphrase.
        ends = not following or value != written or following in _LINKING
        return not (
            ends or word.endswith(("ed", "ing")) or following.endswith(("ly", "day", "ive"))
        )
    return True


def _is_key(match: re.Match[str]) -> bool:
    value = match["value"].rstrip(".")
    if re.fullmatch(r"[\d-]{10}(T\d\d)?|[A-Z_]+\d?|([a-z]+[_./-])+[a-z]*\d{0,4}", value):
        return False  # A date, or the name of a variable or a file.
    return _looks_made_up(value) or _switches(value) > len(value) / 3


def _switches(token: str) -> int:
    """How often the text changes between upper case, lower case and digits."""
    kinds = [(character.isupper(), character.isdigit()) for character in token]
    return sum(left != right for left, right in pairwise(kinds))


def _is_random(match: re.Match[str]) -> bool:
    token = match[0]
    mixed = all(re.search(kind, token) for kind in (r"[a-z]", r"[A-Z]", r"\d", r"[G-WYZg-wyz]"))
    public = re.search(r"(ssh-\S+|nistp\d+) $|(?i:sha\d+)\W+$", _before(match))
    in_url = re.search(r"://\S*$", _before(match, 200))
    return mixed and not (public or in_url) and _switches(token) > len(token) * 0.45


def _before(match: re.Match[str], reach: int = 32) -> str:
    return match.string[max(0, match.start() - reach) : match.start()]


def _is_not_labelled_otherwise(match: re.Match[str]) -> bool:
    return not _OTHER_NUMBER.search(_before(match))


def _is_card(match: re.Match[str]) -> bool:
    digits = re.sub(r"\D", "", match["digits"])
    if not _CARD_ISSUER.fullmatch(digits):
        return False
    return luhn.is_valid(digits) and _is_not_labelled_otherwise(match)


def _is_iban(match: re.Match[str]) -> bool:
    code = match[0].replace(" ", "")
    return mod_97_10.is_valid(code[4:] + code[:4]) and _is_not_labelled_otherwise(match)


def _exact(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE | re.ASCII)


def _any_case(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE | re.ASCII | re.IGNORECASE)


RULES = {
    "private_key": Rule(
        ("key",),
        _exact(
            r"(?:BEGIN|END)[A-Z0-9 ]{1,24}PRIVATE\ KEY|PuTTY-User-Key-File-|AGE-SECRET-KEY-1\w{20}"
        ),
    ),
    "api_key": Rule(_TOKEN_RUN, _exact(_VENDOR_KEY)),
    "access_token": Rule(("eyj", "bearer", "authoriz"), _exact(_ACCESS_TOKEN)),
    "url_password": Rule(
        ("://",),
        _exact(r"://[^\s/:@]{0,64}+:(?P<value>[^\s/@]{1,128}+)@"),
        lambda match: not _PLACEHOLDER.fullmatch(match["value"]),
    ),
    "password": Rule(("pass", "pw", *FOREIGN_LABELS), _any_case(_PASSWORD), _is_password),
    "labelled_secret": Rule(("key", "token", "secret"), _any_case(_LABELLED_KEY), _is_key),
    "recovery_phrase": Rule(
        ("phrase", "mnemonic"),
        _any_case(
            rf"(?:(?:seed|recovery)\ phrase|mnemonic){_IS}"
            r"(?:(?!(?:the|and|that|with|for)\b)[a-z]{3,8}[, ]{1,2}){11}[a-z]{3}"
        ),
    ),
    "card_number": Rule(_DIGIT_RUN, _exact(_CARD), _is_card),
    "pin": Rule(("NNN", "N N N"), _any_case(_PIN)),
    "social_security_number": Rule(_DIGIT_RUN, _any_case(_SSN), _is_not_labelled_otherwise),
    "iban": Rule(
        _DIGIT_RUN,
        _exact(r"\b[A-Z]{2}\d\d(?:\ ?[A-Z0-9]{4}){3,7}(?:\ ?[A-Z0-9]{1,3})?\b"),
        _is_iban,
    ),
    "random_token": Rule(
        _TOKEN_RUN, _exact(r"(?<![\w+/.-])(?!/)[A-Za-z0-9+/]{40,200}"), _is_random
    ),
}
