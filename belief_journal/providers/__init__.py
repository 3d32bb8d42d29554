"""Judges, resolvers and embedders, and the choice between them."""

from __future__ import annotations

from typing import Any

from belief_journal import conf

_BUILT_IN = {
    ("JUDGE", "local"): "belief_journal.providers.local.judge.LocalJudge",
    ("JUDGE", "anthropic"): "belief_journal.providers.llm.anthropic_judge.AnthropicJudge",
    ("RESOLVER", "local"): "belief_journal.providers.local.resolver.LocalResolver",
    ("RESOLVER", "anthropic"): "belief_journal.providers.llm.anthropic_resolver.AnthropicResolver",
    ("EMBEDDER", "local"): "belief_journal.providers.local.embedder.LocalEmbedder",
}


@conf.from_settings
def configured(setting: str) -> Any:
    """The provider that `JUDGE`, `RESOLVER` or `EMBEDDER` names, or None."""
    value = getattr(conf.settings(), setting)
    if isinstance(value, str):
        value = _BUILT_IN.get((setting, value), value)
    return conf.instance(setting, value)
