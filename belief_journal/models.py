"""The index, which can be rebuilt from the journal and holds no text; erasures; API keys."""

from __future__ import annotations

import json
from functools import cached_property
from typing import Any

from django.db import models
from django.db.models.functions import Lower
from django.db.models.lookups import IContains
from django.utils.translation import gettext_lazy as _

from belief_journal.core.entries import Entry
from belief_journal.store.journal import Store
from belief_journal.store.snapshot import Snapshot

_ID = 20
_NAME = 255


class ExactCharField(models.CharField):
    """Compares byte for byte. By default MySQL ignores case, accents and trailing spaces."""

    def db_parameters(self, connection: Any) -> Any:
        parameters = super().db_parameters(connection)
        if connection.vendor != "mysql":
            return parameters
        exact = "utf8mb4_nopad_bin" if connection.mysql_is_mariadb else "utf8mb4_0900_bin"
        return {**parameters, "collation": exact}


@ExactCharField.register_lookup
class _IContains(IContains):
    """On MySQL, Django leaves it to the column's collation to ignore case."""

    def as_mysql(self, compiler: Any, connection: Any) -> Any:
        return IContains(Lower(self.lhs), self.rhs.lower()).as_sql(compiler, connection)


class IndexedJournal(models.Model):
    """One journal's checkpoint: how far the other tables have followed it."""

    agent_id = ExactCharField(_("agent id"), max_length=_NAME, unique=True)
    epoch = models.BigIntegerField(_("epoch"), default=0)
    position = models.BigIntegerField(_("position"), default=0)
    last_entry_id = models.CharField(_("last entry"), max_length=_ID, blank=True)
    fence = models.BigIntegerField(_("fencing token"), default=0)
    claims = models.BigIntegerField(_("claims"), default=0)
    last_activity = models.DateTimeField(_("last activity"), null=True, db_index=True)
    lost = models.BooleanField(_("lost from Redis"), default=False, db_index=True)

    class Meta:
        verbose_name = _("journal")
        verbose_name_plural = _("journals")
        default_permissions = ("view",)
        permissions = (
            ("review_journal", "Can confirm, correct, retract and settle"),
            ("erase_journal", "Can erase"),
        )

    def __str__(self) -> str:
        return self.agent_id


class IndexRow(models.Model):
    agent_id = ExactCharField(_("agent id"), max_length=_NAME)

    class Meta:
        abstract = True
        default_permissions = ()  # The permission to view journals covers their rows.


class ClaimClass(IndexRow):
    """The entries that say the same thing. Its id is that of the first to arrive."""

    class_id = models.CharField(_("class"), max_length=_ID)
    representative_id = models.CharField(_("representative"), max_length=_ID, blank=True)
    member_count = models.PositiveIntegerField(_("members"))
    confirmations = models.PositiveIntegerField(_("confirmations"))
    closed = models.BooleanField(_("closed"))

    class Meta(IndexRow.Meta):
        verbose_name = _("claim class")
        verbose_name_plural = _("claim classes")
        constraints = (
            models.UniqueConstraint(fields=("agent_id", "class_id"), name="belief_class_unique"),
        )

    def __str__(self) -> str:
        return self.class_id


class ClaimMembership(IndexRow):
    entry_id = models.CharField(_("entry"), max_length=_ID)
    class_id = models.CharField(_("class"), max_length=_ID)
    slots = models.TextField(_("slots"), blank=True)
    """A keyed hash for each subject, with spaces between."""
    retracted = models.BooleanField(_("retracted"))

    class Meta(IndexRow.Meta):
        verbose_name = _("claim membership")
        verbose_name_plural = _("claim memberships")
        indexes = (models.Index(fields=("agent_id", "class_id"), name="belief_member_class"),)
        constraints = (
            models.UniqueConstraint(fields=("agent_id", "entry_id"), name="belief_member_unique"),
        )

    def __str__(self) -> str:
        return self.entry_id


class UnsettledDisjunct(IndexRow):
    """A disjunct, contest or keyed branch. It waits for review until `open_until`, if any."""

    disjunct_id = models.CharField(_("disjunct"), max_length=_ID)
    reason = models.CharField(_("reason"), max_length=40)
    opened_at = models.DateTimeField(_("opened"), db_index=True)
    open_until = models.DateTimeField(_("open until"), null=True)

    class Meta(IndexRow.Meta):
        verbose_name = _("disjunct")
        verbose_name_plural = _("review queue")
        constraints = (
            models.UniqueConstraint(fields=("agent_id", "disjunct_id"), name="belief_disj_unique"),
        )

    def __str__(self) -> str:
        return self.disjunct_id


class ResolutionRecord(IndexRow):
    """How one captured sentence was resolved. The evidence is read from the journal."""

    entry_id = models.CharField(_("entry"), max_length=_ID)
    turn_id = ExactCharField(_("turn"), max_length=_NAME)
    candidate_id = models.CharField(_("candidate"), max_length=_NAME + 40)
    status = models.CharField(_("status"), max_length=20)
    degraded = models.BooleanField(_("degraded"))
    question_open = models.BooleanField(_("open question"), db_index=True)
    captured_at = models.DateTimeField(_("said"))
    timezone = models.CharField(_("time zone"), max_length=64)
    window_truncated = models.BooleanField(_("window truncated"))

    class Meta(IndexRow.Meta):
        verbose_name = _("resolution record")
        verbose_name_plural = _("resolution records")
        indexes = (models.Index(fields=("agent_id", "turn_id"), name="belief_resolution_turn"),)
        constraints = (
            models.UniqueConstraint(fields=("agent_id", "entry_id"), name="belief_res_unique"),
        )

    def __str__(self) -> str:
        return self.candidate_id

    @cached_property
    def entry(self) -> Entry | None:
        snapshot = Snapshot(Store(self.agent_id))
        return next(iter(snapshot.entries(snapshot.headers(self.entry_id)[:1])), None)

    @property
    def speaker(self) -> str | None:
        return self.entry.speaker if self.entry else None

    @property
    def references(self) -> list[dict[str, Any]]:
        evidence = self.entry.detail.get("resolution", {}) if self.entry else {}
        return list(evidence.get("references", []))

    @property
    def references_json(self) -> str:
        return json.dumps(self.references, ensure_ascii=False)


class Erasure(IndexRow):
    """One request to erase. Unlike the index it cannot be rebuilt, so it must be backed up."""

    receipt_id = models.CharField(_("receipt"), max_length=_ID)
    stamp = models.BigIntegerField(_("time in microseconds"))
    by = ExactCharField(_("by"), max_length=_NAME, blank=True)
    readers = models.CharField(_("hash of the reader tags"), max_length=_ID, blank=True)
    position = models.BigIntegerField(_("done at position"), null=True, db_index=True)
    job = models.TextField(_("ids and counts"))

    class Meta(IndexRow.Meta):
        verbose_name = _("erasure")
        verbose_name_plural = _("erasures")
        indexes = (models.Index(fields=("agent_id", "stamp"), name="belief_erasure_stamp"),)
        constraints = (
            models.UniqueConstraint(
                fields=("agent_id", "receipt_id"), name="belief_erasure_unique"
            ),
        )

    def __str__(self) -> str:
        return self.receipt_id


class ApiKey(models.Model):
    """A bearer key for the HTTP API. Only its hash is stored."""

    name = models.CharField(_("name"), max_length=100)
    prefix = models.CharField(_("prefix"), max_length=16, unique=True, editable=False)
    digest = models.CharField(_("hash"), max_length=64, editable=False)
    agent = ExactCharField(
        _("agent"), max_length=_NAME, help_text=_("An agent id, or a prefix that ends in *.")
    )
    scopes = models.JSONField(_("scopes"), default=list)
    tags = models.JSONField(_("reader tags"), default=list, blank=True)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    expires_at = models.DateTimeField(_("expires"), null=True, blank=True)
    revoked_at = models.DateTimeField(_("revoked"), null=True, blank=True, editable=False)

    class Meta:
        verbose_name = _("API key")
        verbose_name_plural = _("API keys")

    def __str__(self) -> str:
        return self.name
