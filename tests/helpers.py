"""Models, bots and servers for the tests. Commands load them as `python:helpers:...`."""

import asyncio
import hashlib
import json
import random
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from usergraph import simulate
from usergraph.graph import strategy_graph

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PIZZA = {"id": "pizza", "tasks": [{"domain": "pizza", "constraints": {"size": "large"}, "requests": ["price"]}]}
EXAMPLES = Path(__file__).parents[1] / "examples"
TEMPLATES = {"name": "grounded", "phrasing": "template"}


class Scripted(BaseChatModel):
    """Answers with `script(prompt, seed)`, and keeps each prompt."""

    script: Callable
    prompts: list
    seed: int | None = None
    max_tokens: int | None = None
    jitter: float = 0

    @property
    def _llm_type(self):
        return "scripted"

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        self.prompts.append(messages[-1].text)
        usage = {"input_tokens": 10, "output_tokens": 2, "total_tokens": 12}
        message = AIMessage(self.script(messages[-1].text, self.seed), usage_metadata=usage)
        return ChatResult(generations=[ChatGeneration(message=message)])

    async def _agenerate(self, messages, stop=None, run_manager=None, **kwargs):
        await asyncio.sleep(random.random() * self.jitter)
        return self._generate(messages)


def saying(*lines):
    """A model that gives these answers in turn, and then the last for ever."""
    left = list(lines)
    return Scripted(script=lambda *_: left.pop(0) if len(left) > 1 else left[0], prompts=[])


WISHES = [
    "I need a cheap restaurant.",
    "Is there a hotel in the north?",
    "I want a train to ely on friday.",
    "What is the phone number?",
    "Book it for 3 people on monday.",
    "Find me a museum.",
    "Thanks, goodbye.",
]
wanderer = Scripted(script=lambda _, seed: random.Random(seed).choice(WISHES), prompts=[], jitter=0.03)


def echo(message, session_id):
    return f"You said: {message}"


def broken(message, session_id):
    raise RuntimeError("the database is down")


def talk(model, system=echo, goal=PIZZA, **flags):
    """One dialogue."""
    flags.setdefault("strategy", "zero-shot")
    return simulate(model=model, system=system, goals=[goal], **flags).dialogues[0]


def chat_with(system, *lines, **flags):
    """The bot's turns, in answer to these lines."""

    async def recite(state):
        return {"utterance": lines[len(state["history"]) // 2]}

    domains = flags.get("ontology", {}).get("domains", {})
    goal = {"description": "Say the lines.", "tasks": [{"domain": domain} for domain in domains]}
    with patch("usergraph.graph.dialogue.is_looping", lambda _: False):
        dialogue = talk(saying(""), system, goal, strategy=strategy_graph(recite), max_turns=len(lines), **flags)
    assert not dialogue.error, dialogue.error
    return dialogue.turns[1::2]


def texts(dialogue, speaker=None):
    return [turn.text for turn in dialogue.turns if speaker in (None, turn.speaker)]


class Server(ThreadingHTTPServer):
    """An HTTP server on loopback. `respond(path, headers, body)` gives a status, JSON or bytes, and any headers."""

    request_queue_size = 128

    def __init__(self):
        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def answer(handler):
                body = handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
                status, content, *more = self.respond(handler.path, handler.headers, body)
                encoded = content if isinstance(content, bytes) else json.dumps(content).encode()
                handler.send_response(status)
                handler.send_header("Content-Length", str(len(encoded)))
                for name, value in ({"Content-Type": "application/json"} | dict(*more)).items():
                    handler.send_header(name, value)
                handler.end_headers()
                handler.wfile.write(b"" if handler.command == "HEAD" else encoded)

            do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = do_HEAD = answer

            def log_message(handler, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"

    def respond(self, path, headers, body):
        return 404, {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class BotServer(Server):
    """Answers with `script(path, body)`, and keeps each request. A script that raises drops the connection."""

    def __init__(self, script):
        super().__init__()
        self.script, self.requests = script, []

    def respond(self, path, headers, body):
        self.requests.append(SimpleNamespace(path=path, headers=headers, body=json.loads(body or "null")))
        answer = self.script(path, self.requests[-1].body)
        return answer if isinstance(answer, tuple) else (200, answer)

    def handle_error(self, *_):
        pass


def replaying(answers):
    """A server with a large model's answers, by a hash of each request. A new prompt or schema needs new answers."""

    def replay(path, body):
        asked = {key: body[key] for key in ("response_format", "messages")}
        name = hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()[:10]
        return completion(json.dumps(answers[name])) if name in answers else (400, {})

    return BotServer(replay)


@contextmanager
def serving(script, *arguments, **options):
    """The URL of one of the example servers, which prints it."""
    command = [sys.executable, EXAMPLES / script, *arguments, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield next(line.split()[-1] for line in process.stdout if "http://127" in line)
        finally:
            process.kill()


def completion(text, ending="stop"):
    choice = {"index": 0, "finish_reason": ending, "logprobs": None, "text": text}
    choice["message"] = {"role": "assistant", "content": text}
    usage = {"prompt_tokens": 30, "completion_tokens": 7, "total_tokens": 37}
    return 200, {"id": "1", "created": 0, "model": "m", "choices": [choice], "usage": usage}


class OpenAIServer(Server):
    def __init__(self):
        super().__init__()
        self.requests = []
        self.status = 200
        self.script = lambda request: "A large pizza, please. [END]"

    def respond(self, path, headers, body):
        request = json.loads(body) | {"path": path, "authorization": headers.get("Authorization")}
        self.requests.append(request)
        if self.status != 200:
            return self.status, {"error": {"message": f"Refused: {request['authorization']}"}}
        return completion(self.script(request))
