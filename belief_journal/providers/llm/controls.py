"""Questions with known answers, which go into each call to show whether the model can be trusted.

Asking twice does not catch a model that is wrong in the same way each time. These do.
"""

from __future__ import annotations

from random import Random
from typing import NamedTuple

from belief_journal.core.entries import Verdict


class Control(NamedTuple):
    earlier: str
    later: str
    right: tuple[Verdict, ...]

    @property
    def subject(self) -> str:
        return self.earlier.split()[0].removesuffix("'s").lower()


_SAME = (Verdict.same,)
_RIVALS = (Verdict.conflict, Verdict.update)
_COMPATIBLE = (Verdict.compatible,)

PAIRS = (
    (
        Control("Ilse has two children.", "Ilse has 2 kids.", _SAME),
        Control("Tariq works for Norvale.", "Tariq is employed by Norvale.", _SAME),
        Control("Maren is allergic to shellfish.", "Maren has a shellfish allergy.", _SAME),
    ),
    (
        Control("Joaquin lives in Porto.", "Joaquin now lives in Ghent.", _RIVALS),
        Control("Noor drinks coffee.", "Noor no longer drinks coffee.", _RIVALS),
        Control("Edvin's manager is Ruth.", "Edvin's manager is now Callum.", _RIVALS),
    ),
    (
        Control("Sunniva likes jazz.", "Sunniva likes folk music.", _COMPATIBLE),
        Control("Kwame speaks French.", "Kwame speaks Italian.", _COMPATIBLE),
        Control("Livia is allergic to cats.", "Livia is allergic to pollen.", _COMPATIBLE),
    ),
    (
        Control("Anouk lives in Turin.", "Anouk's brother moved to Cork.", _COMPATIBLE),
        Control("Dmitri owns a bicycle.", "Dmitri sold his piano.", _COMPATIBLE),
        Control("Yara plays tennis.", "Yara no longer plays chess.", _COMPATIBLE),
    ),
)
"""One of each group goes into a call: a restatement, a change, a second value, another matter."""

SPEAKER = "Ottilie"
FACT, FACT_WORD = "I keep bees on my allotment.", "bees"
PLEASANTRY = "Thanks so much for your help!"
"""An extractor must make a claim of the fact, and none of the pleasantry."""


def pairs_for(chance: Random) -> list[Control]:
    return [chance.choice(group) for group in PAIRS]
