"""What the worker and the sheet ask of an embedder."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol


class Embedder(Protocol):
    """Turns texts into vectors that are close when the texts mean similar things."""

    @property
    def name(self) -> str:
        """Identifies the model. Vectors made under different names are never compared."""
        ...

    def embed(self, texts: Sequence[str]) -> Sequence[Sequence[float]]:
        """One vector a text, in order, all of one length. They need not be normalised."""
        ...
