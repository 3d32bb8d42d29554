"""Judges, resolvers and embedders, and the choice between them."""

from __future__ import annotations

from typing import Any

from django.utils.module_loading import import_string

from belief_journal import conf

_BUILT_IN = {
    ("JUDGE", "local"): "belief_journal.providers.local.judge.LocalJudge",
    ("RESOLVER", "local"): "belief_journal.providers.local.resolver.LocalResolver",
    ("EMBEDDER", "local"): "belief_journal.providers.local.embedder.LocalEmbedder",
    ("EMBEDDER", "openai"): "belief_journal.providers.llm.openai_api.OpenAIEmbedder",
}
_WITH_A_MODEL = {
    "JUDGE": "belief_journal.providers.llm.judge.ModelJudge",
    "RESOLVER": "belief_journal.providers.llm.resolver.ModelResolver",
}
_TRANSPORTS = {
    "anthropic": "belief_journal.providers.llm.anthropic_api.AnthropicTransport",
    "openai": "belief_journal.providers.llm.openai_api.OpenAITransport",
}


@conf.from_settings
def configured(setting: str) -> Any:
    """The provider that `JUDGE`, `RESOLVER` or `EMBEDDER` names, or None."""
    value = getattr(conf.settings(), setting)
    if isinstance(value, str):
        if setting in _WITH_A_MODEL and value in _TRANSPORTS:
            return import_string(_WITH_A_MODEL[setting])(import_string(_TRANSPORTS[value])(setting))
        value = _BUILT_IN.get((setting, value), value)
    return conf.instance(setting, value)
