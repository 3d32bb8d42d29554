"""Short ways to say what a test expects to be believed."""

from belief_journal.index.rows import KEYS


def believed(journal, *query, **options):
    """The statements on the sheet, sorted."""
    claims = journal.sheet(*query, **{"limit": 1000, **options}).claims
    return sorted(claim.statement for claim in claims)


def only(journal, **options):
    (claim,) = journal.sheet(**options).claims
    return claim


def annotation(journal, entry, kind):
    (found,) = [note for note in journal.annotations(entry.id) if note.kind == kind]
    return found


def index_rows(agent_id="agent-1"):
    """Every row of the index, without its primary key."""
    return {
        model.__name__: sorted(
            repr({name: value for name, value in row.items() if name != "id"})
            for row in model.objects.filter(agent_id=agent_id).values()
        )
        for model in KEYS
    }
