"""The `BELIEF_JOURNAL` setting: typed, read lazily, and read again when a test overrides it."""

from __future__ import annotations

from collections.abc import Callable
from difflib import get_close_matches
from functools import cache
from typing import Annotated, Any, Literal, ParamSpec, TypeVar, cast

import msgspec
from django.conf import settings as django_settings
from django.core.exceptions import ImproperlyConfigured
from django.core.signals import setting_changed
from django.dispatch import receiver
from django.utils.module_loading import import_string

from belief_journal.core.entries import CLAIM_TYPES

P = ParamSpec("P")
T = TypeVar("T")
Count = Annotated[int, msgspec.Meta(ge=1)]
Seconds = Annotated[float, msgspec.Meta(gt=0)]
Days = Annotated[float, msgspec.Meta(gt=0, le=1_000_000)]


class MaxAge(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    days: Days
    claim_type: str | None = None
    tag: Annotated[str, msgspec.Meta(pattern=r"\S")] | None = None

    def __post_init__(self) -> None:
        if self.claim_type not in (None, *CLAIM_TYPES):
            raise ValueError(f"claim_type must be one of {', '.join(CLAIM_TYPES)}")


class Retention(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    ended_days: Days | None = None
    max_age: tuple[MaxAge, ...] = ()
    idle_days: Days | None = None
    dry_run: bool = False


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """Every setting, with its default. docs/reference/settings.md describes them."""

    REDIS_URL: Annotated[str, msgspec.Meta(pattern=r"^(rediss?|unix)://")]
    REDIS_OPTIONS: dict[str, Any] = {}
    REDIS_CLUSTER: bool = False
    KEY_PREFIX: Annotated[str, msgspec.Meta(pattern=r"^[\w.:-]+$")] = "belief"
    WAIT_FOR_REPLICAS: Annotated[int, msgspec.Meta(ge=0)] = 0

    JUDGE: Any = "local"
    RESOLVER: Any = "local"
    EMBEDDER: Any = None
    EMBEDDER_MODEL: str | None = None
    ANTHROPIC_MODEL: str = "claude-haiku-5-5"
    ANTHROPIC_OPTIONS: dict[str, Any] = {}
    OPENAI_MODEL: str | None = None
    OPENAI_OPTIONS: dict[str, Any] = {}
    JUDGE_OPTIONS: dict[str, Any] = {}
    RESOLVER_OPTIONS: dict[str, Any] = {}
    EMBEDDER_OPTIONS: dict[str, Any] = {}
    SINGLE_VALUED: dict[str, Any] = {}
    DAILY_TOKENS_PER_JOURNAL: Count | None = 2_000_000
    DAILY_TOKENS: Count | None = 100_000_000
    NEVER_RECORD: bool | dict[str, Any] = True
    ONSET_ROLES: tuple[Literal["onset", "deadline", "mention"], ...] = ("onset",)

    AUTO_RECONCILE: bool = True
    QUEUES: Count | Literal["per-agent"] | None = None
    QUEUE_PREFIX: str = "belief"
    LEASE_SECONDS: Seconds = 120.0
    SLICE_SIZE: Count = 64
    SHORTLIST_SIZE: Count = 8
    MAX_ATTEMPTS: Count = 12
    CLASS_GROWTH_ALERT: Count = 20

    SHEET_POLICY: dict[str, Any] = {}
    DECAY: Any = None
    BELIEF_POLICY: Any = None
    RETENTION: Retention | None = None

    API_AUTHENTICATION_CLASSES: tuple[str, ...] | None = None
    API_PERMISSION_CLASSES: tuple[str, ...] | None = None
    API_RATE: str | None = "6000/min"
    ADMIN_JOURNAL_FILTER: Any = None


@cache
def settings() -> Settings:
    """The current settings. Raises `ImproperlyConfigured`, naming the one at fault."""
    given = getattr(django_settings, "BELIEF_JOURNAL", {})
    try:
        loaded = msgspec.convert(given, Settings)
    except msgspec.ValidationError as error:
        raise ImproperlyConfigured(f"BELIEF_JOURNAL: {error}") from None
    for name in given.keys() - set(Settings.__struct_fields__):
        near = get_close_matches(name.upper(), Settings.__struct_fields__, n=1)
        hint = f" Did you mean {near[0]}?" if near else ""
        raise ImproperlyConfigured(f"BELIEF_JOURNAL has no setting {name!r}.{hint}")
    return loaded


def instance(name: str, value: Any) -> Any:
    """The object that a setting names, given as a dotted path, a class or the object itself."""
    if isinstance(value, str):
        try:
            value = import_string(value)
        except ImportError as error:
            raise ImproperlyConfigured(f"BELIEF_JOURNAL[{name!r}]: {error}") from error
    return value() if isinstance(value, type) else value


_derived: list[Any] = [settings]


def from_settings(build: Callable[P, T]) -> Callable[P, T]:
    """Like `functools.cache`, but forgotten when the settings change."""
    _derived.append(cached := cache(build))
    return cast("Callable[P, T]", cached)


@receiver(setting_changed)
def _forget(*, setting: str, **_: Any) -> None:
    if setting in ("BELIEF_JOURNAL", "CACHES"):
        for cached in _derived:
            cached.cache_clear()
