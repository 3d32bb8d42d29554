"""The scene that capture's tests share: Tuesday 1 September 2026, in Los Angeles."""

from belief_journal.capture import TurnContext, WindowTurn, generate_candidates, resolve_references
from tests.stand_in import keeping, reading

TUESDAY = "2026-09-01T10:00:00-07:00"
DANA = "How's Dana settling in on Atlas?"
REPORTS = "Priya sent the Atlas onboarding report and the Q3 status report."
PASSWORD = "hunter" + "2!x"


def context(*window, speaker="user", at=TUESDAY, timezone="America/Los_Angeles", other="agent"):
    turns = [WindowTurn(f"w-{index}", other, text) for index, text in enumerate(window)]
    return TurnContext(speaker=speaker, captured_at=at, timezone=timezone, window=turns)


def resolve(text, *window, **header):
    """The resolution of the text's last sentence."""
    candidate = generate_candidates("t-41", text)[-1]
    return resolve_references(candidate, text, context(*window, **header))


def reference(surface, status="resolved", kind="pronoun", **fields):
    blank = dict.fromkeys(("resolved_text", "assumption", "question"))
    blank |= {"temporal_role": "none", "candidates": []}
    return {"kind": kind, "surface": surface, "status": status, **blank, **fields}


def dated(surface, day, role):
    return reference(surface, kind="relative_time", resolved_text=day, temporal_role=role)


def claim(statement, *references, **fields):
    return {"statement": statement, "references": references, "claim_type": "trait"} | fields


def replying(*claims, **fields):
    """A model that makes these claims of a sentence. They cite all of it, unless they say."""
    return reading(lambda said: {"claims": [{"words": said} | c for c in claims], **fields})


as_said = reading(keeping)


def chat(journal, *texts, speaker="user", timezone="UTC"):
    """Sends the texts as one transcript, a day apart, and reconciles. Returns what each gave."""
    messages = [
        {
            "role": "user",
            "name": speaker,
            "content": text,
            "captured_at": f"2026-03-{day:02}T12:00Z",
        }
        for day, text in enumerate(texts, 2)
    ]
    turns = journal.capture_messages(messages, timezone=timezone)
    journal.reconcile()
    return turns


def told(journal, **options):
    """The sheet's statements as one text, without those that it marks as in doubt."""
    claims = journal.sheet(limit=100, **options).claims
    return " | ".join(sorted(claim.statement for claim in claims if not claim.uncertain))
