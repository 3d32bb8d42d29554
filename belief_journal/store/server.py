"""The connection to Redis, and the scripts that run there."""

from __future__ import annotations

import copy
import hashlib
import re
import socket
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from typing import Any
from urllib.parse import parse_qsl, urlencode

import hiredis
import redis
from django.conf import settings as django_settings
from django.utils.module_loading import import_string
from redis.connection import parse_url
from redis.exceptions import NoScriptError, RedisClusterException

from belief_journal import caches, conf
from belief_journal.exceptions import JournalLost, JournalUnavailable
from belief_journal.store.keys import Key
from belief_journal.store.layout import LUA_CONSTANTS

# The cluster client raises AttributeError when it is sent to a node that has no slots yet.
_FAILURES = (redis.RedisError, RedisClusterException, AttributeError)
_TIMEOUTS = {"SOCKET_TIMEOUT": 5, "SOCKET_CONNECT_TIMEOUT": 2}
_MOST_ARGUMENTS = 3000
_AS_BYTES = {"decode_responses": False}
_COUNT_A_WAIT = "#!lua flags=allow-oom\nreturn redis.call('HINCRBY', KEYS[1], 'waits', 1)"


class Outdated(JournalUnavailable):
    """The journal must be upgraded before a script can read or change it."""


class Script:
    """One file of lua/, after the prelude and the files that it `uses`.

    With no flags, a full server refuses it whole.
    """

    def __init__(
        self,
        name: str,
        keys: int,
        flags: str = "",
        uses: Sequence[str] = (),
        any_version: bool = False,
    ) -> None:
        folder = files("belief_journal.store") / "lua"
        parts = [(folder / f"{part}.lua").read_text("utf-8") for part in ("prelude", *uses, name)]
        constants = f"{LUA_CONSTANTS}local ANY_VERSION = {str(any_version).lower()}\n"
        opening = ["#!lua", flags and f" flags={flags}", "\n", constants]
        self.source = "".join([*opening, *parts]).encode()
        self.sha = hashlib.sha1(self.source, usedforsecurity=False).hexdigest().encode()
        self.keys = max(keys, Key.blocks.value)  # The prelude checks that these are there.


class Server:
    """The configured Redis. Any failure comes out as `JournalUnavailable`."""

    clock: Any = None
    """In tests, an object that is called for the time in microseconds, in place of the server."""

    def __init__(self, settings: conf.Settings) -> None:
        self.settings = settings
        self.shared_cache = shared_cache(settings.REDIS_URL)
        self.policy_checked = float("-inf")
        self.policy_is_hidden = False
        self._relay: Callable[..., Any] | None = None
        with translated():
            self.client = _connect(settings)

    def now(self) -> int:
        """About what the server's clock says, without asking it."""
        return int(self.clock()) if self.clock else time.time_ns() // 1000

    def second(self) -> int:
        return self.now() // 1_000_000

    def command(self, *arguments: Any) -> Any:
        """Runs a command that is safe to repeat."""
        return self._twice(self.client.execute_command, arguments)

    def run(self, script: Script, keys: Sequence[bytes], arguments: Sequence[Any]) -> Any:
        """Every script is safe to repeat."""
        given: Any = (self.clock() if self.clock else b"", *arguments)
        if len(given) > _MOST_ARGUMENTS:
            given = (b"packed", hiredis.pack_command(given))
        rest = (script.keys, *keys[: script.keys], *given)
        send = self.client.execute_command if self.settings.REDIS_CLUSTER else self._send
        try:
            return self._twice(send, ("EVALSHA", script.sha, *rest))
        except JournalUnavailable as error:
            if not isinstance(error.__cause__, NoScriptError):
                raise
        return self._twice(send, ("EVAL", script.source, *rest))

    def pipeline(self, commands: Iterable[Sequence[Any]]) -> list[Any]:
        """The replies to commands that are sent at once. A command's error is its reply."""
        with translated():
            pipeline = self.client.pipeline(transaction=False)
            for command in commands:
                pipeline.execute_command(*command)
            return list(pipeline.execute(raise_on_error=False))

    def relayed_by(self, relay: Callable[..., Any]) -> Server:
        """A copy that hands each command and script to a function, which returns the reply."""
        relayed = copy.copy(self)
        relayed._relay = relay
        return relayed

    def _twice(self, send: Callable[..., Any], arguments: Sequence[Any]) -> Any:
        """A broken connection gets one more try."""
        send = self._relay or send
        try:
            try:
                return send(*arguments)
            except (redis.ConnectionError, redis.TimeoutError, redis.ReadOnlyError):
                return send(*arguments)
        except _FAILURES as error:
            raise _unavailable(error) from error

    def _send(self, *arguments: Any) -> Any:
        """`execute_command` without its Python loop over the arguments, a third of an append."""
        pool = self.client.connection_pool
        connection = pool.get_connection()
        try:
            connection.send_packed_command([hiredis.pack_command(arguments)])
            return connection.read_response()
        except BaseException as error:
            # A reply that was not read would be taken for the answer to the next command.
            if not isinstance(error, NoScriptError):
                connection.disconnect()
            raise
        finally:
            pool.release(connection)

    def await_replicas(self, key: bytes) -> None:
        """Returns once `WAIT_FOR_REPLICAS` replicas hold all that was written to a key's server."""
        wanted, client = self.settings.WAIT_FOR_REPLICAS, self.client
        with translated():
            if self.settings.REDIS_CLUSTER:
                client = client.get_redis_connection(client.get_node_from_key(key))
            # WAIT covers the writes of its own connection, so one is made just before it.
            pipeline = client.pipeline(transaction=False).eval(_COUNT_A_WAIT, 1, key)
            reached = pipeline.wait(wanted, 1000).execute()[1]
        if reached < wanted:
            raise JournalUnavailable(
                f"The write reached {reached} of the {wanted} replicas that WAIT_FOR_REPLICAS asks "
                "for, so a failover may lose it. Send it again with the same idempotency key."
            )


@conf.from_settings
def server() -> Server:
    caches.start()
    return Server(conf.settings())


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except _FAILURES as error:
        raise _unavailable(error) from error


def _unavailable(error: Exception) -> JournalUnavailable:
    message = str(error)
    if message.startswith("OUTDATED "):
        return Outdated(message)
    if message.startswith("JOURNAL "):
        return JournalUnavailable(message.removeprefix("JOURNAL "))
    if message.startswith("LOST "):
        return JournalLost()  # The journal's `Store` says which, and what to do.
    if isinstance(error, redis.OutOfMemoryError):
        return JournalUnavailable("Redis is out of memory, so nothing was written.")
    return JournalUnavailable(f"Redis is unavailable ({type(error).__name__}: {message[:200]})")


def _connect(settings: conf.Settings) -> Any:
    options: dict[str, Any] = _TIMEOUTS | settings.REDIS_OPTIONS
    # What a URL says overrides any option.
    address, _, query = settings.REDIS_URL.partition("?")
    url = f"{address}?{urlencode([pair for pair in parse_qsl(query) if pair[0] not in _AS_BYTES])}"
    if settings.REDIS_CLUSTER:
        # django-redis has no factory for a cluster.
        plain = {name.lower(): options[name] for name in (*_TIMEOUTS, "USERNAME", "PASSWORD")
                 if name in options}  # fmt: skip
        extra = options.get("CONNECTION_POOL_KWARGS", {})
        return redis.RedisCluster.from_url(url, **plain | extra | _AS_BYTES)
    pool = {"max_connections": 10_000} | options.get("CONNECTION_POOL_KWARGS", {})
    options["CONNECTION_POOL_KWARGS"] = pool | _AS_BYTES
    path = options.get("CONNECTION_FACTORY", "django_redis.pool.ConnectionFactory")
    factory = import_string(path)(options)
    # The factory's own pools are shared by URL, whatever their options.
    factory._pools = {}
    return factory.connect(url)


def shared_cache(url: str) -> str | None:
    """The name of a Django cache on the same database, whose `clear()` would flush the journal."""
    for name, cache in django_settings.CACHES.items():
        location = cache.get("LOCATION", "")
        urls = location.replace(";", ",").split(",") if isinstance(location, str) else location
        if "redis" in cache["BACKEND"].lower() or "valkey" in cache["BACKEND"].lower():
            database = int(cache.get("OPTIONS", {}).get("db", 0))
            if any(_is_same_database(url, str(other).strip(), database) for other in urls):
                return str(name)
    return None


def _is_same_database(own_url: str, url: str, default: int) -> bool:
    """Reads both URLs as the client does."""
    try:
        own, other = parse_url(own_url), parse_url(re.sub("^valkey", "redis", url))  # type: ignore[no-untyped-call]
    except ValueError:
        return False
    if (own.get("db", 0), own.get("port", 6379)) != (
        other.get("db", default),
        other.get("port", 6379),
    ):
        return False
    if "path" in own or "path" in other:
        return bool(own.get("path") == other.get("path"))
    hosts = {parts.get("host", "localhost") for parts in (own, other)}
    return len(hosts) == 1 or bool(set.intersection(*map(_addresses, hosts)))


def _addresses(host: str) -> set[object]:
    try:
        found = {address[0] for *_, address in socket.getaddrinfo(host, None)}
    except (OSError, UnicodeError):
        return set()
    return {"127.0.0.1" if address == "::1" else address for address in found}
