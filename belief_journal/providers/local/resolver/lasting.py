"""Says when a passing state is over, and what will hold once a dated change has come."""

from __future__ import annotations

from datetime import date, datetime, timedelta

from belief_journal.core.turns import TemporalRole, Turn
from belief_journal.language import lexicon
from belief_journal.language.dates import DateMention, find_dates
from belief_journal.language.gist import Gist
from belief_journal.language.inflection import third_person
from belief_journal.language.naming import terms_of
from belief_journal.language.patterns import pattern
from belief_journal.language.words import Sentence
from belief_journal.providers.local.resolver.excerpts import Excerpt
from belief_journal.providers.local.resolver.times import ARRANGED, role_of

_BEGINS = pattern(
    r"""(?P<who>[\w-]+)(?:'m|'re|'s|'ll| am| are| is| will)?(?: be)?(?: \w+ly)?\s
    (?:(?P<job>(?:start|starts|starting|begin|beginning)(?: (?:work|working
    |(?:my|a|the) (?:new )?(?:job|role|gig)))? (?:at|with))
    |(?:move|moves|moving|relocate|relocating)(?: back)?(?: from [\w ]+?)? to) (?P<where>
    (?!the\b|an?\b|\d)[^,;]{2,40}?)(?: (?:on|in|from|at|as of|starting))?(?: the)? $"""
)
_UNTIL = pattern(r"\b(?:until|till|through|back (?:on|by|in)|for the rest of) (?:the )?$")
_FOR_A_TIME = pattern(
    r"""\bfor (?P<ahead>the (?:next|coming) |another )?(?:the )?
    (?P<count>a few |a couple (?:of )?|couple (?:of )?|\w+ )?
    (?P<unit>day|night|week|weekend|fortnight|month)s?\b(?! now)"""
)
_PASSES_BY_ITSELF = pattern(
    r"""\b(?:(?:have|has|got|caught|with|fighting|nursing) (?:an?|the|this) (?:\w+ ){0,2}
    (?:cold|flu|headache|fever|cough|hangover|sore throat|stomach bug|migraine)\b
    (?! (?!today|again|now|this|right|since|and|at)\w)|(?:'m|am|is|'re|are|feeling)
    (?: \w+)? (?:sick|ill|unwell|hungover|jet-?lagged|tired|exhausted|stressed|swamped|running late
    |stuck (?:in|at|on))\b(?! of)|(?:'m|am|'re|are)(?: currently
    | still)? (?:at the (?:airport|station|gym|office|store|shops?|doctor's|dentist)
    |on (?:the (?:train|bus|plane|way)|my way|holiday|vacation)))"""
)
_BEGINS_SOMETHING = pattern(
    r"\b(?:start|begin|mov|join|launch|turn|gett|switch)\w*|\bfirst day|\b(?:am|'m|is) \d"
    r"|\bfrom\b(?! home| an? | my )"
)
_SAYS_WHERE = lexicon.word_set("stay work visit cover travel feel babysit")
_DAYS_OF_A_PASSING_STATE = 14


def outcome(clause: Excerpt, turn: Turn) -> tuple[Excerpt, date] | None:
    """ "I work at Birch as of 1 May" for "I start at Birch on 1 May", and that day."""
    for mention in find_dates(clause.text, turn.said_at, lean="future")[:1]:
        match = _BEGINS.fullmatch(clause.text[: mention.start])
        if not (match and mention.day and mention.day > turn.said_at.date()):
            continue
        verb, link = ("work", "at") if match["job"] else ("live", "in")
        if match["who"].lower() not in ("i", "we"):
            if not Sentence(clause.text).is_name(0):
                continue
            verb = third_person(verb)
        state = clause.group(match, "who") + f" {verb} {link} " + clause.group(match, "where")
        return state + " as of " + clause[mention.start : mention.end], mention.day
    return None


def end_of(clause: Excerpt, turn: Turn) -> datetime | None:
    """When a passing state is over: "in Rome until Friday", "on call this week", "a cold"."""
    if coming := outcome(clause, turn):
        return turn.start_of(coming[1])
    last = _last_day(clause, turn)
    return turn.start_of(last + timedelta(days=1)) if last else None


def _last_day(clause: Excerpt, turn: Turn) -> date | None:
    said, today = clause.gist, turn.said_at.date()
    passes, span = _PASSES_BY_ITSELF.search(clause.text), _FOR_A_TIME.search(clause.text)
    will_be = said.verb == "be" and clause.clause.modal == "will"
    is_a_state = clause.clause.mood == "fact" and said.kind != "task" and not said.stance
    if not (is_a_state or will_be or passes or (span and span["ahead"])):
        return None
    for mention in find_dates(clause.text, turn.said_at, lean="future")[-1:]:
        if mention.last_day and mention.last_day >= today and _ends_with(clause, mention, today):
            return mention.last_day
    if span and (
        span["ahead"] or ((said.ongoing or said.verb == "be") and not clause.clause.perfect)
    ):
        ends = find_dates(f"in {span['count'] or 'a '}{span['unit']}", turn.said_at)
        return ends[0].day if ends else None
    habitual = clause.clause.scopes
    return today + timedelta(days=_DAYS_OF_A_PASSING_STATE) if passes and not habitual else None


def _ends_with(clause: Excerpt, mention: DateMention, today: date) -> bool:
    """Whether a date is how long a state lasts, and not when something is due, held or begun."""
    before, said = clause.text[: mention.start].lower(), clause.gist
    if role_of(before, "") is not TemporalRole.mention or ARRANGED.search(before):
        return False
    if _UNTIL.search(before):
        return True
    if said.kind == "event" or said.ended is not None or _BEGINS_SOMETHING.search(clause.text):
        return False
    of_a_person = _is_of_a_person(clause, said)
    says_where = said.verb in _SAYS_WHERE or (said.verb == "be" and bool(terms_of(said.rest)))
    is_now = mention.day is not None and mention.day <= today and not mention.repeats
    return (of_a_person and says_where) or (
        is_now and (said.ongoing or said.verb in ("be", "have"))
    )


def _is_of_a_person(clause: Excerpt, said: Gist) -> bool:
    pronoun = bool(said.subject) and said.subject[0].word in lexicon.SUBJECT_PRONOUNS
    return pronoun or Sentence(clause.text).is_name(0)
