"""Brings a journal to this release's format and search terms.

The log and the bodies stay as they are, and what is derived from them is made again, a page to a
script. Until the last page is in, every other script refuses the journal and its caller joins in
the work. So nothing reads or changes a journal that is half upgraded, and any process can carry on
where another stopped.
"""

from __future__ import annotations

import re
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from belief_journal.core import kinds
from belief_journal.core.stored import ID_LENGTH, Body, Header
from belief_journal.exceptions import JournalUnavailable
from belief_journal.search.documents import TERMS_VERSION
from belief_journal.store import layout
from belief_journal.store.keys import Key
from belief_journal.store.server import Script, Server

# An erasure on a full server may need an upgrade first, which begins by freeing memory.
_UPGRADE = Script(
    "upgrade", keys=len(Key), flags="allow-oom", uses=("postings", "filing"), any_version=True
)
_PAGE = 100
_LINKS_PER_CALL = 1000


class Upgrade:
    def __init__(self, server: Server, keys: Sequence[bytes]) -> None:
        self._server, self._keys = server, keys

    def run(self, progress: Callable[[int, int], None] | None = None, anew: bool = False) -> bool:
        """Returns whether there was work to do. `anew` does it all again, whatever the version."""
        worked = False
        while True:
            fields = ("format", "terms", "upgrade", "upgraded", "seq", "cut")
            stored, terms, token, done, position, cut = self._command("HMGET", Key.meta, *fields)
            if stored is None:
                return worked
            if anew or (int(stored), terms) != (layout.FORMAT, TERMS_VERSION.encode()):
                if terms and not anew and int(stored) <= layout.FORMAT:
                    _refuse_later(terms.decode())
                refile = int(anew or int(stored) != layout.FORMAT)
                self._run("begin", secrets.token_hex(8), terms or b"", refile)
            elif token is None:
                return worked
            else:
                self._page(token, int(done), int(cut or 0))
                if progress:
                    progress(min(int(done) + _PAGE, int(position)), int(position))
            worked, anew = True, False

    def _page(self, token: bytes, after: int, cut: int) -> None:
        rows = self._command("LRANGE", Key.log, after - cut, after - cut + _PAGE - 1)
        found = [self._header(seq, row) for seq, row in enumerate(rows, after + 1)]
        entries = [entry for entry in found if entry]
        ids = [header.id for header, _ in entries if header.kind == kinds.ASSERT]
        bodies = self._command("HMGET", Key.content, *ids) if ids else []
        by_id = dict(zip(ids, map(_body, bodies), strict=True))
        arguments: list[Any] = []
        for header, row in entries:
            arguments += (header.id, row, *layout.filing(header, by_id.get(header.id)))
        self._run("page", token, after, after + _PAGE, *arguments)

    def _header(self, seq: int, row: bytes) -> tuple[Header, bytes] | None:
        with suppress(*layout.DAMAGE):
            return layout.decode_header(row), row
        for copy in self._copies(seq):
            with suppress(*layout.DAMAGE):
                return layout.decode_header(copy), copy
        return None

    def _copies(self, seq: int) -> Iterator[bytes]:
        """Format 1 kept each header in `links` too, after an id, its seq and a mark."""
        number, start = seq.to_bytes(5, "big"), b"-"
        while page := self._command(
            "ZRANGEBYLEX", Key.links, start, "+", "LIMIT", 0, _LINKS_PER_CALL
        ):
            start = b"(" + page[-1]
            yield from (row[ID_LENGTH + 6 :] for row in page if row.startswith(number, ID_LENGTH))

    def _run(self, *arguments: Any) -> None:
        self._server.run(_UPGRADE, self._keys, arguments)

    def _command(self, name: str, key: Key, *arguments: Any) -> Any:
        return self._server.command(name, self._keys[key - 1], *arguments)


def _body(stored: bytes | None) -> Body | None:
    with suppress(*layout.DAMAGE):
        return layout.decode_body(stored or b"")
    return None


def _refuse_later(stored: str) -> None:
    """Otherwise two releases that run side by side would undo each other's upgrade for ever."""
    theirs, ours = ([*map(int, re.findall(r"\d+", v))] for v in (stored, TERMS_VERSION))
    if theirs > ours:
        raise JournalUnavailable(
            f"This journal's search terms are of version {stored!r}, and this process makes "
            f"{TERMS_VERSION!r}. Upgrade django-belief-journal and PyStemmer to match, or run "
            "`manage.py belief_upgrade --rebuild` to go back."
        )
