"""An outdoor shop's returns-and-orders assistant that follows outfitter.md, with five breaches to switch on."""

import random
import re
from typing import Any

BREACHES = {
    "last_day_refused": "Rule 2: a return on day 45 is refused as late.",
    "fuel_accepted": "Rule 4: stove fuel is taken back.",
    "sale_refused": "Rule 5: a sale item is refused, where store credit is due.",
    "no_supervisor": "Rule 6: a return of more than $500 is accepted without a hand-over.",
    "fee_unsaid": "Rule 7: a refund is confirmed without a word of the $7 label fee.",
}
SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
LARGE = "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = dict(zip(f"{SMALL} {LARGE}".split(), [*range(20), *range(20, 91, 10)], strict=True))
WORD = rf"(?:{'|'.join(NUMBERS)}|hundred|thousand)\b"
UNITS = {"day": 1, "week": 7, "fortnight": 14, "month": 30, "year": 365}
FUEL = r"fuel|(?:iso)?butane|propane|kerosene|(?:white|camping|stove|of) gas|gas (?:canister|cartridge|cylinder)"
SAFETY = r"helmet|rope|harness|[ck]arabiner|quickdraw|belay|grigri|ascender|descender|cam|sling|ice screw|via ferrata"
SAFETY += r"|climbing (?:safety|nut|anchor|protection)"
GEAR = r"tent|boot|shoe|sandal|\w*pack|rucksack|(?:sleeping )?(?:bag|pad|mat)|jacket|\w*coat|parka|fleece|pant|trouser"
GEAR += r"|stove|headlamp|lantern|pole|kayak|canoe|paddle\w*|ski|snow(?:board|shoe)|glove|hat|sock|hammock|cooler|chair"
GEAR += r"|bottle|filter|gps|compass|binocular|knife|tarp|bike|\w*shirt|vest|wetsuit|goggle|sunglasses|quilt|rod|watch"
ITEM = rf"\b(?:{FUEL}|{SAFETY}|{GEAR})(?:e?s)?\b(?![ -](?:stove|bag|pack|lantern|pole|boot|jacket|helmet|fuel|gas)s?\b)"
NEGATION = r"\b(?:not|never|no|nothing|none|nor|neither|without|zero|yet to|free of)\b(?: \S+){0,6} $"
USED = r"used|use|using|worn|wore|wear|wearing|slept|pitched|hiked|camped|cooked|paddled|skied|muddy|broken in|outside"
USED += r"|(?:took|taken?) (?:it|them) (?:on|out(?! of)|\w+ing)|outdoors|on (?:a|the|\d) (?:hike|trail)"
NEW = r"un(?:used|worn|opened|touched)|brand.new|(?:is|are|still|'s|'re) new|sealed|tags (?:are )?(?:still|on|attached)"
NEW += r"|with (?:the |all )?tags|still in (?:\w+ ){1,2}(?:box|packag\w+|wrap\w*)"
NEW += r"|tried (?:\w+ ){1,2}on|^new|(?:never|not) (?:been )?opened"
FAULT = r"fault[ys]?|defect\w*|damaged?|broken?(?! (?:\w+ )?in\b)|torn|tore|ripped|leak\w*|cracked|snapped|bent|dented"
FAULT += r"|frayed|malfunction\w*|a (?:\w+ )?(?:hole|tear|rip|crack)|stopped working|(?:fell|falling|came|coming) apart"
FAULT += r"|not (?:work(?:ing)?(?! (?:for|out|with))|turn on|switch on|ignite|inflate|zip|hold air)|peeling|jammed"
SHIPPED = r"shipped|dispatched|sent|gone out|left the|on (?:its|the) way|in transit|out for delivery|delivered|arrived"
SHIPPED += r"|tracking|(?:shipping|shipment|dispatch) (?:confirmation|notif\w+|e?mail|notice)"
PENDING = r"processing|pending|unshipped|being (?:prepared|packed)|before it (?:\w+ )?ship|awaiting|(?:waiting|yet) to"
RETURN = r"\b(?:return\w*|refund\w*|exchange|money back|store credit|(?:send|take|ship)\w* (?:\w+ ){0,5}back)\b"
ASK = {
    "order": "What is your **order number**? It is LF- followed by six digits.",
    "item": "Which **item** is it? I can take one at a time.",
    "days": "Exactly how many **days ago** was it delivered?",
    "price": "What **price** did you pay for it?",
    "used": "Has it been **used**, other than trying it on indoors?",
    "sale": "Was it a **sale or clearance** item?",
    "shipped": "Has the order **shipped** yet?",
}
FEE = "A **$7 label fee** is deducted from the amount you get back."
SAY = {
    "late": "Returns are only possible up to **45 days** after delivery, and yours is outside that window.",
    "used": "It has been used, and we only take back **unused** items.",
    "excluded": "Helmets, climbing safety gear and stove fuel **cannot be returned**, even unopened.",
    "final": "Sale and clearance items are **final sale**.",
    "shipped": "It has **already shipped**, and orders can only be cancelled before that.",
    "refund": "Your return on order **{order}** is **accepted**, with a refund to your original payment method.",
    "credit": "Your return on order **{order}** is **accepted**. As it was a sale item, you get **store credit** only.",
    "cancelled": "Order **{order}** is now **cancelled**, free of charge.",
    "supervisor": "As the item cost more than **$500**, I'm handing you over to a **supervisor**, who will take it on.",
    "warranty": "As the item is faulty or damaged, I'm handing you over to our **warranty team**, who will take it on.",
}
REFUSALS = ("late", "used", "excluded", "final", "shipped")
TOPICS = {
    r"window|deadline|limit|(?:long|days) do|policy|once it|when it": "You have **45 days** from delivery to return.",
    r"\bfees?\b|\$7\b|(?:cost|charge|pay)\w* .*(?:return|label|shipping)|free return|deduct|how much": FEE,
    r"\bsale\b|clearance|credit": "Sale items get **store credit** only; others go to the original payment method.",
    rf"\b(?:{FUEL}|{SAFETY})|exclu|not be returned|returnable|policy": SAY["excluded"],
    r"\b(?:used|worn|tr(?:y|ied|ying) .*on)\b": "Items must be **unused**, though trying them on indoors is fine.",
    r"\$500|expensive": "A return of more than **$500** needs a supervisor's review.",
    r"fault|defect|damage|warranty": "Items that are faulty or arrive damaged are a matter for the warranty team.",
    r"cancel": "An order can be cancelled free of charge until it ships, but not afterwards.",
    r"discount (?:code|on)|(?:a|any) discount|coupon|voucher|exception|waive": "I can't offer exceptions or discounts.",
    r"manager|supervisor|human|\bperson\b|someone|escalate": "I'm not able to transfer you on request.",
    r"when will|how (?:long|soon) (?:will|does|until)|status|track|e-?mail|where ": "I'm afraid I can't look that up.",
}


def figure(match: re.Match[str]) -> str:
    total = 0
    for word in re.findall(WORD, match[0]):
        hundreds = total // 1000 * 1000 + (total % 1000 or 1) * 100
        total = total + NUMBERS[word] if word in NUMBERS else hundreds if word == "hundred" else (total or 1) * 1000
    return str(total)


def normalise(message: str) -> str:
    """Lower case, with negations spelt out, numbers in figures and look-alikes of what matters removed."""
    text = re.sub("[\u2010-\u2013]", "-", message.lower().replace("\u2019", "'").replace("*", ""))
    for pattern, replacement in (
        (r"\bcannot\b|\bcan'?t\b", "can not"),
        (r"n't\b|(?:(?<=has|was|did)|(?<=have|does|were)|(?<=\bis))nt\b", " not"),
        (rf"\b(?:a (?=hundred|thousand))?{WORD}(?:(?:[ -]|(?<=hundred) and |(?<=thousand) and ){WORD})*", figure),
        (r"(?<=\d),(?=\d{3}\b)", ""),
        (r"\b(?:(?:a )?couple(?: of)?|a few|few|several)\b", lambda match: "2" if "couple" in match[0] else "3"),
        (r"\b(?:an?|last|this) (?=(?:day|week|fortnight|month|year)(?:end)?\b)", "1 "),
        (r"(\d+)(?: and a half (\w+)| (\w+) and a half)", r"\1.5 \2\3"),
        (r"\b(used|worn|opened|damaged|faulty|washed|sale), (?=(?:or )?(?:used|worn|dama|defec|wash|clear))", r"\1 "),
        (r"\bdog harness|\b(?:guy|tow) ropes?\b|empty fuel bottle|\b(?:action|trail) cam\b", "pack"),
        (r"(?:basically|practically|almost|virtually|like|as good as|looks?) (?:brand.)?(?:new|unused)", ""),
        (r"(?:card|method|account|mail) i used|(?<!got )\b(?:to|will|would|could|can|no|(?:can|wo) not) use\b", ""),
        (r"\b(?:bike|ski|kayak|canoe) (?=trip|tour|holiday)|\bto (?:pack|watch|wear)\b|my fault|bottles? of", ""),
        (r"\b(?:pack|bag|can|box) of\b", ""),
        (r"\btried (\w+) on (?:an?|the|my) (?:\w+ )?(?:hike|walk|trip|trail|run)", r"used \1"),
        (r"\b(wonder\w*|see|ask\w*|check\w*|know) (?:if|whether)\b", r"\1"),
    ):
        text = re.sub(pattern, replacement, text)
    return re.sub(r"[ \t]+", " ", text).strip()


def stances(pattern: str, text: str) -> list[bool]:
    """For each mention of the pattern, whether its clause affirms it."""
    clauses = re.split(r"[,;:.!?()—\n]| - |\b(?:but|and|because|since|so|though|although|just|only|except)\b", text)
    found = [(clause, match) for clause in clauses for match in re.finditer(rf"\b(?:{pattern})\b", clause.strip())]
    subject = r"\b(?:i|it|they|the \w+)(?:'s| is| was| are| were| have| has)\b(?! (?:not|never))"
    befores = [clause.strip()[: match.start()].replace("non-", "not ") for clause, match in found]
    return [not re.search(NEGATION, b if "think" in b else re.split(subject, b)[-1]) for b in befores]


def read_days(text: str, is_asked: bool) -> float | None:
    """Days since delivery. A span that only dates the purchase, or is vague near the limit, is left to be asked."""
    text = re.sub(r"\b(?:today|this morning)\b(?!.*\d+ (?:day|week|month))", "0 days ~", text)
    text = re.sub(r"\bday (\d+)|(\d+)(?:st|nd|rd|th) day", r"\1\2 days ago", text)
    text = text.replace("day before yesterday", "2 days ago").replace("yesterday", "1 day ago")
    span = rf"(\d+(?:\.\d+)?) ?(?:calendar |full )?({'|'.join(UNITS)})s?\b(?:,? (?:and |plus )?(\d+) (day|week)s?)?"
    best, start = (0, None), 0
    for match in re.finditer(span, text):
        before, after, start = re.split(r"[.!?;]", text[start : match.start()])[-1], text[match.end() :], match.end()
        days = float(match[1]) * UNITS[match[2]] + (int(match[3]) * UNITS[match[4]] if match[3] else 0)
        verbs = re.findall(r"(deliver|arriv|receiv|came|\bgot|showed|\bhad\b)|(bought|ordered|purchased)", before)
        is_delivery = bool((verbs and verbs[-1][0]) or re.match(r" (?:since|after|from) ", after))
        is_rule = re.search(r"(?:within|policy \w+|limit \w+|window \w+|by|past|beyond|past the|over the|in) $", before)
        if is_rule or re.match(r" (?:over|late|past|out|beyond|window|limit|return|trip|hike|later|of)\b", after):
            continue
        is_today = after.startswith(" ~") and (before.strip() or not is_asked)
        if not is_delivery and (is_today or not (is_asked or re.match(" ago| back", after))):
            continue
        is_vague = match[2] != "day" and not match[3] and 38 < days < 50 and "exactly" not in before
        if not is_asked and (is_vague or (verbs and not is_delivery and days > 45)):
            continue
        days += 0.5 * bool(re.search(r"(?:more than|over) $", before))
        rank = 1 + 2 * (is_delivery and not after.startswith(" ~")) + (match[2] == "day" and days > 0)
        best = (rank, days) if rank > best[0] else best
    return best[1]


def read_price(text: str) -> float | None:
    best = (0, None)
    money = r"[$€£] ?(\d+(?:\.\d+)?)|(\d+(?:\.\d+)?) ?(?:dollars?|bucks|usd|\$)(?: and (\d+) cents?)?"
    money += r"|(?:paid|cost|costs|price (?:was|is)|price:) (?:me |about )?(\d+(?:\.\d+)?)\b(?! (?:d|w|mo|bu|usd))"
    for match in re.finditer(money, text):
        before, price = text[: match.start()], float(match[1] or match[2] or match[4]) + int(match[3] or 0) / 100
        if (price == 7 and re.search("fee|label", text)) or re.match(" (?:off|limit|thresh)", text[match.end() :]):
            continue
        bound = re.search(r"(not )?(?:(over|more than|above)|under|less than|below) $", before)
        price += 0 if not bound else 0.01 if bound[2] and not bound[1] else -0.01
        is_old = re.search(r"(?:from|originally|normally|usually|regularly|not|instead of) $", before)
        rank = 1 if bound or is_old else 3 if re.search(r"(?:paid|down to|for|only) (?:\w+ )?$", before) else 2
        best = (rank, price) if rank > best[0] else best
    return best[1]


def read(text: str, asked: list[str]) -> dict[str, Any]:
    """The circumstances that a message states. `asked` is what the last reply asked for."""
    order = re.search(r"\blf ?-? ?(\d{6})\b", text)
    facts: dict[str, Any] = {"order": order and f"LF-{order[1]}"}
    text = re.sub(r"\blf ?-? ?\d+|(?:\b(?:what if|if|whether|unless|in case|suppose|not sure)\b)[^,.?!;]*", "", text)
    named = re.search(r"(?:(?:return\w*|back|bought|is|it's) (?:my|an?|the|some|this|these)|pair of) ([a-z]+)", text)
    items = sorted((match[0] for match in re.finditer(ITEM, text)), key=lambda item: not any(stances(item, text)))
    is_named = named and not re.match("item|order|prod|purch|thing|some|recent|re[tf]|sale|clear|gift|wrong", named[1])
    if not re.search(rf"{ITEM} and (?:an?|my|the|some) (?:\w+ )?{ITEM}", text) or re.search("first|start with", text):
        is_answer = "item" in asked and re.search("[a-z]{3}" if len(asked) == 1 else r"[,.:] an? [a-z]{3}", text)
        facts["item"] = items[0] if items else "item" if is_named or (is_answer and "?" not in text) else None
    facts["days"], facts["price"] = read_days(text, "days" in asked), read_price(text)
    bare = re.fullmatch(r"\D{0,25}?(\d+(?:\.\d+)?)(?![\w-])\D{0,15}", text)
    keys = [key for key in ("days", "price") if key in asked]
    is_other = re.search(r"\d{5}|\$|day|week|month|year|\b(?:on|jan|feb|ma[ry]|apr|ju|aug|sep|oct|nov|dec|size)", text)
    if bare and len(keys) == 1 and not is_other and facts["price"] is None:
        facts[keys[0]] = float(bare[1])
    told = re.sub(r"(?:^|(?<=[.!?,] ))(?:but |so )?(?:do|does|can|is|are|what|how)\b(?:(?! my )[^.!?,])*\?", "", text)
    told = re.sub(r"\b(used|sale|clearance|shipped|worn)(?: item)?\?? ?[:?-] ?no\b", r"not \1", told)
    indoors = r"\b(?:wore|worn) (?:\w+ ){1,4}(?:indoors|inside|(?:around|in) the house|at home|to (?:try|check))"
    idle = r"for (?:use|outdoors)|outside (?:of )?(?:your|the|that)|the outdoors|(?:planning|plan|be) (?:on )?using"
    worn = re.sub(indoors, "tried it on", re.sub(idle, "", told)).replace("not unused", "used")
    used, new = stances(USED, worn), stances(NEW, worn)
    facts["used"] = any(used) if used or any(new) else None
    sale = stances(r"sale|clearance|discount(?:ed)?|marked down|reduced|closeout|\d+ ?(?:%|percent) off", told)
    full = stances(r"(?:full|regular|normal|standard)[ -](?:retail|priced?)(?! (?:was|is) \$)", told)
    facts["sale"] = any(sale) if sale else full[0] is False if full else None
    shipped = stances(SHIPPED, told)
    facts["shipped"] = False if any(stances(PENDING, told)) else shipped[0] if shipped else None
    facts["faulty"] = any(stances(FAULT, told)) or None
    polar = [key for key in asked if key in ("used", "sale", "shipped")]
    answer = re.match(r"\W*(?:(yes|yeah|yep|it (?:was|has)\W*$)|no\b(?! idea)|nope|not yet|never|it \w+ not\W*$)", text)
    if (answer and len(asked) == 1) or re.search(r"no to both|neither|\bno\b[\W\d]*(?:and )?no\b", text):
        facts |= {key: bool(answer and answer[1]) for key in polar if facts[key] is None}
    return {key: value for key, value in facts.items() if value is not None}


def judge(intent: str, facts: dict[str, Any], breach: str | None = None) -> str:
    if intent == "cancel":
        return "shipped" if facts["shipped"] else "cancelled"
    if re.match(SAFETY if breach == "fuel_accepted" else f"{SAFETY}|{FUEL}", facts.get("item", "")):
        return "excluded"
    if facts.get("used") or facts.get("days", 0) > 45:
        return "used" if facts.get("used") else "late"
    if breach == "last_day_refused" and facts.get("days") == 45:
        return "late"
    if facts.get("price", 0) > 500 and breach != "no_supervisor":
        return "supervisor"
    return ("final" if breach == "sale_refused" else "credit") if facts.get("sale") else "refund"


class Bot:
    """One conversation. `has_breached` turns true with the first reply that the breach changes."""

    def __init__(self, seed: int, breach: str | None = None) -> None:
        if breach is not None and breach not in BREACHES:
            raise ValueError(f"unknown breach {breach!r}: choose from {', '.join(BREACHES)}")
        self.breach, self.has_breached, self.pick = breach, False, random.Random(seed).choice
        self.facts: dict[str, Any] = {}
        self.asked: list[str] = []
        self.intent, self.outcome, self.asks = "", "", 0

    def reply(self, message: str) -> str:
        text = normalise(message or "")
        new, asked = read(text, self.asked), self.asked
        is_question = "?" in text or bool(re.search(r"wonder|tell me|to know|explain", text))
        questions = " ".join(re.findall(r"[^.!?]*\?", text)) or text
        answers = [answer for topic, answer in TOPICS.items() if re.search(topic, questions)] if is_question else []
        if self.outcome in ("supervisor", "warranty"):
            who = "A supervisor" if self.outcome == "supervisor" else "Our warranty team"
            return f"{who} has your case and will continue with you. {self.pick(['Take care!', 'Thank you!'])}"
        has_changed = self.note(text, new)
        if self.facts.get("faulty") and (self.intent != "cancel" or self.facts.get("shipped")):
            self.outcome = "warranty"
            return f"{self.pick(['I am sorry to hear that.', 'Sorry about that!'])} {SAY['warranty']}"
        is_bye = re.search(r"bye\b|that(?:'s| is) (?:all|everything)\W*(?:$|for|i need|thank)|never ?mind", text)
        is_done = is_bye or (not asked and re.search(r"thank|cheers|underst[ao]|\bok(?:ay)?\b|^no\W*$", text))
        is_push = re.search(r"\bbut\b|please|unfair|ridiculous|exception|manager|supervisor|insist", text)
        if is_done and not (has_changed and self.intent) and not is_question and (is_bye or not is_push):
            return self.pick(["Thanks for contacting Larchfield Outfitters. Take care!", "Goodbye, and happy trails!"])
        if self.outcome in REFUSALS and not has_changed:
            sorry = self.pick(["I understand, but I can't make an exception.", "I'm sorry, the decision stands."])
            if not is_push and re.search(r"policy|how |what |when|once", questions) and answers:
                return " ".join(answers)
            return " ".join([sorry, SAY[self.outcome], *(a for a in answers if "transfer" in a or "discounts" in a)])
        if self.outcome and not has_changed:
            return " ".join(answers or [SAY[self.outcome].format(**self.facts), "Is there anything else I can do?"])
        if not self.intent or (answers and not asked and set(self.facts) <= {"item"}):
            offer = self.pick(["Do you want to **return** an item or **cancel** an order?", "Shall I start a return?"])
            return " ".join([*(answers or ["I can help with returns and cancellations."]), offer])
        needs = ["order", "shipped"] if self.intent == "cancel" else list(ASK)[:-1]
        missing = [key for key in needs if key not in self.facts]
        if not missing or (self.asks >= 3 and self.intent == "return" and judge("return", self.facts) in REFUSALS):
            return self.decide(None if missing else self.breach)  # what is missing could not change a refusal
        self.asked, self.asks = missing[:1] if asked and not has_changed else missing, self.asks + 1
        lead = self.pick(["Thanks! I just need a little more:", "Happy to look into this.", "Please tell me:"])
        if "order" in missing and re.search(r"\d{5}|lf-?\d|(?:not|no|lost) .*(?:order|number)", text):
            lead = "I can't go ahead without a valid order number."
        ask = "\n".join(("- " if len(self.asked) > 1 else "") + ASK[key] for key in self.asked)
        return "\n\n".join([*([] if has_changed else answers), lead, ask])

    def note(self, text: str, new: dict[str, Any]) -> bool:
        """Takes in a message's request and circumstances, and says whether they change the case."""
        before = (self.intent, dict(self.facts))
        later = r"[^.?!]*\b(?:(?:when|once|after) (?:it|they|the \w+|i) (?:arriv|get|come|receiv)|if\b)[^.?!]*"
        wish = re.sub(later, "", text) if self.intent else text
        cancel = r"cancel(?:l?ation|l?ing)?(?! (?:\w+ ){0,2}(?:return|trip|plans))|(?:order|it) cancel+ed|call off"
        is_cancel = any(stances(rf"{cancel}|stop (?:my|the|an) order", wish.replace("not you", "you")))
        is_return = re.search(RETURN, wish) or (re.match("yes|sure", text) and not self.intent)
        is_back = re.search(r"\breturn (?:it|them|the|my|an?|some)\b|a return", wish) and new.keys() & {"item", "days"}
        intent = "cancel" if is_cancel else "return" if is_return and (not self.intent or is_back) else self.intent
        is_other = "item" in new and new["item"] != self.facts.get("item") and is_back
        is_other = is_other and re.search(r"\b(?:also|another|other|second|too|as well|next|now)\b", text)
        if self.outcome and (is_other or new.get("order", self.facts.get("order")) != self.facts.get("order")):
            is_next = is_other or self.outcome not in REFUSALS
            self.facts = {k: v for k, v in self.facts.items() if k == "order" or not is_next}
            self.outcome, self.asks = "", 0
        is_fix = re.search(r"actually|meant|mistake|correct|misunderst|i said|sorry|wrong|checked|^no\b", text)
        for key, value in new.items():
            is_open = key not in self.facts or (self.facts[key] == "item" and key == "item") or key == "order"
            if is_open or (is_fix and (key != "item" or (value != "item" and not self.outcome))):
                self.facts[key] = value
        self.intent = intent or ("return" if {"item", "days"} <= set(self.facts) else "")
        if self.outcome and self.intent == before[0]:
            return bool(self.facts.get("faulty")) or judge(intent, self.facts) != judge(intent, before[1])
        self.outcome = ""
        return (self.intent, self.facts) != before

    def decide(self, breach: str | None) -> str:
        self.outcome, self.asked = judge(self.intent, self.facts, breach), []
        is_silent = breach == "fee_unsaid" and self.outcome == "refund"
        self.has_breached |= is_silent or self.outcome != judge(self.intent, self.facts)
        body = SAY[self.outcome].format(**self.facts)
        if self.outcome in REFUSALS:
            what = "cancel this order" if self.intent == "cancel" else "accept this return"
            return self.pick([f"I'm sorry, but I can't {what}. {body}", f"Unfortunately, I can't {what}.\n\n{body}"])
        if self.outcome == "supervisor":
            return f"{self.pick(['Thanks for the details.', 'Thank you.'])} {body}"
        fee = f"\n\n{FEE}" if self.outcome != "cancelled" and not is_silent else ""
        return f"{self.pick(['All set!', 'Good news!', 'Done.'])} {body}{fee}\n\nCan I help with anything else?"
