"""Search by meaning, with an embedder that knows a few topics."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from belief_journal import Journal
from belief_journal.embeddings import matrix, similar
from belief_journal.store import vectors
from belief_journal.store.journal import Store
from belief_journal.store.snapshot import Snapshot
from tests.reading import believed

TOPICS = ({"dog", "puppy", "hound"}, {"tea", "brew"}, {"oslo", "lima", "city"})
DOG, TEA = "Pia has a dog", "Kai likes tea"


class Topics:
    def __init__(self, name="topics", topics=TOPICS):
        self.name, self.topics, self.texts, self.refuses = name, topics, [], ()

    def embed(self, texts):
        if any(word in text for word in self.refuses for text in texts):
            raise ConnectionError(f"Cannot embed {texts}")
        self.texts += texts
        return [
            [*(float(bool(topic & set(text.lower().split()))) for topic in self.topics), 0.0]
            for text in texts
        ]


@pytest.fixture
def embedder(configure, judge):
    configure(EMBEDDER=(topics := Topics()))
    return topics


def remember(journal, *statements, **fields):
    entries = journal.append_many([{"statement": text, **fields} for text in statements])
    journal.reconcile()
    return entries


def stored(agent_id="agent-1"):
    return sum(len(page) for page in vectors.pages(Store(agent_id)))


def proposed(text):
    return similar.nearest(Snapshot(Store("agent-1")), text, 100, list).closeness


def test_a_claim_is_found_by_a_word_that_it_does_not_use(journal, embedder):
    remember(journal, DOG, TEA)
    assert believed(journal, "puppy") == [DOG]


def test_a_claim_that_is_not_embedded_yet_is_found_by_its_words(journal, embedder):
    journal.append(DOG)
    assert embedder.texts == []
    assert believed(journal, "dog") == [DOG]


def test_each_claim_is_embedded_once(journal, embedder):
    said = [f"Claim number {n}" for n in range(100)]
    remember(journal, *said[:70])
    for statement in said[70:]:
        remember(journal, statement)
    assert embedder.texts == said


def test_the_shortlist_finds_a_rival_that_shares_no_word(journal, embedder, judge):
    old, new = "Home is Oslo", "Relocated to Lima"
    judge.says("update", new, old)
    remember(journal, old, *[f"Filler {n}" for n in range(30)], new, claim_type="trait")
    assert believed(journal, "city") == [new]


def test_dead_claims_are_not_served_but_are_there_for_the_past(journal, embedder, clock):
    replaced, retracted = remember(journal, DOG, "Bo has a hound")
    before = clock.advance(days=1)
    clock.advance(days=1)
    journal.supersede(replaced.id, "Pia has a cat")
    journal.retract(retracted.id)
    journal.reconcile()
    assert believed(journal, "puppy") == []
    assert believed(journal, "puppy", as_of=before) == [DOG]


def test_a_reader_with_tags_finds_only_its_own(journal, embedder):
    remember(journal, DOG, tags=["support"])
    remember(journal, "Bo has a hound", tags=["billing"])
    assert believed(Journal("agent-1", tags=["support"]), "puppy") == [DOG]
    assert believed(Journal("agent-2"), "puppy") == []


@pytest.mark.parametrize("crowd", ["dead", "hidden", "about others"])
def test_claims_that_a_sheet_cannot_show_crowd_out_none_that_it_can(journal, embedder, crowd):
    wanted = "Pia walks her dog to tea"
    remember(journal, wanted, tags=["support"], subjects=["pia"])
    closer = remember(
        journal,
        *[f"hound number {n}" for n in range(130)],
        tags=["billing" if crowd == "hidden" else "support"],
        subjects=["bo" if crowd == "about others" else "pia"],
    )
    for entry in closer if crowd == "dead" else ():
        journal.retract(entry.id)
    reader = Journal("agent-1", tags=["support"])
    assert believed(reader, "puppy", subjects=["pia"], limit=5) == [wanted]


@pytest.mark.parametrize("by_another_process", [False, True])
def test_erasure_removes_the_vector_from_redis_and_from_copies(
    journal, embedder, monkeypatch, by_another_process
):
    dog, _ = remember(journal, DOG, TEA)
    assert len(proposed("puppy")) == 1
    if by_another_process:
        monkeypatch.setattr("belief_journal.erasure.erasing.announce", lambda *_: None)
    journal.erase(dog.id)
    assert stored() == 1
    remember(journal, "Tom lives in Oslo")
    assert proposed("puppy") == {}
    journal.erase_all()
    assert stored() == 0
    remember(journal, "Bo has a hound", "Ada has a puppy")
    assert proposed("brew") == {}
    assert len(proposed("dog")) == 2


def test_a_claim_erased_while_it_is_embedded_leaves_no_vector(journal, embedder, monkeypatch):
    entry, embed = journal.append(DOG), embedder.embed

    def erase_first(texts):
        journal.erase(entry.id)
        return embed(texts)

    monkeypatch.setattr(embedder, "embed", erase_first)
    journal.reconcile()
    assert stored() == 0


def test_another_model_never_reads_the_old_vectors(journal, embedder, configure):
    remember(journal, DOG, TEA)
    configure(EMBEDDER=Topics("reversed", (TOPICS[1], TOPICS[0], TOPICS[2])))
    assert believed(journal, "puppy") == []
    call_command("belief_embed", "agent-1", stdout=StringIO())
    assert believed(journal, "puppy") == [DOG]
    assert stored() == 2


def test_the_worker_embeds_what_was_reconciled_before_there_was_an_embedder(journal, configure):
    remember(journal, DOG)
    with pytest.raises(CommandError, match="no embedder"):
        call_command("belief_embed", "agent-1")
    configure(EMBEDDER=Topics())
    remember(journal, TEA)
    assert believed(journal, "puppy") == [DOG]


def test_an_old_claim_that_cannot_be_embedded_holds_up_no_new_one(journal, configure, caplog):
    remember(journal, DOG)
    configure(EMBEDDER=(topics := Topics()))
    topics.refuses = ["dog"]
    remember(journal, TEA)
    assert [claim.pending for claim in journal.sheet("brew").claims] == [False]
    assert DOG not in caplog.text


def test_in_an_outage_claims_wait_and_the_sheet_ranks_by_words(journal, embedder):
    embedder.refuses = [""]
    remember(journal, DOG)
    sheet = journal.sheet("dog")
    assert [claim.pending for claim in sheet.claims] == [True]
    assert "ranked by words alone" in sheet.warnings[0]
    embedder.refuses = ()
    journal.reconcile()
    assert believed(journal, "puppy") == [DOG]


@pytest.mark.parametrize("reply", [[], [[float("nan")]], [[]], [[[1.0]]]])
def test_nonsense_from_an_embedder_is_not_stored(journal, embedder, monkeypatch, reply):
    monkeypatch.setattr(embedder, "embed", lambda texts: reply)
    remember(journal, DOG)
    assert stored() == 0


def test_a_search_reads_only_what_was_saved_since_the_last(journal, embedder, round_trips):
    remember(journal, *[f"hound number {n}" for n in range(50)])
    round_trips.clear()
    assert len(proposed("puppy")) == 50
    assert len(round_trips) == 2  # The vectors, and the documents of the nearest.


def test_a_copy_that_is_far_behind_is_read_again(journal, embedder):
    remember(journal, DOG)
    query = matrix.pack(matrix.tag_of("topics"), embedder.embed(["puppy"])[0])
    elsewhere = matrix.Matrix(query[: matrix.TAG_SIZE], len(query))
    elsewhere.refresh(Store("agent-1"))
    for n in range(70):
        remember(journal, f"hound number {n}")
    elsewhere.refresh(Store("agent-1"))
    assert sum(map(len, elsewhere.closest(query, 10, None))) == 71


def test_a_name_that_most_claims_share_is_left_out_of_the_query_that_is_embedded(journal, embedder):
    remember(journal, "Kai has a hound", *[f"Pia said thing {n}" for n in range(30)])
    journal.sheet("first of all")
    for query in ("Pia's puppy", "Kai's puppy", "Pia"):
        journal.sheet(query)
    assert [text.strip() for text in embedder.texts[-3:]] == ["puppy", "Kai's puppy", "Pia"]


def test_a_query_that_is_closer_to_gibberish_than_to_any_claim_finds_nothing(journal, configure):
    configure(EMBEDDER=Topics(topics=[{"dog", "zzz"}, {"zzz", "aaaa"}, {"tea"}, {"zzz", "aaaa"}]))
    remember(journal, DOG)
    assert journal.sheet("zzz").claims == ()
