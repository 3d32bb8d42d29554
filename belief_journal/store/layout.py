"""The stored format: its version, and what Python and the scripts must agree on."""

from __future__ import annotations

import msgspec

from belief_journal.core import kinds
from belief_journal.core.stored import ID_LENGTH, Body, Header
from belief_journal.search import documents

FORMAT = 2

encode = msgspec.msgpack.Encoder().encode
decode_header = msgspec.msgpack.Decoder(Header).decode
decode_headers = msgspec.msgpack.Decoder(list[Header]).decode
decode_body = msgspec.msgpack.Decoder(Body).decode
DAMAGE = (msgspec.DecodeError, UnicodeDecodeError)
"""What decoding raises for bytes that something else has changed."""

# Lua counts from 1.
_CONSTANTS = {
    "FORMAT": FORMAT,
    "TERMS_VERSION": documents.TERMS_VERSION,
    "EVERYTHING": documents.EVERYTHING,
    "PERIOD_BITS": " ".join(map(str, documents.PERIOD_BITS)),
    "LIVE": chr(documents.LIVE),
    "ID_LENGTH": ID_LENGTH,
    "KEY_LENGTH": documents.SORT_KEY.stop,
    "STATE_AT": documents.STATE + 1,
    "ID_AT": documents.ID.start + 1,
    "WORD_COUNT_AT": documents.LENGTH + 1,
}
LUA_CONSTANTS = "".join(f"local {name} = {value!r}\n" for name, value in _CONSTANTS.items())


def blank_header(header: Header) -> bytes:
    """A header for filing.lua to stamp: its first three fields are 0. Trailing defaults go."""
    fields = msgspec.structs.astuple(header)
    end = len(fields)
    for default in reversed(header.__struct_defaults__):
        if fields[end - 1] != default:
            break
        end -= 1
    return encode((0, 0, 0, *fields[3:end]))


def headers_in(record: bytes) -> list[bytes]:
    """The headers in a value of the hash `headers`. prelude.lua gives its layout."""
    array = record[8 + int.from_bytes(record[4:8], "big") :]
    return [bytes(row) for row in msgspec.msgpack.decode(array, type=list[msgspec.Raw])]


def filing(header: Header, body: Body | None) -> tuple[bytes, str]:
    """What filing.lua needs to know of an entry besides its header.

    For a claim, the first is its end, and then its terms if it has a body. For an annotation, the
    second is a mark and the claims that it is filed under. The mark tells load.lua where the
    annotation leads: `m` to a member of the class, `e` along another edge, and `-` nowhere.
    """
    if header.kind == kinds.ASSERT:
        terms = documents.terms_of(header, body) if body else b""
        return documents.sortable(header.end) + terms, ""
    mark = "-" if header.other is None else "m" if header.kind == kinds.MERGE else "e"
    return b"", mark + "".join(header.under) if header.target else ""
