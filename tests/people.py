"""A journal full of one person, and a way to search all that is stored."""

from django.apps import apps

from belief_journal import TurnContext
from belief_journal.store.keys import Key


def say(journal, speaker, text, **options):
    return journal.capture(text, context=TurnContext(speaker=speaker), **options).entries


def everything(journal):
    """Every value of the journal's keys and of our tables, in lower case."""
    reads = {b"hash": ["HGETALL"], b"list": ["LRANGE", 0, -1], b"zset": ["ZRANGE", 0, -1]}
    store, found = journal._store, []
    for key in Key:
        kind = store.command("TYPE", key)
        if read := reads.get(kind if isinstance(kind, bytes) else kind.encode()):
            found.append(store.command(read[0], key, *read[1:]))
    found += [list(m.objects.values()) for m in apps.get_app_config("belief_journal").get_models()]
    return repr(found).lower()


def crowd(journal):
    say(
        journal,
        "Priya",
        "My daughter has epilepsy. The router drops the connection.",
        turn_id="t-1",
    )
    say(journal, "Priya", "Ich wohne in Berlin und habe Diabetes.")
    say(journal, "Priya", "We always deploy on Fridays. We are expecting a baby.")
    say(journal, "Ben", "Omar and Priya live in Leeds. I like jazz.", turn_id="reply-to-priya_2")
    say(journal, "Ben", "Carla met Priya yesterday. She has leukemia.")
    journal.append("Ben said that PRIYA has cancer", subjects=["ben"])
    journal.retract(journal.append("Priya owes rent").id)
    journal.supersede(journal.append("She rows", subjects=["priya"]).id, "She sculls")
    journal.beliefs.upsert("emergency contact", {"name": "Priya"}, subject="ben")
    journal.beliefs.upsert("diet", "vegan", subject="ben", source="told by Priya")
    about = {"project": "atlas", "author": {"mail": "priya.r@example.com"}, "priyaScore": 3}
    kept = journal.append("The launch is in May", metadata=about, by="Priya", tags=["u:priya"])
    journal.confirm(kept.id, reason="Priya saw the plan", by="ben")
    journal.erase(journal.append("A slip").id, by="priya")
    journal.reconcile()
    say(journal, "Ben", "Priya has gout. Kai plays chess.", defer=True)
    return kept
