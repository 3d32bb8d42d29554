"""Commands about the server as a whole."""

from __future__ import annotations

from typing import Any

from belief_journal.store.server import Server, server, translated


def ping() -> None:
    server().command("PING")


def infos() -> list[dict[str, Any]]:
    """What each primary says of itself. `save` is None if it refuses CONFIG.

    There is nothing else if it refuses INFO.
    """
    current = server()
    with translated():
        clients = [current.client]
        if current.settings.REDIS_CLUSTER:
            clients = [
                current.client.get_redis_connection(n) for n in current.client.get_primaries()
            ]
        found = []
        for client in clients:
            info, save = client.pipeline(False).info().config_get("save").execute(False)
            saving = {"save": save.get("save") if isinstance(save, dict) else None}
            found.append((info if isinstance(info, dict) else {}) | saving)
    return found


def delete_every_key(current: Server) -> None:
    """Deletes all that is stored under a server's `KEY_PREFIX`."""
    for key in list(current.client.scan_iter(f"{current.settings.KEY_PREFIX}:*", count=1000)):
        current.client.unlink(key)
