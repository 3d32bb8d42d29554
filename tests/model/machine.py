"""Drives a journal at random, and holds it to a naive model after every step."""

import itertools
import secrets
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from belief_journal import InvalidEntry, Journal, Verdict
from belief_journal.exceptions import CannotUndo
from belief_journal.journal.review import OUTCOMES
from belief_journal.monitoring.verify import verify
from belief_journal.store.keys import Key
from belief_journal.testing import Clock
from tests.model.naive import NaiveJournal
from tests.reading import index_rows

START = datetime(2026, 6, 1, tzinfo=UTC)
DAY = timedelta(days=1)

# A statement is "<attribute> <value> <wording>". One attribute has one value at a time.
statements = st.tuples(
    st.sampled_from(["home", "home", "drink"]),
    st.sampled_from(["red", "green", "blue"]),
    st.sampled_from(["plain", "plain", "other", "changed"]),
).map(" ".join)
days = st.sampled_from([None, None, None, -30, -20, -10, 5, 60])
picks = st.integers(0, 50)
DECISIONS = ("confirm", "correct", "supersede", "retract", "keyed", *OUTCOMES)
decisions = st.sampled_from(DECISIONS)


class TruthfulJudge:
    down = False

    def compare(self, pairs):
        if self.down:
            raise ConnectionError
        return [self.verdict(*pair) for pair in pairs]

    @staticmethod
    def verdict(first, second):
        ours, theirs = first.statement.split(), second.statement.split()
        if ours[0] != theirs[0] or first.detail or second.detail:
            return Verdict.compatible
        if ours[1] == theirs[1]:
            return Verdict.same
        later = max(first, second, key=lambda entry: entry.valid_from)
        return Verdict.update if later.statement.endswith("changed") else Verdict.conflict


class JournalMachine(RuleBasedStateMachine):
    judge = TruthfulJudge()

    def __init__(self):
        super().__init__()
        self.journal = Journal(f"model-{secrets.token_hex(6)}")
        self.judge.down = False
        self.clock = Clock(START).__enter__()
        self.instants, self.receipts, self.erased = [START], [], {}
        self.serial = itertools.count()
        self.by_people = self.keyed_undone = False

    def teardown(self):
        self.clock.__exit__()

    def pick(self, index, *kinds):
        found = [e for e in self.journal.entries(kinds=kinds) if not e.erased]
        return found[index % len(found)] if found else None

    def fields(self, day, stated=True, length=None):
        start = None if day is None else START + day * DAY
        return {
            "valid_from": start,
            "valid_to": length and (start or self.clock.now) + length * DAY,
            "stated": stated,
            "speaker": f"marker{next(self.serial)}x",
        }

    @rule(
        statement=statements,
        day=days,
        stated=st.sampled_from([True, True, True, False]),
        length=st.sampled_from([None, None, None, None, 8]),
        claim_type=st.sampled_from(["trait"] * 5 + ["note"]),
        reconcile=st.booleans(),
    )
    def append(self, statement, day, stated, length, claim_type, reconcile):
        fields = self.fields(day, stated, length)
        self.journal.append(statement, subjects=["dana"], claim_type=claim_type, **fields)
        self.reconcile() if reconcile else self.check()

    @rule(first=statements, second=statements, third=statements, day=days)
    def append_several(self, first, second, third, day):
        common = {"subjects": ["dana"], "claim_type": "trait"}
        self.journal.append_many(
            {"statement": text, **common, **self.fields(day)} for text in (first, second, third)
        )
        self.reconcile()

    @rule(index=picks)
    def confirm(self, index):
        if claim := self.pick(index, "assert"):
            self.journal.confirm(claim.id)
            self.check()

    @rule(index=picks, statement=statements, day=days, stated=st.booleans())
    def supersede(self, index, statement, day, stated):
        if (claim := self.pick(index, "assert")) and not claim.detail:
            self.journal.supersede(claim.id, statement, **self.fields(day, stated))
            self.by_people = True
            self.check()

    @rule(index=picks, whole_class=st.booleans())
    def retract(self, index, whole_class):
        if claim := self.pick(index, "assert"):
            self.journal.retract(claim.id, whole_class=whole_class)
            self.check()

    @rule(index=picks)
    def retract_annotation(self, index):
        if note := self.pick(
            index, "merge", "supersede", "retract", "settle", "confirm", "disjoin"
        ):
            with suppress(CannotUndo):  # It would restore one of two opposite decisions.
                self.journal.retract(note.id)
            self.by_people = self.keyed_undone = True
            self.check()

    @rule(index=picks, outcome=st.sampled_from(OUTCOMES))
    def settle(self, index, outcome):
        if disjuncts := self.journal.disjuncts():
            disjunct = disjuncts[index % len(disjuncts)]
            extra = {
                "winner": {"winner": disjunct.entry_ids[index % 2]},
                "correction": {"statement": "home gold plain"},
            }
            with suppress(InvalidEntry):  # A key cannot hold both.
                self.journal.settle(disjunct.id, outcome, **extra.get(outcome, {}))
                after = [other.entry_ids for other in self.journal.disjuncts(ids=[disjunct.id])]
                assert all(len(sides) < len(disjunct.entry_ids) for sides in after)
            self.by_people = True
            self.check()

    @rule(index=picks, statement=statements, day=days)
    def correct(self, index, statement, day):
        if (claim := self.pick(index, "assert")) and not claim.detail:
            with suppress(InvalidEntry):  # It was retracted, or the day is after its end.
                self.journal.correct(claim.id, statement, **self.fields(day))
            self.by_people = True
            self.check()

    @rule(index=picks)
    def undo(self, index):
        if entry := self.pick(index, "assert", "supersede", "retract", "settle", "confirm"):
            with suppress(CannotUndo):
                self.journal.undo(entry.id)
            self.by_people = self.keyed_undone = True
            self.check()

    @precondition(lambda self: not self.judge.down)
    @rule(what=decisions, index=picks, statement=statements, day=days, busy=st.booleans())
    def decide_and_undo(self, what, index, statement, day, busy):
        """Decide, reconcile, undo, reconcile: the sheet and the queue are as they were."""
        self.journal.reconcile()
        before = self.state()
        if any(claim.pending for claim in before[0]):
            return  # It waits to be judged again after an outage.
        try:
            decision = self.decide(what, index, statement, day)
        except InvalidEntry:
            return
        if decision:
            self.journal.reconcile()
            other = busy and self.journal.append("pet cat plain", subjects=["dana"])
            self.journal.reconcile()
            self.journal.undo(decision.id)
            if other:
                self.journal.retract(other.id)
            self.journal.reconcile()
            assert self.state() == before
            self.keyed_undone |= what == "keyed"
            self.check()

    def decide(self, what, index, statement, day):
        journal, claim, disjuncts = (
            self.journal,
            self.pick(index, "assert"),
            self.journal.disjuncts(),
        )
        if what == "keyed":
            return journal.beliefs.upsert("diet", next(self.serial), **self.fields(day)).record
        if what in OUTCOMES:
            if not disjuncts:
                return None
            disjunct = disjuncts[index % len(disjuncts)]
            winner = disjunct.entry_ids[index % len(disjunct.entry_ids)]
            extra = {"winner": {"winner": winner}, "correction": {"statement": statement}}
            return journal.settle(disjunct.id, what, **extra.get(what, {}))
        if claim is None or (claim.detail and what in ("correct", "supersede")):
            return None
        if what in ("correct", "supersede"):
            return getattr(journal, what)(claim.id, statement, **self.fields(day))
        if what == "retract":
            return journal.retract(claim.id, whole_class=bool(index % 2))
        return journal.confirm(claim.id)

    def state(self):
        sheets = [self.journal.sheet(as_of=START + day * DAY, limit=500) for day in (-25, -15, 70)]
        claims = [c for sheet in (self.journal.sheet(limit=500), *sheets) for c in sheet.claims]
        return claims, [(d.id, d.entry_ids, d.confirmations) for d in self.journal.disjuncts()]

    @rule(day=days)
    def write_keyed(self, day):
        self.journal.beliefs.upsert("diet", next(self.serial), **self.fields(day))
        self.check()

    @rule(index=picks, whole_class=st.booleans())
    def erase(self, index, whole_class):
        if claim := self.pick(index, "assert"):
            before = {entry.id: entry for entry in self.journal.entries()}
            receipt = self.journal.erase(claim.id, whole_class=whole_class)
            self.erased |= {i: before[i].speaker for i in receipt.entry_ids}
            self.check()

    @precondition(lambda self: len(self.instants) % 9 == 0)
    @rule()
    def erase_everything(self):
        claims = self.journal.entries(kinds=["assert"])
        self.erased = {claim.id: claim.speaker for claim in claims} | self.erased
        self.journal.erase_all()
        assert not any(index_rows(self.journal.agent_id).values())
        self.check()

    @rule(down=st.sampled_from([False, False, True]))
    def set_judge(self, down):
        self.judge.down = down

    @rule()
    def let_time_pass(self):
        self.clock.advance(days=4)
        self.check()

    @rule()
    def reconcile(self):
        self.journal.reconcile()
        self.check()
        if not self.judge.down:
            self.check_reconciled()

    @precondition(lambda self: len(self.instants) > 2)
    @rule()
    def rebuild(self):
        self.journal.replay()
        live = index_rows(self.journal.agent_id)
        self.journal.replay(rebuild=True)
        assert index_rows(self.journal.agent_id) == live
        assert verify(self.journal) == {}

    def check(self):
        now = self.clock.advance(hours=1)
        entries = self.journal.entries()
        turn = len(self.instants)
        earlier = self.instants[turn * 7 % len(self.instants)]
        other_day = START + [-25, -15, -5, 2, 7, 61][turn % 6] * DAY
        for as_of, known_at in ((now, None), (other_day, None), (earlier, earlier), (now, earlier)):
            expected = NaiveJournal(entries, known_at or now).believed(as_of)
            sheet = self.journal.sheet(as_of=as_of, known_at=known_at, limit=500)
            assert {frozenset(claim.provenance.members) for claim in sheet.claims} == expected
            found = self.journal.sheet("dana diet", as_of=as_of, known_at=known_at, limit=500)
            assert len(found.claims) == len(expected)
            assert len(self.journal.sheet(as_of=as_of, known_at=known_at, limit=2).claims) >= min(
                2, len(expected)
            )
        self.check_changes(entries, earlier, now)
        self.instants.append(now)
        self.clock.advance(seconds=1)
        self.check_receipts()
        self.check_reasons(entries, now)
        self.check_erased()
        self.check_keyed(now, other_day)

    def check_changes(self, entries, since, until):
        then, now = (NaiveJournal(entries, at).believed(at) for at in (since, until))
        changes = self.journal.changes(since, until)
        for kind, ours, others in (("ended", then, now), ("believed", now, then)):
            listed = {change.entry.id for change in changes if change.kind == kind}
            assert all(any(i in members for members in ours) for i in listed)
            # Where a class was split or merged meanwhile, either side may stand for it.
            families = [NaiveJournal(entries, at).family for at in (since, until)]
            for members in ours:
                related = set(members)
                for family, i in itertools.product(families, members):
                    with suppress(StopIteration):
                        related |= family(i)
                assert members & listed or any(related & other for other in others)

    def check_receipts(self):
        sheet = self.journal.sheet()
        self.receipts.append((sheet.receipt, sheet.serialize(), len(self.erased)))
        receipt, content, erased = self.receipts[len(self.receipts) * 5 % 7 % len(self.receipts)]
        replayed = self.journal.sheet_from_receipt(receipt)
        if replayed.serialize() != content:
            assert len(self.erased) > erased
            assert "erased" in replayed.warnings[-1]

    def check_reasons(self, entries, now):
        """Every closed claim has a standing reason, and the reconciler's are real conflicts."""
        naive = NaiveJournal(entries)
        for claim in list(naive.claims.values())[-6:]:
            explanation = self.journal.explain(claim.id, as_of=now)
            if explanation.status in ("superseded", "outvoted", "outranked"):
                assert any(s.kind == "supersede" and not s.undone for s in explanation.steps)
        for closure in naive.standing("supersede"):
            loser, winner = naive.claims[closure.target], naive.claims[closure.other]
            if closure.detail and not (self.by_people or loser.erased or winner.erased):
                assert TruthfulJudge.verdict(loser, winner) in (Verdict.conflict, Verdict.update)

    def check_reconciled(self):
        """With a judge that knows the truth, nothing dead is left and no doubt goes unlisted."""
        sheet = self.journal.sheet(limit=500)
        assert not any(claim.pending for claim in sheet.claims)
        self.journal.replay()
        listed = [disjunct.entry_ids for disjunct in self.journal.disjuncts()]
        if self.by_people or self.erased or len(self.journal.entries(kinds=["assert"])) > 9:
            return  # People may keep rivals apart, and a shortlist holds eight classes.
        for first, second in itertools.combinations(sheet.claims, 2):
            pair = self.journal.get(first.entry_id), self.journal.get(second.entry_id)
            if TruthfulJudge.verdict(*pair) in (Verdict.conflict, Verdict.update):
                assert (first.uncertain, second.uncertain) == (True, True)
                both = [set(first.provenance.members), set(second.provenance.members)]
                classes = [[self.journal.explain(i).members for i in ids] for ids in listed]
                assert any(all(any(own & {*m} for m in sides) for own in both) for sides in classes)

    def check_erased(self):
        store = self.journal._store
        stored = repr([store.command("HGETALL", key) for key in (Key.content, Key.documents)])
        for entry_id, marker in self.erased.items():
            assert all(entry.erased for entry in self.journal.get_many([entry_id]).values())
            assert not marker or marker not in stored

    def check_keyed(self, *instants):
        if not self.keyed_undone and not self.erased:
            history = [r for r in self.journal.beliefs.history("diet") if not r.retracted]
            for instant in instants:
                begun = [record for record in history if record.valid_from <= instant]
                latest = max(begun, key=lambda r: (r.valid_from, r.version), default=None)
                assert self.journal.beliefs.profile("diet", as_of=instant) == latest
