"""System checks. docs/reference/checks.md lists them by id."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from django.core import checks
from django.core.exceptions import ImproperlyConfigured

from belief_journal import conf, providers, waking
from belief_journal.api import access, throttle
from belief_journal.exceptions import JournalError, JournalUnavailable
from belief_journal.index import loss
from belief_journal.inputs.fields import firewall
from belief_journal.journal.beliefs import configured_policy
from belief_journal.reading.request import CONFIGURED, decay_for, policy_for
from belief_journal.store import maintenance
from belief_journal.store.server import server, shared_cache
from belief_journal.store.sweeps import last_swept

TAG = "belief_journal"
_OLDEST_SERVER = (7, 0)
_LONGEST_SWEEP_GAP = 600
_METHODS = {"JUDGE": "compare", "RESOLVER": "resolve", "EMBEDDER": "embed"}
_BUILT_FROM_SETTINGS = (
    firewall,
    configured_policy,
    throttle.rate,
    access.authentication_classes,
    access.permission_classes,
)


def register() -> None:
    checks.register(check_settings, TAG)
    checks.register(check_server, TAG)
    checks.register(check_deployment, TAG, deploy=True)


def _message(code: str, text: str, hint: str) -> checks.CheckMessage:
    level = checks.Error if code.startswith("E") else checks.Warning
    return level(text, hint=hint, id=f"{TAG}.{code}")


def check_settings(**_: Any) -> list[checks.CheckMessage]:
    try:
        settings = conf.settings()
        for name, method in _METHODS.items():
            provider = providers.configured(name)
            if provider is not None and not callable(getattr(provider, method, None)):
                raise ImproperlyConfigured(f"{name} has no {method}() method.")
        for build in _BUILT_FROM_SETTINGS:
            build()
        decay_for(CONFIGURED)
    except (ImproperlyConfigured, ImportError, JournalError, TypeError, ValueError) as error:
        return [_message("E001", str(error), "Correct the BELIEF_JOURNAL setting.")]
    found = [_message("W001", f"SHEET_POLICY: {text}", "Correct it.") for text in policy_for()[1]]
    if cache := shared_cache(settings.REDIS_URL):
        text = (
            f"The cache {cache!r} uses the journal's Redis database, which cache.clear() empties."
        )
        found.append(_message("E002", text, "Give the cache another database number or server."))
    if settings.AUTO_RECONCILE and waking.celery_app() is None:
        text = "There is no Celery app with a broker, so claims stay pending and turns deferred."
        hint = "Set one up, or set AUTO_RECONCILE to False and run manage.py belief_reconcile."
        found.append(_message("W004", text, hint))
    return found


def check_server(**_: Any) -> list[checks.CheckMessage]:
    """An unreachable server only warns, so that an image can be built without one."""
    try:
        found = [message for info in maintenance.infos() for message in _unsafe(info)]
    except ImproperlyConfigured:
        return []
    except JournalUnavailable as error:
        return [_message("W002", str(error), "Start Redis, or correct REDIS_URL.")]
    # As an error it would stop the very commands that restore a journal.
    if lost := loss.if_reachable(loss.count):
        text = f"Redis has lost {lost} or more journals, which can be neither read nor written."
        hint = "Restore them, or start them afresh with: manage.py belief_accept_loss --all"
        found.append(_message("W007", text, hint))
    return found


def check_deployment(**_: Any) -> list[checks.CheckMessage]:
    try:
        found = [message for info in maintenance.infos() for message in _not_durable(info)]
        swept = last_swept()
    except (ImproperlyConfigured, JournalUnavailable):
        return []
    if not conf.settings().AUTO_RECONCILE or waking.celery_app() is None:
        return found
    if swept is None or server().second() - swept > _LONGEST_SWEEP_GAP:
        text = "No sweep has run in the last ten minutes, so lost wake-ups and retries wait."
        found.append(_message("W005", text, "Run celery beat, and a worker on the default queue."))
    return found


def _unsafe(info: dict[str, Any]) -> Iterator[checks.CheckMessage]:
    policy, version = info.get("maxmemory_policy", ""), info.get("redis_version")
    if not policy:
        text = "Redis does not show its maxmemory-policy, so nothing stops it evicting journals."
        yield _message("W006", text, "Add +info to the user's ACL, and set it to noeviction.")
    if policy.startswith("allkeys"):
        text = f"Redis may evict the journal's keys: its maxmemory-policy is {policy}."
        yield _message("E003", text, "Set maxmemory-policy to noeviction.")
    if version and tuple(map(int, str(version).split(".")[:2])) < _OLDEST_SERVER:
        yield _message("E004", f"Redis {version} is too old.", "Use Redis 7.0 or later, or Valkey.")


def _not_durable(info: dict[str, Any]) -> Iterator[checks.CheckMessage]:
    if info.get("aof_enabled", True):
        return
    hint = "Set appendonly to yes."
    if info["save"] == "":
        yield _message("E005", "Redis saves nothing to disk: a restart loses every journal.", hint)
    else:
        window = max(map(int, info["save"].split()[::2])) if info["save"] else None
        loss = f"up to {window} seconds of writes" if window else "all writes since the last one"
        yield _message("W003", f"Redis saves only snapshots: a crash can lose {loss}.", hint)
