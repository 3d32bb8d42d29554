"""Whether two clauses are about the same person, so that one could end the other."""

from __future__ import annotations

from collections.abc import Sequence

from belief_journal.language import lexicon
from belief_journal.language.gist import Gist
from belief_journal.language.lexicon import meanings, word_set
from belief_journal.language.naming import Terms, names_in, terms_of
from belief_journal.language.token import Token, keys_of

_USER = frozenset({"user"})
_GROUP = frozenset({"we"})
_PEOPLE = (lexicon.RELATIONS | meanings.PEOPLE | meanings.FIRST_NAMES | lexicon.TITLES) - _USER
_WHAT_PEOPLE_DO = lexicon.LIKING | word_set(
    "live work drive have own use take play speak study teach go need want sell quit leave join manage lead smoke"
)


def party(said: Gist) -> Terms:
    """The words for the person whom a clause is about. Empty if it is about a thing of nobody's."""
    subject, keys = said.subject, keys_of(said.subject)
    owner = subject[: keys.index("'s")] if "'s" in keys else subject
    relatives = {key for key in keys[len(owner) :] if key in _PEOPLE}
    if relatives and (keys[-1] in _PEOPLE or subject[-1].capital or keys.count("'s") > 1):
        # "The user's son Caleb", and "the user's son is Caleb".
        is_named = (
            said.verb == "be" and 0 < len(said.rest) <= 2 and said.rest[0].key not in lexicon.LINKS
        )
        return terms_of(subject[len(owner) :]) | (names_in(said.rest) if is_named else frozenset())
    own = set(keys_of(owner))
    if own & {"user", "we"}:
        return _USER if "user" in own else _GROUP
    bare = 0 < len(owner) <= 2 and owner[0].capital and owner[0].word not in lexicon.DETERMINERS
    acts = (
        said.verb in _WHAT_PEOPLE_DO or said.stance or said.kind == "task" or owner is not subject
    )
    return terms_of(owner) if own & _PEOPLE or (bare and acts) else frozenset()


def same_party(old: Gist, new: Gist) -> bool:
    ours, theirs = party(old), party(new)
    named = new.terms | set(keys_of(new.tokens)) & _USER
    if not ours or ours & named or _GROUP in (ours, theirs):
        return True
    about = next((words for words in (new.ended, new.changing) if words), new.rest)
    if about is new.subject:
        return not theirs or bool(theirs & old.terms)  # "Rocky died"
    # "The doctor upped the dose" may be about anyone, and "Zed quit Acme" only about Zed.
    return not theirs or (
        _is_definite(about) and not new.ends_verb and (ours == _USER or theirs != _USER)
    )


def _is_definite(words: Sequence[Token]) -> bool:
    return any(token.word == "the" for token in words[:2]) or any(t.sort == "code" for t in words)
