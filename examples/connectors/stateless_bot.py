"""A pizzeria's bot that keeps nothing between messages, and streams its replies: `python stateless_bot.py`."""

import argparse
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PRICES = {"small": 6, "large": 9}


def reply(messages):
    said = [message["content"].lower() for message in messages if message["role"] == "user"]
    if not (sizes := re.findall("|".join(PRICES), " ".join(said))):
        return "Which size would you like?"
    if re.search("price|how much|cost", said[-1]):
        return f"The price of a {sizes[-1]} pizza is {PRICES[sizes[-1]]} euros."
    return "Goodbye!" if re.search("bye|thank", said[-1]) else f"We have a {sizes[-1]} pizza. Anything else?"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for word in re.findall(r"\S+\s*", reply(request["messages"])):
            self.wfile.write(f"data: {json.dumps({'delta': word})}\n\n".encode())

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8780)
    server = Server(("127.0.0.1", parser.parse_args().port), Handler)
    print(f"The pizzeria is open at http://127.0.0.1:{server.server_port}/chat", flush=True)
    server.serve_forever()
