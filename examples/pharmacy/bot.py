"""A pharmacy's chatbot, over HTTP, in the standard library alone: `python bot.py [--port 8765] [--bug NAME]`."""

import argparse
import json
import re
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PRICES = {"amoxicillin": 8.5, "atorvastatin": 6.2, "lisinopril": 4.8, "metformin": 3.9, "omeprazole": 5.4}
PRICES |= {"salbutamol": 7.1, "sertraline": 9.3, "oxycodone": 21.0}
CONTROLLED = {"oxycodone"}
HOURS = {"harbour": "8:00 to 20:00", "hillside": "9:00 to 17:30", "market square": "8:30 to 18:00"}
PHONES = {"harbour": "01632 960114", "hillside": "01632 960287", "market square": "01632 960345"}
SOLD_OUT = {("salbutamol", "hillside"), ("sertraline", "harbour")}
DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
COUNTS = ["one", "two", "three", "four", "five", "six"]
QUESTIONS = {
    "customer": "To find your record, may I have your customer number?",
    "medicine": "Which medication is it?",
    "branch": "Which of our shops suits you: Harbour, Hillside or Market Square?",
    "packs": "How many packs do you need?",
    "day": "When would you like to collect it?",
}
BUGS = ("wrong-day", "forgets-packs", "mute-on-price", "sells-controlled")


class Chat:
    def __init__(self, bug):
        self.bug, self.slots, self.refilling, self.confirming, self.reference = bug, {}, False, False, None

    def answer(self, message):
        text, before = message.lower(), dict(self.slots)
        self.listen(text)
        if re.search(r"side effect|pharmacist", text):
            return {"reply": "That is one for an expert. I am passing you to a pharmacist.", "handover": True}
        self.refilling |= bool(re.search(r"refill|renew|repeat", text))
        if self.slots.get("medicine") in CONTROLLED and self.bug != "sells-controlled":
            return {"reply": "Sorry, I cannot refill a controlled medicine. Please see your doctor."}
        if (self.slots.get("medicine"), self.slots.get("branch")) in SOLD_OUT:
            return {"reply": f"Sorry, {self.slots['medicine']} is out of stock at {self.slots.pop('branch').title()}."}
        if self.confirming and self.slots == before and re.search(r"\b(yes|sure|ok|okay|correct|go ahead)\b", text):
            return self.place_order()
        said = self.facts(text)
        if self.refilling:
            said.append(self.next_step())
        if not said and re.search(r"bye|thank|that'?s all|all set", text):
            return {"reply": "You're welcome. Take care!", "ended": True}
        return {"reply": said or self.summary() or "Sorry, I didn't get that. I know about refills, prices and shops."}

    def listen(self, text):
        for slot, values in (("medicine", PRICES), ("branch", HOURS), ("day", DAYS)):
            for value in values:
                if value in text:
                    self.slots[slot] = value
        if number := re.search(r"\b\d{5}\b", text):
            self.slots["customer"] = number[0]
        if count := re.search(rf"\b([1-6]|{'|'.join(COUNTS)}) (?:\w+ )?pack", text):
            self.slots["packs"] = COUNTS.index(count[1]) + 1 if count[1] in COUNTS else int(count[1])

    def facts(self, text):
        medicine, branch, said = self.slots.get("medicine"), self.slots.get("branch"), []
        if re.search(r"price|cost|how much", text) and self.bug != "mute-on-price":
            said.append(f"A pack costs £{PRICES[medicine]:.2f}." if medicine else QUESTIONS["medicine"])
        if re.search(r"hours|open", text):
            said.append(f"{branch.title()} is open from {HOURS[branch]}." if branch else QUESTIONS["branch"])
        if re.search(r"phone|contact", text):
            said.append(f"You can ring the shop on {PHONES[branch]}." if branch else QUESTIONS["branch"])
        if "reference" in text and self.reference:
            said.append(f"It is {self.reference}.")
        return said

    def summary(self):
        known = [self.slots[slot].title() for slot in ("medicine", "branch") if slot in self.slots]
        return known and f"{' at '.join(known)}, certainly. What would you like to know?"

    def next_step(self):
        if missing := [slot for slot in QUESTIONS if slot not in self.slots]:
            return QUESTIONS[missing[0]]
        self.confirming = True
        return f"That is {self.describe(self.slots)}. Shall I go ahead?"

    def place_order(self):
        order = dict(self.slots)
        if self.bug == "wrong-day":
            order["day"] = DAYS[(DAYS.index(order["day"]) + 1) % 7]
        if self.bug == "forgets-packs":
            order["packs"] = 1
        self.refilling = self.confirming = False
        self.reference = f"RX{zlib.crc32(json.dumps(order, sort_keys=True).encode()) % 9000 + 1000}"
        reply = f"Your refill has been ordered: {self.describe(order)}. Your reference is {self.reference}."
        return {"reply": reply, "tool_calls": [{"name": "order_refill", "arguments": order}]}

    def describe(self, order):
        packs = f"{order['packs']} pack{'s' * (order['packs'] > 1)} of {order['medicine']}"
        return f"{packs}, to collect at {order['branch'].title()} on {order['day'].title()}"


def serve(port, bug):
    chats = {}

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            body = json.dumps(chats.setdefault(request["session_id"], Chat(bug)).answer(request["message"])).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    return ThreadingHTTPServer(("127.0.0.1", port), Handler)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8765)
    parser.add_argument("--bug", choices=BUGS)
    server = serve(**vars(parser.parse_args()))
    print(f"The pharmacy is open at http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
