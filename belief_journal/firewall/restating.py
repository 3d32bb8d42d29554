"""Restates the other ways to label a value as `label: value`, which is what the rules read.

`label value`, with no colon, is a weaker hint: the rules then want a value that looks made up.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

import regex

from belief_journal.language.lexicon import word_set

FOREIGN_LABELS = (
    *word_set(
        """passwort kennwort wachtwoord contraseña contrasena senha palavra-passe lösenord
        adgangskode passord salasana hasło haslo heslo jelszó şifre sifre parolă пароль 密码 密碼
        パスワード 暗証番号 비밀번호 비번 סיסמה पसवरड รหสผาน"""
    ),
    *("mot de passe", "parola d'ordine", "kata sandi", "mật khẩu", "كلمة المرور", "كلمة السر"),
)
"""The word for password, without the combining marks that the scanner removes."""

_FOREIGN = regex.compile(
    r"""\L<labels>\p{Latin}{0,3}+
    (?:[^\n:=]{0,40}?(?P<joiner>
        [:=是为為は는은] | \s-\s | (?<=\s)(?:ist|lautet|is|es|est|c'est|é|è|är|er|to|je|adalah|là
        |это|هي|היא)(?=\s)
    ))?
    [\s:]{0,4}+(?P<value>[!-~]{3,80}+(?!\p{Latin})|[\p{Latin}\p{Cyrillic}\d]{3,80}+)
    (?P<more>\ \w)?""",
    regex.VERBOSE | regex.IGNORECASE,
    labels=FOREIGN_LABELS,
)
# How the commonest remarks about a password begin: wrong, safe, weak, expired, forgotten.
_FOREIGN_REMARK = re.compile(
    r"""(?:in|un|on)?(?:corre[ct]|segur|sicher|sicur|veilig|v[aá]lid|g[uü]ltig|geldig)
    | falsch|fout|faux|fel|forkert|errad|errat|sbagliat|salah|weg|neu|nieuw|nuev|nouveau|nov[ao]
    | schwach|zwak|d[eé]b[io]l|faible|frac|stark|sterk|fuerte|fort|kur[zt]|[ck]o?u?rt|lan?r?g|long
    | abgelaufen|verlopen|expir|caduc|scadut|vergess?en|oubli|olvid|ge[aä]ndert|gesperrt|blo[qc]
    | geheim|se[cg]ret|priva|obliga|obriga|requi|erforderlich|f[aá]cil|dif+[ií]cil|einfach|simple
    | не[вп]|забы|слаб""",
    re.VERBOSE | re.IGNORECASE,
)

_SECRET = r"""(?:pass(?:word|phrase|code)|pin(?:\ number|\ code)?|cv[vc]2?|otp
    | (?:security|verification|one-time|2fa|recovery|backup)\ code
    | (?:api|access|secret)[\ _-]?key|token)"""
_ASKED = re.compile(
    rf"""\b(?:what(?:'s|\ is|\ was)|enter|give|tell|send|provide|type|share|confirm|need|have|read)
    (?:\ [\w'-]{{1,20}}+){{0,5}}?\ (?P<label>{_SECRET})
    (?:,?\ (?:for|to|on|of|from|at|and|so|again|please)\b[^.?!:\n]{{0,60}}+)?[.?!:]
    (?=(?P<reply>.{{1,240}}))""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_REPLY = re.compile(
    r"""(?:.{0,80}?(?:^|[.,!?:])\s{0,8}+(?:it'?s|it\ is|that'?s|(?:it|that)\ (?:sh|w)ould\ be)\s
    | (?:[^\n]{0,80}?[.,!?])??\s{1,8}+(?=\S{3,80}+(?:\s*+$|(?<=\d[.,]))))(?P<value>\S.{0,80})""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)

_EMPHASIS = re.compile(r"(?<![*\w])(\*{1,3}+|_{1,2}+|`)(?=\w)([^*`\n]{1,80}?)\1")
_ATTRIBUTES = re.compile(r"""(?:name|id|key)=["']([\w.-]{1,40}+)["'][^<>]{0,80}?(?:value=|>)""")
_ELEMENT = re.compile(r"<([\w:.-]{1,40}+)[^<>]{0,80}+>\s{0,16}+([^<>]{1,200}+)(?=</\1>)")
_NEXT_CELL = re.compile(r":?</(?:t[dh]|dt|key|label)>\s{0,16}+(?=<)")
_TAG = re.compile(r"</?(?:b|i|u|em|strong|code|span|t[dh]|d[dt]|string)\b[^<>]{0,80}+>")
_RULED_LINE = re.compile(r"[\s|:-]+")

_NAMES_A_SECRET = re.compile(r"pass|pwd?\b|\bpin\b|cv[vc]|secret|token|key", re.IGNORECASE)
_NAME_PARTS = re.compile(r"[A-Z]?[^\W_A-Z]+|[A-Z]+(?![a-z])")
_WHICH_ONE = word_set(
    """new old current previous next value values text plain plaintext raw confirm confirmation
    repeat again default initial temporary from to before after"""
)
_PROSE = word_set("a an the is are was has have her his their my in to of it for with")


def restatements(text: str) -> Iterator[str]:
    """What a text says by markup, in a table, in reply to a question or in another language."""
    unmarked = _without_markup(text)
    found = [*_table_cells(unmarked), *_replies(unmarked)]
    for restated in (unmarked, *found):
        if restated != text:
            yield restated
        yield from _in_english(restated)


def under_label(label: str, value: str) -> str:
    """A value that is filed under a name, such as a topic. A sentence about it is not the value."""
    words = value.split()
    is_sentence = len(words) > 1 and (value[0].isupper() or not _PROSE.isdisjoint(words))
    return f"{label} {words[-1]}" if is_sentence else f"{label}: {value}"


def nested_label(outer: str, name: str) -> str:
    """What stands before a JSON value under `name`, when `outer` stands before its object."""
    parts = [part for part in _NAME_PARTS.findall(name[-80:]) if part.lower() not in _WHICH_ONE]
    if not parts:
        return outer
    own = " ".join(parts).removesuffix("s" if parts[-1].lower() != "pass" else "")
    if _NAMES_A_SECRET.search(outer) and not _NAMES_A_SECRET.search(own):
        return outer.rstrip(": ") + " "
    return own + ": "


def _without_markup(text: str) -> str:
    if "<" in text:
        text = _TAG.sub("", _NEXT_CELL.sub(": ", text))
        text = _ELEMENT.sub(r" \1: \2 ", _ATTRIBUTES.sub(r" \1: ", text))
    return _EMPHASIS.sub(r"\2", text)


def _table_cells(text: str) -> Iterator[str]:
    heading: list[str] = []
    for line, following in pairwise([*text.splitlines(), ""]) if "|" in text else ():
        cells = [cell.strip() for cell in line.strip().strip("|").split("|")]
        if "|" not in line:
            heading = []
        elif "-" in following and _RULED_LINE.fullmatch(following):
            heading = cells
            yield " ".join(cells)
        elif not _RULED_LINE.fullmatch(line):
            pairs = [*zip(heading, cells, strict=False), *pairwise(cells)]
            yield " ; ".join(under_label(label[-40:], cell) for label, cell in pairs if cell)


def _replies(text: str) -> Iterator[str]:
    for asked in _ASKED.finditer(text):
        if reply := _REPLY.match(asked["reply"]):
            yield f"{asked['label']}: {reply['value']}"


def _in_english(text: str) -> Iterator[str]:
    for found in _FOREIGN.finditer(text):
        value = found["value"]
        is_whole_answer = found["joiner"] and not found["more"] and not _FOREIGN_REMARK.match(value)
        if is_whole_answer or re.search(r"\d{4}|\w{3}\d|\d\w{1,20}[\d!@#$%]", value):
            yield f"password: {value}"
