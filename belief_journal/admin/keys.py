"""API keys: made and shown once, listed, and revoked."""

from __future__ import annotations

import secrets
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from belief_journal import keys
from belief_journal.admin import access
from belief_journal.admin.forms import Form, InstantField, NamesField
from belief_journal.admin.index import ModelAdmin, badge
from belief_journal.admin.links import site_url
from belief_journal.admin.pages import explained, framed
from belief_journal.inputs import fields
from belief_journal.models import ApiKey

_SCOPES = {
    "read": (_("Read"), access.VIEW),
    "write": (_("Write"), access.REVIEW),
    "review": (_("Review"), access.REVIEW),
    "erase": (_("Erase"), access.ERASE),
}
"""Each with the permission that its maker needs: a key must not be a way round the admin's."""
_FORMS_USED = "belief_journal_key_forms"
_ALREADY_MADE = _(
    "That key was made already, and cannot be shown again. If you did not copy it, revoke it and "
    "make another."
)


class KeyForm(Form):
    name = forms.CharField(label=_("Name"), max_length=100, help_text=_("What will use the key."))
    agent = forms.CharField(
        label=_("Agent"),
        max_length=fields.MAX_NAME,
        help_text=_("An agent id, or a prefix that ends in *."),
    )
    scopes = forms.MultipleChoiceField(
        label=_("Scopes"),
        choices=[(scope, _SCOPES[scope][0]) for scope in keys.SCOPES],
        initial=keys.DEFAULT_SCOPES,
        widget=forms.CheckboxSelectMultiple,
    )
    tags = NamesField(
        _("Reader tags"),
        help_text=_("With commas between them. Leave it empty to see every claim."),
    )
    expires_at = InstantField(_("Expires"), _("never"))
    once = forms.CharField(
        max_length=32, initial=partial(secrets.token_hex, 8), widget=forms.HiddenInput
    )
    """Tells a form that is sent again, as a reload does, from a new one."""

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.request = request

    def clean_agent(self) -> str:
        agent: str = self.cleaned_data["agent"]
        mine = access.visible(self.request)
        if not (mine.has_prefix(agent[:-1]) if agent.endswith("*") else agent in mine):
            raise forms.ValidationError(_("This reaches journals that you may not see."))
        return agent

    def clean_scopes(self) -> list[str]:
        scopes: list[str] = self.cleaned_data["scopes"]
        for label, permission in map(_SCOPES.__getitem__, scopes):
            if not access.may(self.request, permission):
                text = _("To give the scope “%(scope)s”, you need the permission %(permission)s.")
                raise forms.ValidationError(text % {"scope": label, "permission": permission})
        return scopes


class ApiKeyAdmin(ModelAdmin):
    list_display = ("name", "prefix", "agent", "scope_names", "state", "created_at", "expires_at")
    fields = readonly_fields = (*list_display, "tag_names", "revoked_at")
    search_fields = ("name", "prefix", "agent")
    ordering = ("-pk",)
    actions = ("revoke",)
    change_form_template = "admin/belief_journal/key.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[ApiKey]:
        return super().get_queryset(request).filter(access.visible(request).condition("agent"))

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """No key is edited. Django's permission to change keys is that to revoke them."""
        return obj is None and super().has_change_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(
            explained(self.admin_site, require_POST(self.revoke_view))
        )
        own = path("<int:pk>/revoke/", view, name="belief_journal_apikey_revoke")
        return [own, *super().get_urls()]

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if not self.has_add_permission(request):
            raise access.Lacks("belief_journal.add_apikey")
        form = KeyForm(request)
        context: dict[str, Any] = {"title": _("Add API key"), "form": form}
        if form.is_valid():
            once, used = form.cleaned_data.pop("once"), request.session.get(_FORMS_USED, [])
            if once in used:
                messages.warning(request, _ALREADY_MADE)
                return redirect(site_url(self.admin_site.name, "apikey_changelist"))
            with form.refusals():
                form.cleaned_data["tags"] = form.cleaned_data["tags"] or None
                key, secret = keys.issue(**form.cleaned_data)
                request.session[_FORMS_USED] = [*used[-19:], once]
                self.log_addition(request, key, [{"added": {}}])
                # In this one response only: a redirect would need it kept somewhere.
                context = {"title": _("Your new API key"), "key": key, "secret": secret}
        return framed(request, self.admin_site, "key_add", context)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        context["may_revoke"] = self.has_change_permission(request)
        response: HttpResponse = super().render_change_form(request, context, *args, **kwargs)
        return response

    def revoke_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise access.Lacks("belief_journal.change_apikey")
        return self.revoke(request, [get_object_or_404(self.get_queryset(request), pk=pk)])

    @admin.action(description=_("Revoke selected API keys"), permissions=["change"])
    def revoke(self, request: HttpRequest, chosen: Any) -> HttpResponse:
        live = [key for key in chosen if key.revoked_at is None]
        if live and "sure" not in request.POST:
            title = ngettext("Revoke this key?", "Revoke these keys?", len(live))
            return framed(request, self.admin_site, "key_revoke", {"title": title, "keys": live})
        for key in live:
            keys.revoke(key)
            self.log_change(request, key, gettext("Revoked."))
        text = ngettext("%(count)d key was revoked.", "%(count)d keys were revoked.", len(live))
        messages.success(request, text % {"count": len(live)})
        return redirect(site_url(self.admin_site.name, "apikey_changelist"))

    @admin.display(description=_("scopes"))
    def scope_names(self, key: ApiKey) -> str:
        return ", ".join(key.scopes)

    @admin.display(description=_("reader tags"))
    def tag_names(self, key: ApiKey) -> str:
        return ", ".join(key.tags) or gettext("None: it sees every claim")

    @admin.display(description=_("state"))
    def state(self, key: ApiKey) -> str:
        style, label = "holds", _("Live")
        if key.revoked_at:
            style, label = "retracted", _("Revoked")
        elif key.expires_at and key.expires_at <= timezone.now():
            style, label = "expired", _("Expired")
        return badge(style, label)
