"""A journal as tools for a model, over MCP or Anthropic's tool use."""

from belief_journal.tools.toolbox import Result, Toolbox

__all__ = ["Result", "Toolbox"]
