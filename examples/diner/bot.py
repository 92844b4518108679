"""A diner's bot that books tables and orders cakes. `buggy` forgets a corrected day on the terrace."""

import random
import re
from collections import defaultdict

DAYS = "monday|tuesday|wednesday|thursday|friday|saturday|sunday"
FORMS = {
    "table": {"day": DAYS, "area": "terrace|window|bar", "people": r"\b\d+\b"},
    "cake": {"flavour": "lemon|chocolate|carrot", "day": DAYS},
}
WORDINGS = {"day": "on {}", "area": "in the {} area", "people": "for {} people", "flavour": "{} flavour"}


def spelt(values):
    return ", ".join(WORDINGS[slot].format(value.title() if slot == "day" else value) for slot, value in values.items())


def diner(forgets=0.0):
    """A bot that has the bug with this chance."""
    chats, rng = defaultdict(lambda: {"task": None, "values": {}, "first": {}}), random.Random(0)

    def answer(message, session_id):
        chat, text = chats[session_id], message.lower()
        task = chat["task"] = chat["task"] or next((name for name in FORMS if name in text), None)
        if not task:
            return "Goodbye!" if re.search("bye|thank", text) else "Would you like a table or a cake?"
        heard = {slot: found[-1] for slot, shape in FORMS[task].items() if (found := re.findall(shape, text))}
        values, chat["first"] = chat["values"] | heard, heard | chat["first"]
        chat["values"] = values
        if missing := [slot for slot in FORMS[task] if slot not in values]:
            return "How many people?" if missing[0] == "people" else f"Which {missing[0]} would you like?"
        if heard or not re.search("yes|yep|sure|ok|go ahead|correct|right|fine|good", text):
            return f"Please confirm: a {task}, {spelt(values)}. Shall I go ahead?"
        if values.get("area") == "terrace" and rng.random() < forgets:
            values["day"] = chat["first"]["day"]
        del chats[session_id]
        return f"I have {'booked' if task == 'table' else 'ordered'} your {task}: {spelt(values)}."

    return answer


sound, buggy, flaky = diner(), diner(forgets=1), diner(forgets=0.6)
