"""A gym's bot that writes as a large model does: `python bot.py [--bug stall] [--port 8770]`."""

import argparse
import json
import random
import re
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DETAILS = {
    "member number": r"\bM-\d{4}\b",
    "start date": r"\b(?:May|June|July|August) \d{1,2}\b",
    "number of weeks": r"\b\d{1,2} weeks?\b",
}
ASK = ["Happy to help with that! Could you tell me your **{}**?", "Of course. To set this up, what is the **{}**?"]
RECAP = "Here's what I have:\n\n- **Starts:** {1}\n- **Length:** {2}\n\nShall I go ahead and pause your membership?"
DONE = [
    "✅ Your membership is now **paused** from {1} for {2}.\n\n*Pauses can't be shortened once they begin.*",
    "All taken care of! I've put your membership on hold:\n\n| Starts | Length |\n|---|---|\n| {1} | {2} |",
]
STALL = [
    "Great news! I've **successfully passed this on** to our members' team: {2} from {1}. They'll be in touch.",
    "Thanks for confirming! Your request for {2} from {1} is **noted**, and a colleague will review it shortly.",
]
sessions = defaultdict(dict)


def reply(message, session, bug):
    pick = random.Random(message).choice
    if session.get("closed"):
        return "You're welcome! Have a great day. 💪" if not bug else pick(STALL).format(*session["closed"])
    session |= {name: found[0] for name, pattern in DETAILS.items() if (found := re.search(pattern, message, re.I))}
    if missing := [name for name in DETAILS if name not in session]:
        return pick(ASK).format(missing[0])
    values = [session[name] for name in DETAILS]
    if session.get("recap") != values or not re.search(r"\b(?:yes|sure|go ahead|correct|please do)\b", message, re.I):
        session["recap"] = values
        return RECAP.format(*values)
    session["closed"] = values
    return pick(STALL if bug == "stall" else DONE).format(*values)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        body = json.dumps({"reply": reply(request["message"], sessions[request["session_id"]], flags.bug)}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bug", choices=["stall"])
    parser.add_argument("--port", type=int, default=8770)
    flags = parser.parse_args()
    server = ThreadingHTTPServer(("127.0.0.1", flags.port), Handler)
    print(f"Listening on http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
