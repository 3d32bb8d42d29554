"""A scriptable Messages API on the loopback interface, for the real SDK to talk to.

    with StandIn(lambda data: {"verdicts": []}) as api:
        settings.BELIEF_JOURNAL = {**settings.BELIEF_JOURNAL, "ANTHROPIC_OPTIONS": api.options}
        api.script(status(529), refusal())    # the next two requests; then the callback again

The callback gets the JSON that was sent as data, and returns the JSON to answer with, or a `Reply`.
"""

import json
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

INPUT_TOKENS = 100
OUTPUT_TOKENS = 20


@dataclass
class Reply:
    body: object = None
    status: int = 200
    headers: dict = field(default_factory=dict)
    hangs: bool = False


def text(content, stop_reason="end_turn"):
    """A message whose text block comes after a thinking block, as a real one's may."""
    blocks = [{"type": "thinking", "thinking": "", "signature": "s"}]
    if content is not None:
        blocks.append({"type": "text", "text": content})
    return Reply(
        {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": "stand-in",
            "content": blocks,
            "stop_reason": stop_reason,
            "stop_sequence": None,
            "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
        }
    )


def answer(value):
    return text(json.dumps(value))


def refusal(content="I cannot help with that."):
    return text(content, "refusal")


def truncation(content='{"verdicts": ['):
    return text(content, "max_tokens")


def status(code, message="It went wrong.", retry_after=0):
    body = {"type": "error", "error": {"type": "api_error", "message": message}}
    return Reply(body, code, {"retry-after": str(retry_after)})


def hang():
    return Reply(hangs=True)


def judging(decide):
    """A callback that answers the judge with `decide(statement, statement)` for each pair."""

    def respond(data):
        said = {claim["id"]: claim["statement"] for claim in data["claims"]}
        return {
            "verdicts": [
                {"pair": pair["pair"], "verdict": decide(said[pair["a"]], said[pair["b"]])}
                for pair in data["pairs"]
            ]
        }

    return respond


class StandIn:
    def __init__(self, respond=lambda data: {}):
        self.respond = respond
        self.requests = []
        self._script = deque()
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self

    @property
    def options(self):
        """The `ANTHROPIC_OPTIONS` that point the SDK here."""
        return {"api_key": "stand-in", "base_url": f"http://127.0.0.1:{self._server.server_port}"}

    @property
    def data(self):
        """The data of each request so far."""
        return [_data(request) for request in self.requests]

    def script(self, *replies):
        self._script.extend(replies)

    def _reply_to(self, request):
        self.requests.append(request)
        reply = self._script.popleft() if self._script else self.respond(_data(request))
        return reply if isinstance(reply, Reply) else answer(reply)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()


def _data(request):
    return json.loads(request["messages"][0]["content"])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        stand_in = self.server.stand_in
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        reply = stand_in._reply_to(request)
        if reply.hangs:
            stand_in._closing.wait()
            return
        body = json.dumps(reply.body).encode()
        self.send_response(reply.status)
        headers = {"content-type": "application/json", "content-length": len(body)}
        for name, value in (headers | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
