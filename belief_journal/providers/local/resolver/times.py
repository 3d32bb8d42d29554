"""Pins a sentence's dates, and says whether each is an onset, a deadline or a mention."""

from __future__ import annotations

import re
from datetime import datetime, timedelta

from belief_journal.core.turns import Reference, ReferenceKind, ResolutionStatus, TemporalRole, Turn
from belief_journal.language import lexicon
from belief_journal.language.dates import DateMention, Lean, find_dates
from belief_journal.language.dates.vocabulary import WEEKDAYS
from belief_journal.language.gist import gist
from belief_journal.language.inflection import is_past, third_person
from belief_journal.language.lexicon import word_set
from belief_journal.language.naming import terms_of
from belief_journal.language.patterns import pattern
from belief_journal.language.words import Sentence, is_adverb
from belief_journal.providers.local.resolver.excerpts import Excerpt
from belief_journal.providers.local.resolver.rewrite import Rewrite

_ONSET = re.compile(
    r"\b(?:since|as of|as from|effective|(?:starting|beginning)(?: from| on| in)?) (?:the )?$"
)
_FROM_THEN_ON = re.compile(r" (?:on(?= ?(?:$|[,.!]|i\b|we\b))|onwards?|forward)")
_DEADLINE = re.compile(
    r"\b(?:by|due(?: on| by| in| at)?|no later than|deadline\b.{0,40}\b(?:is|to|on|now)|deadline:)"
    r" (?:the |\d\d?(?::\d\d)? ?[ap]m (?:on )?)?$"
)
_RESCHEDULED = re.compile(
    r"\b(?:moved|pushed|postponed|slipped|delayed|extended|(?:re)?scheduled|planned|set|booked)"
    r"(?: back| up| forward)?(?: from .{1,30})? (?:to|for|until|from) (?:the )?$"
)
_ARRANGED = re.compile(
    r"\b(?:booked|(?:re)?scheduled|planned|set|arranged|reserved|ordered|registered|signed up|invited|got|bought|made|pencill?ed|confirmed|put)\b.{0,50} for (?:the )?$"
    r"|\b(?:moved|pushed|postponed|delayed|extended|bumped|changed|switched|shifted|rescheduled|brought)\b.{0,50} (?:to|until) (?:the )?$"
    r"|\b(?:decided|agreed|promised|offered|asked \w+|told \w+|invited \w+|signed up|arranged) to\b"
)
_YEARLY = re.compile(r"\b(?:birthday|anniversary|born|annual(?:ly)?|(?:every|each) year)\b")
_HABITUAL = word_set(
    "always usually never often every each weekly normally typically prefer prefers"
)
_AHEAD = lexicon.MODALS | word_set(
    "won't can't going plan plans planning please let need needs want wants hope hoping due schedule upcoming"
)
_OVERDUE_DAYS = 21


def resolve_times(rewrite: Rewrite, said_at: datetime) -> None:
    sentence = rewrite.sentence
    text = sentence.text
    found: dict[Lean, list[DateMention]] = {"nearest": find_dates(text, said_at)}
    for seen in found["nearest"]:
        before = text[max(0, seen.start - 60) : seen.start].lower()
        if _recurs(sentence, seen):
            continue
        role = _role(before, text[seen.end :].lower())
        lean = _lean(sentence, seen, before, role)
        way = lean or "future"
        if way not in found:
            found[way] = find_dates(text, said_at, lean=way)
        mention = next((m for m in found[way] if m.start == seen.start), None)
        if mention and not (mention.absolute and role is TemporalRole.mention and not mention.day):
            _pin(rewrite, mention, role, _doubt(mention, lean, said_at))


def _pin(rewrite: Rewrite, mention: DateMention, role: TemporalRole, doubt: str | None) -> None:
    surface = rewrite.sentence.text[mention.start : mention.end]
    gloss = str(mention.day) if role is TemporalRole.onset and mention.grain != "day" else ""
    gloss = gloss or mention.gloss
    status = ResolutionStatus.assumed if doubt else ResolutionStatus.resolved
    pinned = mention.day is not None
    rewrite.references.append(
        Reference(
            kind=ReferenceKind.relative_time,
            surface=surface,
            start=mention.start,
            end=mention.end,
            status=status if pinned else ResolutionStatus.indeterminate,
            resolved_text=str(mention.day) if pinned else None,
            day=mention.day,
            temporal_role=role,
            assumption=f"assumed {surface!r} is {mention.day}: {doubt}"
            if pinned and doubt
            else None,
        )
    )
    # A full date in words still gets its gloss, since "4/22/27" is not plain to every reader.
    plain = mention.absolute and (mention.grain != "day" or str(mention.day) in surface)
    if pinned and not plain:
        owns = re.match(r"['’]s\b", rewrite.sentence.text[mention.end : mention.end + 3])
        at = mention.end + (2 if owns else 0)
        rewrite.replace(at, at, f" ({gloss.strip('()')})" if owns else f" {gloss}")


def _recurs(sentence: Sentence, mention: DateMention) -> bool:
    """A birthday or a habit has no one date."""
    surface = sentence.text[mention.start : mention.end].lower()
    if mention.other_day is None or surface.startswith(("this", "next", "last")):
        return False
    before = sentence.text[max(0, mention.start - 8) : mention.start].lower()
    if before.endswith(("since ", "as of ")):
        return False
    habit = any(word.low in _HABITUAL for word in sentence)
    yearly = _YEARLY.search(sentence.text.lower()) and "party" not in sentence.text
    return habit or bool(yearly and surface not in WEEKDAYS)


def _role(before: str, after: str) -> TemporalRole:
    if _ONSET.search(before) or (before.endswith("from ") and _FROM_THEN_ON.match(after)):
        return TemporalRole.onset
    return TemporalRole.deadline if _DEADLINE.search(before) else TemporalRole.mention


def _lean(sentence: Sentence, mention: DateMention, before: str, role: TemporalRole) -> Lean | None:
    """Which way the cue or the tense points, if it does."""
    if re.search(r"\bsince (?:the )?$", before):
        return "past"
    if _RESCHEDULED.search(before) or _ARRANGED.search(before):
        return "future"
    earlier = [p for p, word in enumerate(sentence) if word.end <= mention.start]
    later = [p for p, word in enumerate(sentence) if word.start >= mention.end]
    for place in (*reversed(earlier[-20:]), *later[:20]):
        word, previous = sentence[place], sentence[place - 1]
        if word.low in ("was", "were") or (
            word.low == "been" and role is not TemporalRole.deadline
        ):
            return "past"
        if word.low in _AHEAD - {"may"} or word.clitic == "ll":
            return "past" if previous.low in ("was", "were") else "future"
        # After "be" or a noun, "filed" is a participle and has no tense.
        while is_adverb(previous.low) or previous.low in ("so", "all", "not"):
            previous = sentence[sentence.words.index(previous) - 1]
        passive = previous.low in (
            "be",
            "is",
            "are",
            "am",
            "get",
            "getting",
            "being",
        ) or previous.clitic in ("m", "re")
        passive = passive or previous.low in lexicon.DETERMINERS - {"that", "this"}
        passive = passive or (
            word.low == "got" and bool(previous.clitic or previous.low in ("have", "has"))
        )
        if passive and word.low.endswith("ing") and previous.low in ("is", "are", "am", "i", "we"):
            return "future"
        if is_past(word.low) and not passive and role is not TemporalRole.deadline:
            return "past"
    if role is TemporalRole.deadline or before.endswith(("starting ", "until ")):
        return "future"
    return None


def _doubt(mention: DateMention, lean: Lean | None, said_at: datetime) -> str | None:
    if mention.assumption or mention.day is None or mention.other_day is None:
        return mention.assumption
    chosen, other = (abs((day - said_at.date()).days) for day in (mention.day, mention.other_day))
    # "Due on 3 March", said on 5 March, is as likely late as a year off.
    if lean is None or other <= _OVERDUE_DAYS < chosen - _OVERDUE_DAYS:
        return f"it does not mean {mention.other_day}"
    return None


_BEGINS = pattern(
    r"""(?P<who>i|we|[\w-]+)(?:'m|'re|'s|'ll| am| are| is| will)?(?: be)?(?: \w+ly)? 
    (?:(?P<job>(?:start|starts|starting|begin|beginning)(?: (?:work|working|(?:my|a|the) (?:new )?(?:job|role|gig)))? (?:at|with))
    |(?:move|moves|moving|relocate|relocating)(?: back)?(?: from [\w ]+?)? to)(?<! to be) (?P<where>(?!the\b|an?\b|\d)[^,;]{2,40}?)
    (?: (?:on|in|from|at|as of|starting))?(?: the)? $"""
)
_LASTS_UNTIL = pattern(
    r"\b(?:until|till|through|thru|back (?:on|by|in)|ends? (?:on)?|for the rest of|for) ?(?:the )?$"
)
_LASTS_FOR = pattern(
    r"\bfor (?:the (?:next|coming) |another |the )?(?P<span>(?:a |an |\d+ |\w+ |a few |a couple (?:of )?)?(?:day|night|week|weekend|fortnight|month)s?)\b(?! now)"
)
_PASSES = pattern(
    r"""\b(?:(?:have|has|got|caught|with|fighting|nursing) (?:an?|the|this) (?:\w+ ){0,2}(?:cold|flu|headache|fever|cough|hangover|sore throat|bug|migraine)\b(?! \w+s?\b(?<!today)(?<!again)(?<!now))
    |(?:'m|am|is|'re|are|feeling)(?: \w+)? (?:sick|ill|unwell|hungover|jet-?lagged|tired|exhausted|stressed|swamped|running late|stuck (?:in|at|on))\b(?! of)
    |(?:'m|am|'re|are)(?: currently| still)? (?:at the (?:airport|station|gym|office|store|shops?|doctor's|dentist)|on (?:the (?:train|bus|plane|way)|my way|holiday|vacation)))"""
)
_DAYS_OF_A_PASSING_STATE = 14


def outcome(clause: Excerpt, said_at: datetime) -> Excerpt | None:
    """What will hold once a dated change has come: "I work at Birch since 1 May"."""
    for mention in find_dates(clause.text, said_at, lean="future")[:1]:
        match = _BEGINS.fullmatch(clause.text[: mention.start])
        if match and mention.day and mention.day > said_at.date():
            plural = match["who"].lower() in ("i", "we")
            if not (plural or Sentence(clause.text).is_name(0)):
                return None
            verb = "work" if match["job"] else "live"
            link = f" {verb if plural else third_person(verb)} {'at' if match['job'] else 'in'} "
            when = clause[mention.start : mention.end]
            return (
                clause.group(match, "who") + link + clause.group(match, "where") + " as of " + when
            )
    return None


def end_of(clause: Excerpt, turn: Turn) -> datetime | None:
    """When a passing state is over: "in Rome until Friday", "on call this week", "a cold"."""
    found, today = gist(clause.clause, clause.tokens), turn.said_at.date()
    mentions = [m for m in find_dates(clause.text, turn.said_at, lean="future") if m.last_day]
    if mentions and mentions[0].day and outcome(clause, turn.said_at):
        return turn.start_of(mentions[0].day)
    plans_to_be = found.kind == "task" and clause.clause.modal == "will" and found.verb == "be"
    lasts = _PASSES.search(clause.text) or "for the next" in clause.text
    if (
        (found.kind != "state" and not plans_to_be and not lasts)
        or found.stance
        or (found.ended is not None and not lasts)
    ):
        return None
    last = None
    for mention in mentions[-1:]:
        before = clause.text[: mention.start]
        if (
            _role(before.lower(), "") is TemporalRole.mention
            and mention.last_day
            and mention.last_day >= today
        ):
            person = clause.clause.subject and (
                clause.clause.subject[0].word in lexicon.SUBJECT_PRONOUNS
                or Sentence(clause.text).is_name(0)
            )
            is_about = found.verb in (
                "be",
                "stay",
                "work",
                "visit",
                "cover",
                "travel",
                "feel",
                "babysit",
                "house",
            ) and bool(terms_of(found.rest) or len(found.rest) > 3 or found.verb != "be")
            passing = (
                mention.day is not None
                and mention.day <= today
                and not mention.repeats
                and (clause.clause.ongoing or found.verb in ("be", "have", "feel"))
            )
            if (
                (
                    _LASTS_UNTIL.search(before)
                    and not _ARRANGED.search(before.lower())
                    and not (before.endswith("for ") and not person)
                )
                or (person and is_about)
                or (passing and not _NEW_FROM_TODAY.search(clause.text))
            ):
                last = mention.last_day
    if (
        last is None
        and (match := _LASTS_FOR.search(clause.text))
        and not clause.clause.perfect
        and (clause.clause.ongoing or found.verb == "be" or "next" in match[0])
    ):
        span = match["span"] if " " in match["span"] else f"a {match['span']}"
        last = next((m.day for m in find_dates(f"in {span}", turn.said_at)), None)
    if last is None and _PASSES.search(clause.text) and not clause.clause.scopes:
        last = today + timedelta(days=_DAYS_OF_A_PASSING_STATE)
    return turn.start_of(last + timedelta(days=1)) if last else None


_NEW_FROM_TODAY = pattern(
    r"\b(?:start|begin|mov|join|launch|turn|gett|switch)\w*|\bfirst day|\b(?:am|'m|is) \d"
)
