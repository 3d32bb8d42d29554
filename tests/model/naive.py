"""What is believed, worked out the slow way from the whole log, sharing no code with the fold."""

from datetime import UTC, datetime

NEVER = datetime.max.replace(tzinfo=UTC)
BY_CALLERS = ("corrected", "new-version", "misrecorded")


class NaiveJournal:
    def __init__(self, entries, known_at=NEVER):
        self.entries = [entry for entry in entries if entry.recorded_at <= known_at]
        self.claims = {entry.id: entry for entry in self.entries if entry.kind == "assert"}
        undone = set()
        for entry in reversed(self.entries):
            if entry.kind in ("retract", "settle") and entry.id not in undone:
                undone.add(entry.target)
        self.undone = undone
        self.families = self._merge()
        self.ended = {claim_id: [] for claim_id in self.claims}
        self.classes = [set(family) for family in self.families]
        self._close()

    def standing(self, kind):
        return [e for e in self.entries if e.kind == kind and e.id not in self.undone]

    def _merge(self):
        families = [{claim_id} for claim_id in self.claims]
        for merge in self.standing("merge"):
            joined = [f for f in families if f & {merge.target, merge.other}]
            families = [f for f in families if f not in joined] + [set().union(*joined)]
        return families

    def family(self, claim_id):
        return next(family for family in self.families if claim_id in family)

    def class_of(self, claim_id):
        return next(members for members in self.classes if claim_id in members)

    def _winners(self, closure, at, seen):
        """(from, until, winner) for a closure, following a callers' chain past retracted links."""
        if not self.family(closure.other) <= self.undone:
            return [(at, closure.valid_to or NEVER, closure.other)]
        return [
            found
            for onward in self.standing("supersede")
            if closure.rule in BY_CALLERS and onward.rule in BY_CALLERS
            if onward.target in self.family(closure.other) and onward.id not in seen
            for found in self._winners(onward, max(at, onward.valid_from), {*seen, onward.id})
        ]

    def _close(self):
        closures = [
            (at, closure.seq, until, winner, closure.target)
            for closure in self.standing("supersede")
            if closure.rule != "outvoted"
            for at, until, winner in self._winners(closure, closure.valid_from, {closure.id})
        ]
        for at, _, until, winner, target in sorted(closures, key=lambda closure: closure[:2]):
            members = self.class_of(target)
            cut = max(at, self.claims[target].valid_from)
            losers = {i for i in members - {winner} if self.claims[i].valid_from <= cut}
            for loser in losers:
                self.ended[loser].append((at, until, winner))
            if until == NEVER and losers and losers != members:
                members -= losers
                self.classes.append(losers)

    def spans(self, claim_id, at):
        claim = self.claims[claim_id]
        return claim_id not in self.undone and claim.valid_from <= at < (claim.valid_to or NEVER)

    def is_open(self, claim_id, at):
        closed = any(start <= at < until for start, until, _ in self.ended[claim_id])
        return self.spans(claim_id, at) and not closed

    def is_outvoted(self, members, at):
        return any(
            contest.rule == "outvoted"
            and contest.target in members
            and contest.other not in members
            and contest.valid_from <= at
            and any(self.is_open(winner, at) for winner in self.class_of(contest.other))
            for contest in self.standing("supersede")
        )

    def _preference(self, members, at):
        begun = [self.claims[i] for i in members if self.spans(i, at)]
        return begun and [any(c.stated for c in begun), max(c.valid_from for c in begun)]

    def rivals(self, members):
        corrections = [c for c in self.standing("supersede") if c.rule == "corrected"]
        return [
            self.class_of(theirs.other)
            for ours in corrections
            for theirs in corrections
            if ours.other in members and theirs.target in self.class_of(ours.target)
            if theirs.other not in members | self.class_of(ours.target)
        ]

    def believed(self, at):
        """The classes that hold, each as the ids of the members that have begun."""
        found = set()
        for members in self.classes:
            kept = {i for i in members if i not in self.undone and not self.claims[i].erased}
            own = self._preference(members, at)
            if (
                any(self.is_open(i, at) for i in kept)
                and not self.is_outvoted(members, at)
                and not any(self._preference(rival, at) > own for rival in self.rivals(members))
            ):
                found.add(frozenset(i for i in kept if self.claims[i].valid_from <= at))
        return found
