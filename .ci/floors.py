"""Prints pip constraints that hold each dependency to its floor in pyproject.toml."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
extras = project["optional-dependencies"]
optional = [*extras["local"], *extras["mcp"], *extras["openai"]]
for requirement in (*project["dependencies"], *optional):
    if found := re.fullmatch(r"([\w-]+)(?:\[.*\])?>=([\d.]+)", requirement):
        print(f"{found[1]}=={found[2]}")
# A later transport for Celery refuses the oldest Redis client, and does not tell pip.
print("kombu<5.5")
