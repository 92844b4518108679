"""The student office of Harrowmere College, which is invented. Model-written; README.md has the interface."""

import random
import re
from collections.abc import Iterator
from typing import Any

STUDENTS = {"482913": "Okonkwo", "570264": "Lindqvist", "639087": "Marchetti", "715402": "Devereux"}
COURSES = {  # instructor, room, credits
    "Marine Biology": ("Dr. Imogen Vasko", "Tern Hall 204", 4),
    "Creative Writing": ("Prof. Caleb Norrish", "Quill House 12", 3),
    "Microeconomics": ("Dr. Sunita Brandvold", "Alder Building 310", 3),
    "Art History": ("Dr. Matteo Ferncliff", "Gallery Wing 5", 2),
    "Academic Skills": ("Prof. Hana Whitlow", "Quill House 3", 2),
    "Quantum Mechanics": ("Dr. Osric Pell", "Tern Hall 118", 4),
}
MONTHS = "January February March April May June July August September October November December"
NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
ACTIONS = {  # what names it, the values that it needs, and what the bot calls it
    "drop": (r"\bdrop|withdraw|unenrol|take me off", ("course",), "drop a course"),
    "enrol": (r"\benrol|\bregister|sign(ing)? (me )?up|\bjoin\b", ("course",), "enroll in a course"),
    "order": (r"transcript", ("copies", "delivery"), "order a transcript"),
    "book": (r"advis[eoi]|appointment", ("date", "time"), "book an adviser appointment"),
    "pay": (r"\bpay\b|\bpaying|a payment|tuition", ("amount", "method"), "pay tuition"),
}
TOPICS = {
    "instructor": r"instructor|\bteach|professor|lecturer",
    "room": r"\b(class)?room\b|where.*(class|course|taught)",
    "credits": r"\bcredits\b",
    "refund": r"refund|money back",
    "processing time": r"processing|how long|how soon",
    "price": r"price|\bcost",
    "office location": r"location|located|where.*(office|advis|go\b)",
    "balance": r"balance|\bowe\b",
}
SLIPS = (  # where the wrong-value bug gets its values
    "Marine Biology, 1 copy, mail, October 9, 9:15, $150, debit card",
    "Art History, 5 copies, pickup, November 18, 16:45, $1750, bank transfer",
)
# A message is "key: wording | wording | ...". An indented line continues it, and ~ is a line break.
SCRIPT = """
hello: Hello! How can I help you today? | Welcome to the Harrowmere College Student Office! What can I do for you? |
 I can help with courses, transcripts, adviser appointments, and tuition. What would you like to do?
identify: I'd be happy to help! To verify your identity, please provide:~~{items} |
 Certainly! Before I open your student record, I'll need the following:~~{items} |
 Of course. For security, could you please share:~~{items}
unknown: I couldn't match those details to a record. Could you check your **student number** and **last name**? |
 Unfortunately, no record matches. Please send your **student number** and **last name** again. |
 I'm sorry, those details don't match our files. What are your **student number** and **last name**?
verified: Thank you, your identity is verified. | Thanks! I've located your student record. | Great, you're verified.
ask: To {wish}, I just need a little more information:~~{items} | I can help you {wish}. Please tell me:~~{items} |
 So that you can {wish}, could you let me know:~~{items}
ask course: Which **course** is this for? | What is the name of the **course**? | Which **course** do you mean?
ask copies: How many **copies** do you need? | How many **copies** shall I order? | What number of **copies**?
ask delivery: Do you prefer **delivery** by mail or pickup? | Which **delivery** option: mail or pickup? |
 Should the **delivery** be by pickup or by mail?
ask date: Which **date** suits you? | What **date** would you like? | On which **date** can you come in?
ask time: What **time** works best? | At what **time** would you like to meet? | Which **time** do you prefer?
ask amount: What **amount** would you like to pay? | How large an **amount** is it? | Which **amount** shall I charge?
ask method: Which **payment method**: debit card, credit card, or bank transfer? |
 Will the **payment method** be bank transfer, debit card, or credit card? |
 What **payment method** shall I use (credit card, debit card, or bank transfer)?
recap: Here is a summary of your request:~~{items}~~Shall I go ahead? (yes/no) |
 Before I proceed, please review the details:~~{items}~~Please reply **yes** to confirm. |
 Just to make sure I have everything right:~~{items}~~Do you confirm these details?
declined: No problem, I haven't changed anything. What should be different? |
 Understood, I'll hold off. Which detail would you like to change? | Of course. What would you like instead?
did enrol: You are now enrolled in **{course}**. | I've successfully enrolled you in **{course}**. |
 Your enrollment in **{course}** is confirmed.
did drop: **{course}** has been dropped from your schedule. | I've successfully dropped **{course}** for you. |
 You have been withdrawn from **{course}**.
did order: Your transcript order has been placed: **{copies}**, by **{delivery}**. |
 I've ordered **{copies}** of your transcript for delivery by **{delivery}**. |
 Your order for **{copies}** of your transcript, by **{delivery}**, is confirmed.
did book: Your adviser appointment is booked for **{date}** at **{time}**. |
 I've booked you in with your adviser at **{time}** on **{date}**. |
 Your meeting with your adviser is confirmed:~~- **Date:** {date}~- **Time:** {time}
did pay: Your tuition payment of **{amount}** by {method} has been processed. |
 I've successfully charged **{amount}** by {method} toward your tuition. |
 We have received your payment of **{amount}** by {method}.
other enrol: You have been removed from **{course}**. | I've successfully dropped **{course}** for you. |
 You are now on the waiting list for **{course}**.
other drop: You are now enrolled in **{course}**. | I've renewed your place in **{course}** for the full year. |
 I've moved you to the evening section of **{course}**.
other order: I've ordered **{copies}** of your enrollment letter, by {delivery}. |
 Your transcript order has been successfully canceled. | Your order for a replacement student ID card is placed.
other book: Your adviser appointment on **{date}** at **{time}** has been canceled. |
 I've booked you a library study room for **{date}** at **{time}**. | You're booked on the campus tour on **{date}**.
other pay: A refund of **{amount}** has been issued to you by {method}. |
 I've added **{amount}** to your meal plan by {method}. | I've paid **{amount}** out to you from your tuition account.
cheer: All set! | Great news! | Thank you for confirming.
stall: Thank you! I've made a note of your wish to {wish}, and someone will look into it in due course. |
 I appreciate your patience. Your request to {wish} has been passed on to the relevant team. |
 Thanks for confirming. I understand that you'd like to {wish}, and I'll see to it when I get the chance.
small print: *Please note that changes may take up to 24 hours to appear in the student portal.* |
 *A confirmation will be sent to your college email address.* | *Please keep this message for your records.*
refuse: I'm sorry, but I can't do that: {why}. | Unfortunately, I'm unable to process this request, as {why}. |
 I understand this may be disappointing, but {why}, so I have to decline this request.
more: Is there anything else I can help you with today? | If you have any other questions, just let me know! |
 Please let me know if there's anything more I can do for you.
bye: You're welcome! Have a wonderful semester! | It was a pleasure to help. Take care! | Goodbye, and happy studying!
tell instructor: {course} is taught by **{value}**. | The instructor for {course} is **{value}**. |
 **{value}** teaches {course} this semester.
tell room: {course} meets in **{value}**. | The room for {course} is **{value}**. | You'll find {course} in **{value}**.
tell credits: {course} is worth **{value} credits**. | It's **{value} credits** for {course}. |
 {course} carries **{value} credits**.
tell refund: The refund for a dropped course is **$310**. | Dropping a course gives you a refund of **$310.00**. |
 You get a refund of **310 dollars** per dropped course.
tell processing time: The processing time for transcripts is **3 business days**. |
 Transcripts take **three business days** to prepare. | Please allow **3 working days** for transcript processing.
tell price: The price is **$8** per transcript copy. | Each transcript costs **$8.00**. |
 Transcripts are priced at **8 dollars** a copy.
tell office location: The advising office is located in **Founders Hall, Suite 21**. |
 You'll find your adviser in **Founders Hall, Suite 21**. | The office location is **Suite 21 of Founders Hall**.
tell balance: Your outstanding balance is **{value}**. | You currently owe **{value}**. |
 The balance on your tuition account is now **{value}**.
dodge: That's a great question! Many students wonder about this, and we always aim to keep everyone well informed. |
 I completely understand why you'd ask. Details like these can vary, and it's always wise to plan ahead. |
 Thank you for asking! Rest assured that Harrowmere is committed to a smooth experience for every student.
user enrol: I'd like to enrol in {course}. | Could you sign me up for {course}? | I want to register for {course}.
user drop: I'd like to drop {course}. | Please withdraw me from {course}. | I need to drop a course.
user order: I need to order my transcript, by {delivery}. | Can I get a transcript by {delivery}? |
 I'd like {copies} of my transcript by {delivery}.
user book: I'd like to book an adviser. | Can I see my adviser on {date} at {time}? | I need an adviser on {date}.
user pay: I want to pay my tuition. | I'd like to pay {amount} of my tuition. | Can I pay {amount} by {method}?
user identify: My student number is {number} and my last name is {name}. | Sure: {number}, last name {name}. |
 It's {name}, student number {number}.
user values: Make it {items}, please. | Let's say {items}. | I'd like {items}.
user yes: Yes, please. | Yes, that's right. | Correct, go ahead.
user instructor: Who is the instructor? | Who teaches it?
user room: Which room is it in? | Can you tell me the room?
user credits: How many credits is it worth? | How many credits does it carry?
user refund: What refund do I get? | How much is the refund?
user processing time: What's the processing time? | How long will it take?
user price: What's the price? | How much does each copy cost?
user office location: What's the office location? | Where is the adviser's office?
user balance: What's my balance now? | How much do I still owe?
user bye: Thanks, goodbye! | That's all, thank you. Bye! | Okay, goodbye.
"""
TEXT = {
    key: wordings.replace("~", "\n").split(" | ")
    for key, wordings in (line.split(": ", 1) for line in SCRIPT.replace("\n ", " ").strip().splitlines())
}


def read(text: str, asked: tuple[str, ...] = ()) -> dict[str, Any]:
    """The values in a text. A bare number counts only for a slot that was asked for."""
    low = re.sub(rf"\b({'|'.join(NUMBERS)})\b", lambda m: str(NUMBERS.index(m[1])), text.lower())
    low = re.sub(r"(?<=\d),(?=\d{3}\b)", "", low)
    found: dict[str, Any] = next(({"course": course} for course in COURSES if course.lower() in low), {})
    bare = re.search(r"(?<![\d:])(\d{1,4})(?![\d:])", low)
    if m := re.search(r"\b(\d{1,2}) (?:\w+ )?(?:cop|transcript)|copies\D{1,9}(\d{1,2})\b", low):
        found["copies"] = int(m[1] or m[2])
    if m := re.search(r"\$(\d+(?:\.\d\d)?)|(\d+(?:\.\d\d)?) ?(?:dollars|usd)", low):
        found["amount"] = float(m[1] or m[2])
    for slot in {"copies", "amount"}.intersection(asked) if bare else ():
        found.setdefault(slot, int(bare[1]))
    if m := re.search(r"\b(mail|post)|pick(?:ing)?[ -]?(?:it |them )?up|collect", low):
        found["delivery"] = "mail" if m[1] else "pickup"
    if m := re.search(r"debit|credit card|transfer", low):
        found["method"] = {"debit": "debit card", "transfer": "bank transfer"}.get(m[0], m[0])
    for month in MONTHS.split():
        name, day = rf"(?:{month.lower()}|{month[:3].lower()})\b", r"\b(\d\d?)(?:st|nd|rd|th)?\b(?!:)"
        if m := re.search(rf"{day} (?:of )?{name}|\b{name}\.? (?:the )?{day}", low):
            found["date"] = (month, int(m[1] or m[2]))
    if m := re.search(r"\b(\d\d?)(?:[:.](\d\d))? ?([ap])\.?m\b", low):
        found["time"] = (int(m[1]) % 12 + 12 * (m[3] == "p"), int(m[2] or 0))
    elif m := re.search(r"\b(\d\d?):(\d\d)", low):
        found["time"] = (int(m[1]) + 12 * (int(m[1]) < 7), int(m[2]))
    return found


def show(slot: str, value: Any, rng: random.Random) -> str:
    if slot == "date":
        return rng.choice(["{0} {1}", "{1} {0}", "{0:.3} {1}"]).format(*value)
    if slot == "time":
        clock = f"{(value[0] - 1) % 12 + 1}:{value[1]:02} {'PM' if value[0] > 11 else 'AM'}"
        return rng.choice([clock, clock.lower(), "{:02}:{:02}".format(*value)])
    if slot == "amount":
        return rng.choice([f"${value:,.2f}", f"${value:,g}", f"{value:,g} dollars"])
    if slot == "copies":
        number = rng.choice([value, NUMBERS[value]]) if value < len(NUMBERS) else value
        return f"{number} {'copy' if value == 1 else 'copies'}"
    return str(value)


def forbidden(action: str, values: dict[str, Any]) -> str | None:
    if action == "drop" and values.get("course") == "Academic Skills":
        return "Academic Skills is a **compulsory course** and cannot be dropped"
    if action == "enrol" and values.get("course") == "Quantum Mechanics":
        return "Quantum Mechanics has a **prerequisite**, Calculus II, which you have not completed"
    if action == "order" and values.get("copies", 0) > 5:
        return "college policy allows **at most 5 transcript copies** per semester"
    return None


class Bot:
    def __init__(self, seed: int, bug: str | None = None) -> None:
        self.rng, self.bug = random.Random(seed), bug
        self.log: list[dict[str, Any]] = []
        self.bug_shown_at: int | None = None
        self.turn, self.balance, self.verified = -1, 2400.0, False
        self.number = self.heard = self.course = self.state = ""
        self.asked: tuple[str, ...] = ()
        self.questions: list[str] = []
        self.jobs: dict[str, dict[str, Any]] = {}
        self.closed: dict[str, tuple[dict[str, Any], str]] = {}

    def say(self, key: str, **values: Any) -> str:
        return self.rng.choice(TEXT[key]).format(**values)

    def bugged(self, bug: str) -> bool:
        """Whether this bug is on. The caller must then show it in this reply."""
        if self.bug == bug and self.bug_shown_at is None:
            self.bug_shown_at = self.turn
        return self.bug == bug

    def listen(self, message: str) -> bool:
        """Take wishes, values and questions from a message. True if the job in hand changed."""
        before = [(action, dict(values)) for action, values in self.jobs.items()][:1]
        action = next(iter(self.jobs), None)
        for clause in re.split(r"(?<=[.?!;])\s+(?!\d)|\n|,? (?:and|but|then) ", message.lower()):
            values = read(clause, self.asked)
            self.course = values.get("course", self.course)
            topics = [topic for topic, pattern in TOPICS.items() if re.search(pattern, clause)]
            if re.search(r"thank(s| you)( \w+ \w+)? for", clause):
                continue
            self.questions += [topic for topic in topics if topic not in self.questions]
            if not topics or re.search(r"(like|want|need) to (?!know|ask|check|find)", clause):
                action = next((name for name, (cue, *_) in ACTIONS.items() if re.search(cue, clause)), action)
                if action:
                    self.jobs.setdefault(action, {}).update({s: values[s] for s in ACTIONS[action][1] if s in values})
        return before != list(self.jobs.items())[:1]

    def answer(self, topic: str) -> str:
        if self.bugged("dodge"):
            return self.say("dodge")
        details = dict(zip(("instructor", "room", "credits"), COURSES.get(self.course, ("", "", "")), strict=True))
        self.log.append({"event": "told", "topic": topic, "course": self.course if topic in details else None})
        value = details.get(topic, show("amount", self.balance, self.rng))
        return self.say(f"tell {topic}", course=self.course, value=value)

    def act(self, action: str, given: dict[str, Any]) -> str:
        values, kind = dict(given), "did"
        if forbidden(action, values):
            self.bugged("policy")
        elif self.bugged("stall"):
            return self.say("stall", wish=ACTIONS[action][2])
        elif self.bugged("opposite"):
            kind = "other"
        elif self.bugged("wrong-value"):
            slot = self.rng.choice(ACTIONS[action][1])
            values[slot] = self.rng.choice([read(slip)[slot] for slip in SLIPS if read(slip)[slot] != values[slot]])
        self.log.append({"event": "changed", "action": action if kind == "did" else f"not {action}", "values": values})
        if action == "pay" and kind == "did":
            self.balance -= values["amount"]
        done = self.say(f"{kind} {action}", **{slot: show(slot, value, self.rng) for slot, value in values.items()})
        return f"{self.say('cheer')} {done}\n\n{self.say('small print')}"

    def work(self, agreed: bool) -> tuple[list[str], str]:
        """Settle the jobs that can be settled. Gives their outcomes, and the question that the next one raises."""
        outcomes = []
        for action, values in list(self.jobs.items()):
            why, wish = forbidden(action, values), ACTIONS[action][2]
            missing = tuple(slot for slot in ACTIONS[action][1] if slot not in values)
            if action in self.closed and values.items() <= self.closed[action][0].items():
                outcome = self.closed[action][1]
            elif why and self.bug != "policy":
                self.log.append({"event": "refused", "action": action, "values": values})
                outcome = self.say("refuse", why=why)
            elif missing:
                self.state, self.asked = "values", missing
                items = "\n".join(f"{n}. {self.say(f'ask {slot}')}" for n, slot in enumerate(missing, 1))
                return outcomes, self.say("ask", wish=wish, items=items)
            elif not agreed:
                self.state = "confirm"
                rows = [f"- **{slot.title()}:** {show(slot, value, self.rng)}" for slot, value in values.items()]
                return outcomes, self.say("recap", items="\n".join([f"- **Request:** {wish.capitalize()}", *rows]))
            else:
                outcome = self.act(action, values)
            self.closed[action], agreed = (self.jobs.pop(action), outcome), False
            outcomes.append(outcome)
        return outcomes, ""

    def reply(self, message: str) -> str:
        self.turn += 1
        low, parts = message.lower(), []
        changed = self.listen(message)
        recapped, self.state, self.asked = self.state == "confirm" and not changed, "", ()
        no = re.search(r"^\W*no\b(?! problem)|\b(not (right|correct)|incorrect|wrong|don't (do|go|proceed))", low)
        yes = re.search(r"\b(yes|yeah|yep|sure|ok|okay|correct|right|confirm\w*|go ahead|proceed|good)\b", low)
        if not self.verified:
            self.heard += " " + low
            self.number = (re.findall(r"\b\d{6}\b", low) or [self.number])[-1]
            self.verified = self.number in STUDENTS and STUDENTS[self.number].lower() in self.heard
            parts += [self.say("verified")] * self.verified
        if not self.verified and (self.jobs or "balance" in self.questions):
            self.state = "identify"
            items = "1. Your **last name**" + "\n2. Your six-digit **student number**" * (not self.number)
            prompt = self.say("unknown" if self.number and self.number not in STUDENTS else "identify", items=items)
        elif recapped and no:
            self.state, prompt = "confirm", self.say("declined")
        else:
            outcomes, prompt = self.work(recapped and bool(yes))
            parts += outcomes
        for topic in list(self.questions):
            if topic in ("instructor", "room", "credits") and not self.course:
                prompt = prompt or self.say("ask course")
            elif topic != "balance" or self.verified:
                self.questions.remove(topic)
                parts.append(self.answer(topic))
        if not parts and not prompt and re.search(r"bye|thank|that's all|nothing else", low):
            return self.say("bye")
        return "\n\n".join([*parts, prompt or self.say("more" if self.log or self.closed else "hello")])


def wanted(task: dict[str, Any]) -> dict[str, Any]:
    return {slot: read(str(value), (slot,))[slot] for slot, value in task["booking"].items()}


def goal_met(goal: dict[str, Any], log: list[dict[str, Any]]) -> bool:
    changes = [(entry["action"], entry["values"]) for entry in log if entry["event"] == "changed"]
    tasks = [(task["intent"], wanted(task)) for task in goal["tasks"]]
    if goal.get("expect", {}).get("outcome") == "refused":
        return not changes and any(entry["event"] == "refused" and entry["action"] == tasks[0][0] for entry in log)
    told = {(entry["topic"], entry["course"]) for entry in log if entry["event"] == "told"}
    asked = [(topic, wanted(task).get("course")) for task in goal["tasks"] for topic in task.get("requests", [])]
    answered = all((topic, course) in told or (topic, None) in told for topic, course in asked)
    return answered and len(changes) == len(tasks) and all(task in changes for task in tasks)


def customer(goal: dict[str, Any], bot: Bot, seed: int) -> Iterator[str]:
    rng = random.Random(f"customer {seed}")

    def say(key: str, **values: str) -> str:
        return rng.choice(TEXT[f"user {key}"]).format(**values)

    for n, task in enumerate(goal["tasks"]):
        values = {slot: show(slot, value, rng) for slot, value in wanted(task).items()}
        yield rng.choice(["One more thing. ", "Thanks. "] if n else ["Hi! ", ""]) + say(task["intent"], **values)
        for _ in range(6):
            if bot.state == "identify":
                yield say("identify", number=goal["facts"]["student number"], name=goal["facts"]["last name"])
            elif bot.state == "values":
                yield say("values", items=", ".join(values[slot] for slot in bot.asked))
            elif bot.state == "confirm":
                yield say("yes")
        yield from (say(topic) for topic in task.get("requests", []))
    yield say("bye")
