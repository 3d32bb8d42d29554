"""The claim that stands for one version of a keyed belief."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import msgspec

from belief_journal.core.gate import Gate
from belief_journal.core.stored import KEYED, pack
from belief_journal.inputs import fields
from belief_journal.store import versions
from belief_journal.store.journal import Item
from belief_journal.writing.claims import claim_item
from belief_journal.writing.draft import Draft

_LONGEST_SHOWN = 2_000


def keyed_item(
    draft: Draft,
    version: int,
    belief: Mapping[str, Any],
    given: Mapping[str, Any],
    writer: Gate,
) -> Item:
    """The record that follows `version`. The draft commits only if that one is still live.

    `belief` has the key, value, subject, predicate and source, and `given` the claim's fields.
    """
    key, value, subject = belief["key"], belief["value"], belief["subject"]
    encoded = fields.json_value("value", value, key)
    shown = value if isinstance(value, str) and value.strip() else encoded.decode()
    fields.screen("value", f"{key}: {shown[:_LONGEST_SHOWN]}")
    fields.screen_under("value", belief["predicate"], shown[:_LONGEST_SHOWN])
    if len(shown) > _LONGEST_SHOWN:
        shown = shown[:_LONGEST_SHOWN] + "…"
    statement = f"{subject}'s {key}: {shown}" if subject else f"{key}: {shown}"
    claim = {**given, "statement": statement, "subjects": [subject] if subject else []}
    about = {name: belief[name] for name in ("key", "subject", "predicate", "source")}
    detail = pack({**about, "value": msgspec.Raw(encoded), "version": version + 1})
    draft.steps.append(versions.expect(key, version))
    return claim_item(
        next(draft.ids), claim, now=draft.now, writer=writer, origin=KEYED, detail=detail
    )
