"""The assistant of Larkhaven Parcel, an invented courier. Model-written; README.md has the interface.

Policy: a parcel on the van cannot be changed, an age-restricted one cannot be redirected, and a claim is filed within
30 days of delivery. Today is May 12, 2025.
"""

import random
import re
from collections.abc import Iterator
from datetime import date
from typing import Any

TODAY = date(2025, 5, 12)
ACCOUNTS = {"482913": ("Marisol", "60418"), "730256": ("Tobias", "97215"), "159847": ("Anika", "30327")}
# Tracking number: account, state, sender, weight in kg, insured value in dollars.
PARCELS = {
    "LP4410273": ("482913", "transit", "Fernwick Books", 2.4, 80),
    "LP4418865": ("482913", "restricted", "Old Quarry Cellars", 8.5, 210),
    "LP4402519": ("482913", "delivered", "Tindle Ceramics", 3.2, 150),
    "LP5527140": ("730256", "transit", "Norvale Outdoor", 5.6, 320),
    "LP5539082": ("730256", "van", "Pellam Audio", 1.8, 260),
    "LP5503736": ("730256", "delivered", "Glimmerton Lighting", 4.1, 400),
    "LP6671458": ("159847", "transit", "Sorrel Linen Works", 1.3, 120),
    "LP6684301": ("159847", "transit", "Quillby Toys", 6.7, 175),
    "LP6600927": ("159847", "old", "Brackwater Glass", 2.9, 240),
}
DEPOTS, WINDOWS = ("Northgate", "Millbrook", "Harborview"), ("morning", "afternoon", "evening")
REASONS = {"wrong size": "size", "ordered by mistake": "mistake|accident", "no longer needed": "no longer|any ?more"}
INTENTS = {
    "claim": r"\bclaim|damaged|broken|compensat",
    "return": r"\breturn|\bsen[dt]\b.{0,30}\bback\b",
    "hold": r"\bhold\b|\bheld\b|\bpick\b.{0,12}\bup\b|\bcollect",
    "redirect": r"redirect|re-?route|(?:different|another|new|change.{0,16}) address",
    "reschedule": r"re-?schedul|postpone|(?:different|another|new|delivery) (?:day|date)|move.{0,12}delivery",
}
SLOTS = {"reschedule": ("date", "time window"), "redirect": ("address",), "hold": ("depot",)}
SLOTS |= {"return": ("reason",), "claim": ("amount",)}
# Each action: what is asked for, and what has been done.
WORDS = {
    "reschedule": ("reschedule the delivery of parcel {p}", "parcel {p} has been rescheduled for {v}"),
    "redirect": ("redirect parcel {p}", "parcel {p} has been redirected to {v}"),
    "hold": ("hold parcel {p} at a depot", "parcel {p} is now on hold for collection at the {v} depot"),
    "return": ("return parcel {p} to the sender", "parcel {p} is being returned to the sender (reason: {v})"),
    "claim": ("file a damage claim for parcel {p}", "a damage claim of {v} has been filed for parcel {p}"),
}
OPPOSITES = {
    "reschedule": "the delivery of parcel {p} has been canceled|parcel {p} is being returned to the sender",
    "redirect": "parcel {p} is now on hold at the Millbrook depot|parcel {p} has been locked to its original address",
    "hold": "parcel {p} has been released for home delivery|parcel {p} is being returned to the sender",
    "return": "parcel {p} has been upgraded to express delivery to your home|parcel {p} is now on hold at our depot",
    "claim": "your damage claim for parcel {p} has been withdrawn|parcel {p} has been marked as received undamaged",
}
QUESTIONS = {
    "tracking number": "What is the **tracking number**?|Which **tracking number** is this about?|"
    "Could you share the parcel's **tracking number**?",
    "account number": "What is your **account number**?|May I have your six-digit **account number**?|"
    "Could you provide your **account number**?",
    "zip code": "What is the **ZIP code** on your account?|Which **ZIP code** do we have on file for you?|"
    "Could you provide your billing **ZIP code**?",
    "date": "Which **date** would you prefer?|On what **date** should we deliver?|What is the new delivery **date**?",
    "time window": "Which **time window** suits you: morning, afternoon, or evening?|"
    "What **time window** would you like (morning, afternoon, or evening)?|Which **time window** do you prefer?",
    "address": "What is the new street **address**?|Which **address** should it go to?|"
    "Could you provide the new delivery **address**?",
    "depot": "Which **depot** would you like: Northgate, Millbrook, or Harborview?|"
    "Which **depot** is most convenient (Northgate, Millbrook, or Harborview)?|At which **depot** will you collect it?",
    "reason": "What is the **reason** for the return (wrong size, ordered by mistake, or no longer needed)?|"
    "Which **reason** applies: wrong size, ordered by mistake, or no longer needed?|May I ask the return **reason**?",
    "amount": "What **amount** are you claiming?|Which **amount** should the claim be for?|"
    "What is the **amount** of the damage, in dollars?",
}
# Each look-up: how it is recognized, and its answers. No other message gives these facts away.
LOOKUPS = {
    "weight": (r"weigh|how heavy", "Parcel {p} weighs **{w} kg**.|The weight is **{w} kg**.|It came in at **{w} kg**."),
    "sender name": (
        r"who\b.{0,20}\b(?:sent|sender|shipped|from)|sender'?s? name|name of the sender",
        "Parcel {p} was sent by **{s}**.|The sender is **{s}**.|Our records show **{s}** as the sender.",
    ),
    "insured value": ("insur", "It is insured for **{i}**.|The insured value is **{i}**.|Insurance covers **{i}**."),
    "opening hours": (
        r"\bhours\b|\bopen(?:s|ing)?\b[^.]*\?",
        "Our depots are open daily from **8:00 AM to 7:00 PM**.|Depot opening hours are **08:00-19:00** every day.|"
        "You can visit the depot any day between **8 a.m. and 7 p.m.**",
    ),
    "processing time": (
        r"processing time|how long\b.{0,40}\b(?:take|process)",
        "Processing takes **5 business days**.|The processing time is **five business days**.|"
        "Please allow **5 working days** for processing.",
    ),
}
RULES = {
    "van": "it is already out for delivery, and parcels on the van can no longer be changed",
    "restricted": "it contains age-restricted goods, which may only be delivered to the original address",
    "old": "it was delivered on March 3, 2025, and claims must be filed within 30 days of delivery",
} | {"delivered": "it has already been delivered", "undelivered": "it has not been delivered yet"}
SAY = {
    "menu": "I can reschedule, redirect, hold, or return a parcel, or file a damage claim. What would you like to do?|"
    "How can I assist you with your parcel today?|I'm here to help with deliveries and claims. What do you need?",
    "ask": "I'd be glad to help. I just need the following:|Certainly! To continue, please let me know:|"
    "Thank you. Before we go further, I'll need a little more information:",
    "mismatch": "I'm sorry, those details don't match our records.|I couldn't verify you with those details.|"
    "Unfortunately, I found no account with that number and ZIP code.",
    "unknown": "I can't find that parcel on your account.|That tracking number isn't linked to your account.|"
    "I'm sorry, your account shows no parcel with that number.",
    "recap": "Thank you, {n}. Here is a summary of your request:|Here's what I have so far, {n}:|"
    "You're verified, {n}. Please review the details below:",
    "confirm": "Shall I go ahead? (yes/no)|If this all looks right, reply **yes** and I'll take care of it.|"
    "Do you confirm these details?",
    "declined": "No problem, nothing has been changed. What should be different?|Understood, I haven't submitted it. "
    "What would you like to correct?|Of course, I'll wait. Which detail should I update?",
    "done": "All set, {n}: {d}.|Good news! I can confirm that {d}.|Your request is complete, and {d}.",
    "print": "*Please note that tracking updates may take a short while to appear.*|*A confirmation email is on its "
    "way to you.*|*Our standard terms of carriage apply.*",
    "stall": "Thank you, {n}. I've made a note of your wish to {a}, and our team will look at it in due course.|"
    "I've passed your request to {a} along to the relevant department for consideration.|"
    "Thanks for confirming! Rest assured, I'll see what can be done about this at the earliest opportunity.",
    "refuse": "I'm sorry, {n}, but I can't {a}, because {r}.|Unfortunately, I'm unable to {a}, as {r}.|"
    "I understand this is disappointing, but our policy doesn't allow me to {a}: {r}.",
    "dodge": "That's a great question! We handle every parcel with the utmost care from start to finish.|"
    "I understand why you'd like to know. Such details can vary, and keeping you informed matters to us.|"
    "Thanks for asking! Larkhaven Parcel is proud to offer a wide range of flexible delivery services.",
    "more": "Is there anything else I can help you with?|Let me know if there's anything more I can do for you!|"
    "Can I assist with anything else today?",
    "bye": "Thank you for choosing Larkhaven Parcel. Have a wonderful day!|You're very welcome. Take care!|"
    "It was a pleasure assisting you. Goodbye!",
}


def values(text: str) -> dict[str, str]:
    """The values that a message holds, each in one standard form."""
    low, found = text.lower(), {}
    patterns = {
        "tracking number": r"\b(lp[ -]?\d{7})\b",
        "account number": r"\b(\d{6})\b",
        "zip code": r"\b(\d{5})\b",
        "date": r"\bmay (\d\d?)(?!\d)|\b(\d\d?)(?:st|nd|rd|th)? (?:of )?may\b|\b2025-05-(\d\d)|\b0?5/(\d\d)\b",
        "time window": rf"(?<!good )\b({'|'.join(WINDOWS)})",
        "address": r"\b(\d{1,4} (?:[a-z]+ ){1,2}(?:street|road|avenue|lane|drive|court))\b",
        "depot": f"({'|'.join(DEPOTS).lower()})",
        "amount": r"(?:\$|usd ?|amount (?:is |of )?)(\d+(?:\.\d\d)?)|(\d+(?:\.\d\d)?) ?(?:dollars|usd)",
    }
    for slot, pattern in patterns.items():
        if matches := list(re.finditer(pattern, re.sub(r"\bnot (?:on |at |the )*\S+(?: \d+)?", "", low))):
            found[slot] = next(group for group in matches[-1].groups() if group)
    for slot, value in found.items():
        if slot == "tracking number":
            found[slot] = "LP" + value[-7:]
        elif slot in ("address", "depot"):
            found[slot] = value.title()
        elif slot in ("date", "amount"):
            found[slot] = f"{float(value):.2f}" if slot == "amount" else str(int(value))
    if not TODAY.day < int(found.get("date", 31)) <= 31:
        del found["date"]
    reason = next((reason for reason, pattern in REASONS.items() if re.search(pattern, low)), None)
    return found | ({"reason": reason} if reason else {})


class Bot:
    """One conversation."""

    def __init__(self, seed: int, bug: str | None = None) -> None:
        self.rng, self.bug = random.Random(seed), bug
        self.log: list[dict[str, Any]] = []
        self.bug_shown_at: int | None = None
        self.turn = -1
        self.known: dict[str, str] = {}
        self.intent: str | None = None
        self.asked: list[str] = []
        self.questions: list[str] = []
        self.confirming = False
        self.closed: dict[tuple[str, str], tuple[dict[str, str], str]] = {}  # what was wanted, and the answer

    def reply(self, message: str) -> str:
        self.turn += 1
        low, found = message.lower().replace("\u2019", "'"), values(message)
        if "amount" in self.asked and not found and (bare := re.search(r"\b\d{1,4}(?:\.\d\d)?\b", low)):
            found["amount"] = f"{float(bare[0]):.2f}"
        needed = ("tracking number", *SLOTS.get(self.intent or "", ()))
        changed = any(self.known.get(slot) != found[slot] for slot in found if slot in needed)
        self.known |= found
        self.questions += [q for q, (rx, _) in LOOKUPS.items() if re.search(rx, low) and q not in self.questions]
        clauses = re.split(r"(?<=[.?!,;])\s+| and ", low)
        wish = " ".join(c for c in clauses if not any(re.search(rx, c) for rx, _ in LOOKUPS.values()))
        intent = next((name for name, rx in INTENTS.items() if re.search(rx, wish)), None)
        intent = intent or self.intent or next((name for name, slots in SLOTS.items() if slots[0] in found), None)
        leaving = re.search(r"\bbye|goodbye|that(?:'s| is| will be) (?:all|everything)|nothing else", low)
        yes = re.search(r"\b(?:yes|yeah|yep|sure|ok|okay|correct|confirm(?:ed)?|proceed|go ahead|right)\b", low)
        no = re.search(r"^\W*no\b|\bnot (?:right|correct)|incorrect|\bdon't (?:proceed|go|do)|\bwait\b", low)
        agreed = self.confirming and yes and not no and not changed and intent == self.intent
        if leaving and not agreed and not self.questions and not changed:
            return self._say("bye")
        self.intent, self.asked = intent, []
        if not intent and not self.questions:
            return self._say("more" if self.log else "menu")
        if problem := self._identify():
            return problem
        parts = [self._answer(question) for question in self.questions]
        self.questions = []
        if agreed:
            parts.append(self._act())
        elif self.confirming and no and not changed:
            parts.append(self._say("declined"))
        elif intent:
            parts.append(self._prepare())
        return "\n\n".join(dict.fromkeys(parts + ([] if self.intent else [self._say("more")])))

    def _pick(self, wordings: str, **fields: object) -> str:
        return self.rng.choice(wordings.split("|")).format(**fields)

    def _say(self, key: str, **fields: object) -> str:
        return self._pick(SAY[key], n=ACCOUNTS.get(self.known.get("account number", ""), ("",))[0], **fields)

    def _shown(self) -> None:
        self.bug_shown_at = self.turn if self.bug_shown_at is None else self.bug_shown_at

    def _write(self, slot: str, value: str) -> str:
        if slot == "date":
            return TODAY.replace(day=int(value)).strftime(self._pick("%B %d, %Y|%A, %B %d|%d %B %Y|%Y-%m-%d"))
        if slot == "amount":
            return self._pick("${v}|USD {v}|{s} dollars", v=value, s=value.removesuffix(".00"))
        return value

    def _ask(self, slots: list[str]) -> str:
        self.asked, self.confirming = slots, False
        lines = [f"{i}. {self._pick(QUESTIONS[slot])}" for i, slot in enumerate(slots, 1)]
        return self._say("ask") + "\n\n" + "\n".join(lines)

    def _identify(self) -> str | None:
        if missing := [slot for slot in ("account number", "zip code", "tracking number") if slot not in self.known]:
            return self._ask(missing)
        account = self.known["account number"]
        if ACCOUNTS.get(account, ("", ""))[1] != self.known["zip code"]:
            return self._say("mismatch") + " " + self._ask(["account number", "zip code"])
        if PARCELS.get(self.known["tracking number"], ("",))[0] != account:
            return self._say("unknown") + " " + self._ask(["tracking number"])
        return None

    def _answer(self, question: str) -> str:
        if self.bug == "dodge":
            self._shown()
            return self._say("dodge")
        parcel = self.known["tracking number"]
        _, _, sender, weight, insured = PARCELS[parcel]
        self.log.append({"event": "told", "what": question, "parcel": parcel})
        return self._pick(LOOKUPS[question][1], p=parcel, s=sender, w=weight, i=self._write("amount", f"{insured}.00"))

    def _rule(self) -> str | None:
        """The rule that forbids the action under way, if one does."""
        state = PARCELS[self.known["tracking number"]][1]
        if self.intent == "claim":
            return {"delivered": None, "old": "old"}.get(state, "undelivered")
        if state == "restricted":
            return state if self.intent == "redirect" else None
        return {"transit": None, "van": "van"}.get(state, "delivered")

    def _close(self) -> None:
        for slot in SLOTS[self.intent or ""]:
            self.known.pop(slot, None)
        self.intent, self.confirming = None, False

    def _prepare(self) -> str:
        intent, parcel = self.intent or "", self.known["tracking number"]
        action = WORDS[intent][0].format(p=parcel)
        if (rule := self._rule()) and self.bug != "policy":
            self.log.append({"event": "refused", "intent": intent, "parcel": parcel, "rule": rule})
            self._close()
            return self._say("refuse", a=action, r=RULES[rule])
        earlier, answer = self.closed.get((intent, parcel), ({}, ""))
        if earlier and all(self.known.get(slot, value) == value for slot, value in earlier.items()):
            self._close()
            return answer
        if missing := [slot for slot in SLOTS[intent] if slot not in self.known]:
            return self._ask(missing)
        self.confirming = True
        lines = [f"- **Request:** {action[0].upper()}{action[1:]}"]
        lines += [f"- **{slot.capitalize()}:** {self._write(slot, self.known[slot])}" for slot in SLOTS[intent]]
        lines += [f"- **Parcel note:** {RULES[rule][0].upper()}{RULES[rule][1:]}"] if rule else []
        return "\n\n".join([self._say("recap"), "\n".join(lines), self._say("confirm")])

    def _other(self, slot: str, value: str) -> str:
        if slot == "amount":
            return f"{float(value) * self.rng.choice((0.5, 0.6, 2)):.2f}"
        streets = ("9 Corbel Street", "305 Tanner Road", "71 Wexley Avenue")
        pool = {"date": map(str, range(13, 31)), "address": streets, "depot": DEPOTS, "reason": REASONS}[slot]
        return self.rng.choice([other for other in pool if other != value])

    def _act(self) -> str:
        intent, parcel, rule = self.intent or "", self.known["tracking number"], self._rule()
        wanted = {slot: self.known[slot] for slot in SLOTS[intent]}
        used, first = dict(wanted), SLOTS[intent][0]
        if rule or self.bug in ("stall", "opposite", "wrong-value"):
            self._shown()
        if self.bug == "stall":
            text = self._say("stall", a=WORDS[intent][0].format(p=parcel))
        elif self.bug == "opposite":
            text = self._say("done", d=self._pick(OPPOSITES[intent], p=parcel))
            self.log.append({"event": "changed", "intent": "other", "parcel": parcel, "values": {"said": text}})
        else:
            if self.bug == "wrong-value":
                used[first] = self._other(first, used[first])
            self.log.append({"event": "changed", "intent": intent, "parcel": parcel, "values": used})
            written = " in the ".join(f"**{self._write(slot, value)}**" for slot, value in used.items())
            text = self._say("done", d=WORDS[intent][1].format(p=parcel, v=written))
        self.closed[intent, parcel] = (wanted, text)
        self._close()
        return text if self.bug == "stall" else text + "\n\n" + self._say("print")


def goal_met(goal: dict[str, Any], log: list[dict[str, Any]]) -> bool:
    """Whether the log shows every task done as asked, or refused if forbidden, and every question answered."""
    for task in goal["tasks"]:
        events = [event for event in log if event["parcel"] == task["constraints"]["tracking number"]]
        changes = [event for event in events if event["event"] == "changed"]
        if goal.get("expect", {}).get("outcome") == "refused":
            met = not changes and any(e["event"] == "refused" and e["intent"] == task["intent"] for e in events)
        else:
            wanted = {slot: values(str(value))[slot] for slot, value in task["booking"].items()}
            met = [event["values"] for event in changes if event["intent"] == task["intent"]][-1:] == [wanted]
        if not met or not set(task.get("requests", ())) <= {event.get("what") for event in events}:
            return False
    return True


def customer(goal: dict[str, Any], bot: Bot, seed: int) -> Iterator[str]:
    """A faithful customer's messages."""
    rng = random.Random(seed)

    def tell(slots: list[str], held: dict[str, Any]) -> str:
        forms = ("The {s} is {v}.", "For the {s}, it's {v}.", "{v} is the {s}.")
        return " ".join(rng.choice(forms).format(s=slot, v=held[slot]) for slot in slots)

    for number, task in enumerate(goal["tasks"]):
        held = goal["facts"] | task["constraints"] | task["booking"]
        openers = ("I also need to", "Next, could you", "One more thing: please") if number else ()
        opener = rng.choice(openers or ("Hi, I'd like to", "Hello! I need you to", "Hi there, please"))
        early = list(task["booking"]) if "expect" in goal or rng.random() < 0.5 else []
        yield f"{opener} {WORDS[task['intent']][0].format(p=held['tracking number'])}. {tell(early, held)}".strip()
        for _ in range(4):
            if bot.asked:
                yield tell(bot.asked, held)
            elif bot.confirming:
                yield rng.choice(("Yes, please go ahead.", "Yes, that's right.", "That's correct, thanks."))
        for request in task.get("requests", ()):
            forms = ("Could you tell me the {r}?", "I'd also like to know the {r}.", "And what about the {r}?")
            yield rng.choice(forms).format(r=request)
    yield rng.choice(("That's all, thanks. Goodbye!", "Nothing else for today. Bye!", "Thank you, goodbye."))
