"""A rival reaches the shortlist however many claims share its slot, its topic or its words."""

import random

import pytest

from belief_journal import Verdict
from tests.reading import believed

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aiou"]


def made_up(count, seed=0):
    draw = random.Random(seed)
    return ["".join(draw.choices(SYLLABLES, k=4)) for _ in range(count)]


def claim(statement, subject, claim_type="trait", **more):
    return {"statement": statement, "subjects": [subject], "claim_type": claim_type, **more}


class Listening:
    """Finds everything compatible, and keeps what each claim was compared with."""

    def __init__(self, instant):
        self.instant, self.met = instant, {}

    def compare(self, pairs):
        for pair in pairs:
            earlier, later = sorted(pair, key=lambda entry: entry.seq)
            self.met.setdefault(later.statement, []).append(earlier.statement)
        return [Verdict.compatible] * len(pairs)


def shortlist_of(journal, configure, crowd, new, instant=True):
    configure(JUDGE=None)
    journal.append_many(crowd), journal.reconcile()
    configure(JUDGE=(judge := Listening(instant)))
    journal.append(**new), journal.reconcile()
    return judge.met.get(new["statement"], [])


def test_a_rival_with_the_same_topic_is_found_among_many_people_and_topics(journal, configure):
    configure(JUDGE=None)
    values = iter(made_up(1000))
    filed = [(f"p{n}", "t0") for n in range(150)] + [("p0", f"t{n}") for n in range(1, 150)]
    journal.append_many(claim(next(values), person, topic=topic) for person, topic in filed)
    journal.reconcile()
    updates = filed[:10] + filed[150:160]
    journal.append_many(claim(next(values), person, topic=topic) for person, topic in updates)
    assert journal.reconcile().superseded == len(updates)


@pytest.mark.parametrize("batched", [False, True])
def test_a_rival_in_a_crowded_slot_with_a_common_word_is_found(journal, batched):
    journal.append(**claim("Tom works at Acme.", "tom"))
    journal.append_many(claim(f"Tom collects {word}.", "tom") for word in made_up(120))
    journal.append_many(claim(f"{name.title()} works at Acme.", name) for name in made_up(120, 1))
    if not batched:
        journal.reconcile()
    journal.append(**claim("Tom now works at Birch.", "tom")), journal.reconcile()
    assert believed(journal, "works", subjects=["tom"]) == ["Tom now works at Birch."]


@pytest.mark.parametrize("instant", [False, True])
@pytest.mark.parametrize("filed", [("user", "preference"), ("car", "trait")])
def test_an_ending_meets_what_it_ends_however_that_was_filed(journal, configure, filed, instant):
    crowd = [claim("The user drives a Focus", *filed)]
    crowd += [claim(f"The user sold {word}", "user", "note") for word in made_up(200)]
    new = claim("The user sold the Focus", "user", "note")
    met = shortlist_of(journal, configure, crowd, new, instant)
    assert ("The user drives a Focus" in met, len(met)) == (True, 8)


def test_more_places_go_to_a_rare_word_that_several_claims_share(journal, configure):
    shared = [f"The user needs groceries for {word}" for word in made_up(6, 2)]
    crowd = [claim(statement, "user", "goal") for statement in shared]
    crowd += [claim(f"The user finished {word}", "user", "note") for word in made_up(200)]
    new = claim("The user finished buying groceries", "user", "note")
    assert set(shortlist_of(journal, configure, crowd, new)) >= set(shared)


@pytest.mark.parametrize(("instant", "places"), [(False, 8), (True, 1)])
def test_an_instant_judge_is_spared_claims_with_no_word_in_common(
    journal, configure, instant, places
):
    crowd = [claim(f"The user likes {word}", "user") for word in ["Bonobo", *made_up(50)]]
    new = claim("The user is no longer into Bonobo", "user")
    met = shortlist_of(journal, configure, crowd, new, instant)
    assert (met[0], len(met)) == ("The user likes Bonobo", places)


def test_a_slot_too_large_to_search_is_reached_through_the_rarer_word(journal, configure):
    rival = claim("Tom works at Acme", "tom")
    journal.append(**rival)
    journal.append_many(claim(word, "tom") for word in made_up(1000))
    crowd = [claim(f"{name} works at Acme", name) for name in made_up(120, 1)]
    crowd += [claim(word, "tom") for word in made_up(50, 2)]
    met = shortlist_of(journal, configure, crowd, claim("Tom now works at Birch", "tom"))
    assert met[0] == rival["statement"]
