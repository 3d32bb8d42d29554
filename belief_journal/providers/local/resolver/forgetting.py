"""Reads a request to forget something."""

from __future__ import annotations

from belief_journal.core.turns import FORGET, TAKES_BACK
from belief_journal.language.patterns import pattern
from belief_journal.providers.local.resolver.excerpts import Excerpt
from belief_journal.providers.local.resolver.worth import REQUEST

_FORGET = pattern(
    r"""(?:(?:please|just|actually|oh|god|can you|could you|you can|i want you to
    |i'd like you to),? )*
    (?:forget|(?:don't|do not) (?:remember|store|save|keep)
    |(?:delete|erase|remove|wipe|scrub|clear|drop)(?=.* (?:memory|info|information|record
    |i (?:said|told|mentioned))))\b
    (?! to\b| it\W*$)(?: about)?(?: (?:what|everything|anything|all|the \w+
    |that \w+(?= about| i\b)))?
    (?: (?:that )?i(?:'ve)? (?:ever |just )?(?:said|told you|mentioned))?(?: (?:about|that))? ?
    (?P<what>.*?)
    (?: (?:information|info|thing|stuff|details?))?(?: from (?:your )?(?:memory|records?))?
    (?:,? please)?[\s.!?]*"""
)
_OF_MEMORY = pattern(r"\b(?:i|my|me|we|our|memory|info|information|record)\b")
_JUST_SAID = pattern(r"\b(?:that|what i (?:just )?(?:said|told you))\W*(?:please\W*)?$")


def request_to_forget(said: Excerpt) -> tuple[Excerpt, str] | None:
    """What is to be forgotten, and the reason to give for not storing the clause."""
    match = _FORGET.fullmatch(said.text)
    if match is None:
        return None
    what = said.group(match, "what")
    if not what and _JUST_SAID.search(said.text):
        return said, TAKES_BACK
    # "Forget Paris, what about Rome?" only changes the subject.
    own = what and (_OF_MEMORY.search(said.text) or what.clause.subject)
    return (what, FORGET) if own else (said, REQUEST)
