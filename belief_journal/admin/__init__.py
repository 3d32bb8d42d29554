"""The admin. Django's autodiscovery puts it on the default site, and `register` on any other."""

from __future__ import annotations

from django.contrib import admin

from belief_journal import models
from belief_journal.admin.access import Journals
from belief_journal.admin.index import ClaimClassAdmin, ClaimMembershipAdmin, ResolutionRecordAdmin
from belief_journal.admin.keys import ApiKeyAdmin
from belief_journal.admin.routes import JournalAdmin, ReviewQueueAdmin

__all__ = ["Journals", "register"]


def register(site: admin.AdminSite) -> None:
    """Adds every page to a site. They link to each other, so they come together."""
    site.register(models.IndexedJournal, JournalAdmin)
    site.register(models.UnsettledDisjunct, ReviewQueueAdmin)
    site.register(models.ClaimClass, ClaimClassAdmin)
    site.register(models.ClaimMembership, ClaimMembershipAdmin)
    site.register(models.ResolutionRecord, ResolutionRecordAdmin)
    site.register(models.ApiKey, ApiKeyAdmin)


register(admin.site)
