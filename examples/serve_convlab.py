"""Serve a ConvLab agent to usergraph over HTTP: `python serve_convlab.py module:factory [--port 8766]`.

Run it in the agent's own environment. It needs nothing but the standard library, of Python 3.8 or later. `factory()`
returns an `Agent` that takes text and gives text. Each dialogue gets a copy of it, and the copies share its weights.
"""

import argparse
import copy
import gc
import importlib
import json
import sys
import traceback
from collections import OrderedDict
from http.server import BaseHTTPRequestHandler, HTTPServer

MOST_SESSIONS = 32


class Sessions:
    def __init__(self, agent):
        self.agent, self.copies = agent, OrderedDict()
        torch = sys.modules.get("torch")
        self.weights = [thing for thing in gc.get_objects() if torch and type(thing) is torch.nn.Parameter]

    def answer(self, session_id, message):
        if session_id not in self.copies:
            self.copies[session_id] = copy.deepcopy(self.agent, {id(weight): weight for weight in self.weights})
            self.copies[session_id].init_session()
        self.copies.move_to_end(session_id)
        if len(self.copies) > MOST_SESSIONS:
            self.copies.popitem(last=False)
        agent = self.copies[session_id]
        reply = agent.response(message)
        state = getattr(getattr(agent, "dst", None), "state", {})
        return {"reply": reply, "state": state.get("belief_state")}


def serve(agent, port):
    """One request at a time, since ConvLab's parts are not safe in threads."""
    sessions = Sessions(agent)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            try:
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                status, answer = 200, sessions.answer(request["session_id"], request["message"])
            except Exception as error:
                traceback.print_exc()
                status, answer = 500, {"error": repr(error)}
            body = json.dumps(answer, default=str).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    HTTPServer.request_queue_size = MOST_SESSIONS
    return HTTPServer(("127.0.0.1", port), Handler)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("factory", help="module:function, importable from the current folder")
    parser.add_argument("--port", type=int, default=8766)
    arguments = parser.parse_args()
    module, _, name = arguments.factory.partition(":")
    sys.path.insert(0, ".")
    server = serve(getattr(importlib.import_module(module), name)(), arguments.port)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
