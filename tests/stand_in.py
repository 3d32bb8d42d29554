"""A scriptable model server on the loopback interface, for Anthropic's and OpenAI's real SDKs.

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

from belief_journal.providers.llm import controls

VENDORS = ("anthropic", "openai")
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


def status(code, message="It went wrong.", retry_after=0, kind="api_error"):
    body = {"type": "error", "error": {"type": kind, "message": message}}
    ids = {"request-id": "req_7", "x-request-id": "req_7"}
    return Reply(body, code, {"retry-after": str(retry_after), **ids})


def hang():
    return Reply(hangs=True)


CONTROLS = {frozenset(pair[:2]): pair.right[0] for group in controls.PAIRS for pair in group}


def pairs_in(data):
    """The statements of each pair in a judge's request, by its number."""
    said = {claim["id"]: claim["statement"] for claim in data["claims"]}
    return {pair["pair"]: (said[pair["a"]], said[pair["b"]]) for pair in data["pairs"]}


def judging(decide, known=CONTROLS):
    """A callback that answers with `decide(statement, statement)`, and gets the controls right."""

    def respond(data):
        return {
            "verdicts": [
                {"pair": number, "verdict": known.get(frozenset(pair)) or decide(*pair)}
                for number, pair in pairs_in(data).items()
            ]
        }

    return respond


def sentences_in(data):
    messages = (message for conversation in data["conversations"] for message in conversation)
    return [sentence for message in messages for sentence in message.get("sentences", ())]


def keeping(sentence):
    return {"claims": [{"words": sentence, "statement": sentence, "claim_type": "trait"}]}


READ_RIGHTLY = {controls.FACT: keeping(controls.FACT), controls.PLEASANTRY: {"skip": "thanks"}}


def reading(read, known=READ_RIGHTLY):
    """A callback that answers with `read(sentence)`, and gets the control message right."""

    def respond(data):
        return {
            "results": [
                {"sentence": s["sentence"], **(known.get(s["text"]) or read(s["text"]))}
                for s in sentences_in(data)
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
        """The arguments that point either client here."""
        return {"api_key": "stand-in", "base_url": f"http://127.0.0.1:{self._server.server_port}"}

    def settings(self, vendor, **options):
        """The settings that point a vendor's SDK here, by default with no retries."""
        name = vendor.upper()
        return {f"{name}_OPTIONS": self.options | {"max_retries": 0} | options} | (
            {"OPENAI_MODEL": "stand-in"} if vendor == "openai" else {}
        )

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
    return request.get("input") or json.loads(request["messages"][-1]["content"])


def _as_chat_completion(message):
    """Replies are scripted in Anthropic's form."""
    if not isinstance(message, dict) or message.get("type") != "message":
        return message
    content = "".join(block.get("text", "") for block in message["content"])
    refused, cut = (message["stop_reason"] == reason for reason in ("refusal", "max_tokens"))
    said = {"role": "assistant", "refusal" if refused else "content": content}
    return {
        "choices": [{"index": 0, "message": said, "finish_reason": "length" if cut else "stop"}],
        "usage": {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS},
    }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        stand_in = self.server.stand_in
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        reply = stand_in._reply_to(request)
        if reply.hangs:
            stand_in._closing.wait()
            return
        chat = self.path.endswith("/chat/completions")
        body = json.dumps(_as_chat_completion(reply.body) if chat else reply.body).encode()
        self.send_response(reply.status)
        headers = {"content-type": "application/json", "content-length": len(body)}
        for name, value in (headers | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
