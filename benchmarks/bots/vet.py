"""A vet's practice that books, moves and cancels appointments, and orders repeat prescriptions.

Its policy forbids ordering a controlled drug by chat.
"""

from typing import Any

from bots.counter import (
    DAY,
    DAYS,
    Action,
    Business,
    Counter,
    Entry,
    Slot,
    Topic,
    Values,
    among,
    counted,
    met,
    named,
    next_of,
    read_time,
)

PETS = ("Biscuit", "Luna", "Pickle", "Milo", "Nala", "Rufus", "Clover", "Otis")
REASONS = {
    "vaccination": r"vaccin\w*|boosters?|jabs?|shots?",
    "health check": r"health ?check|(?<!dental )check[ -]?up|general (?:check|exam\w*)",
    "dental check": r"dental|teeth|tooth",
    "nail trim": r"nails?|claws?",
}
CONTROLLED = ("tramadol", "ketamine", "methadone", "diazepam")
MEDICINES = ("Metacam", "Apoquel", "Vetmedin", "Bravecto", "Felimazole", "Milbemax", *CONTROLLED)
DRUGS = "|".join(MEDICINES)
PET_LEADS = "called|named|pet name(?: is)?|(?:pet|dog|cat|rabbit|his|her) name is|pet:|my (?:pet|dog|cat|rabbit|puppy)"
WAITING = ({"the quiet room": "quiet", "the main waiting room": "main|normal|regular"}, "Waiting in")
CLIENTS = (
    "Hannah Brook",
    "Dev Malhotra",
    "Rosa Ibarra",
    "Owen Pryce",
    "Mei Tanaka",
    "Kofi Mensah",
    "Greta Lund",
    "Samir Haddad",
)


def forbids(action: str, values: Values) -> tuple[str, str] | None:
    """What is refused and why, or None if the policy allows it."""
    if action != "order" or values.get("medicine") not in CONTROLLED:
        return None
    return f"order **{values['medicine']}** for you", (
        "<It's a **controlled drug**, so|As it's a **controlled medicine**,|Under our policy on **controlled drugs**,"
        "|By law it counts as a **controlled drug**, so> only a vet can prescribe it, after an examination."
    )


VET = Business(
    firm="Willowbank Vets",
    clients=CLIENTS,
    slots={
        "pet name": Slot("Pet", "your **pet's name**", named(PETS, PET_LEADS, 1)),
        "reason": Slot("Reason", "the **reason for the visit**", among(REASONS), tuple(REASONS)),
        "day": Slot("Day", "the **day** for the appointment", DAY.read, usual=DAY.usual),
        "time": Slot("Time", "the **time** you'd like", read_time, usual="10:00"),
        "medicine": Slot("Medicine", "the **name of the medicine**", among({name: name for name in MEDICINES})),
        "packs": Slot("Packs", "the **number of packs**", counted("packs?|packets?|box(?:es)?|bottles?")),
    },
    subject="pet name",
    actions={
        "cancel": Action(
            title="Cancel an appointment",
            wish="cancel the appointment",
            cue=r"\bcancel(?:l?ing)?\b|\bcall off\b|\b(?:a|the) cancellation\b|(?:want|like|need)\b.{0,35}\bcancell?ed",
            hint=r"no longer|won't be (?:coming|needing)|any ?more|cancellation",
            slots=("pet name", "day"),
            done=(
                "<I've cancelled|We've now cancelled|I've called off|I've gone ahead and cancelled> "
                "**{pet_name}**'s appointment on **{day}**."
            ),
            opposite=(
                "<I've confirmed|We've now locked in|I've reconfirmed|I've secured> **{pet_name}**'s appointment on "
                "**{day}**, and we look forward to seeing you both!"
            ),
            slip=("day", next_of(tuple(DAYS))),
            either=({"monthly reminders": "monthly|month", "yearly reminders": "yearly|year|annual"}, "From now on"),
        ),
        "move": Action(
            title="Reschedule an appointment",
            wish="move the appointment",
            cue=(
                r"\b(?:chang(?:e|ing)|mov(?:e|ing)|reschedul(?:e|ing)|re-?book|rearrange|switch|amend|postpone|shift"
                r"|push)\b"
            ),
            hint=r"\b(?:different|later|earlier) (?:day|time|slot)|\binstead\b|\b(?:moved|changed|rescheduled)\b",
            slots=("pet name", "day", "time"),
            done=(
                "<I've moved **{pet_name}**'s appointment to|**{pet_name}**'s appointment is now on"
                "|**{pet_name}**'s visit has been rescheduled to|I've rebooked **{pet_name}** for> "
                "**{day}** at **{time}**."
            ),
            opposite=(
                "<I've cancelled|We've now cancelled|I've called off|I've gone ahead and cancelled> "
                "**{pet_name}**'s appointment."
            ),
            slip=("day", next_of(tuple(DAYS))),
            either=WAITING,
            moving=True,
        ),
        "order": Action(
            title="Order a repeat prescription",
            wish="order the repeat prescription",
            cue=(
                r"\b(?:(?:re-?)?order(?:ing)?|refill|renew)\b(?! number| reference| to\b)"
                rf"|\b(?:need|want|like|get|request|out of|low on)\b.{{0,30}}\b(?:prescription|medication|{DRUGS})\b"
            ),
            hint=rf"\b(?:prescription|medicine|medication|tablets|pills|{DRUGS})\b",
            slots=("pet name", "medicine", "packs"),
            done=(
                "<I've ordered|I've placed the order for|Your order is confirmed for|We've put through> "
                "**{packs} x {medicine}** for **{pet_name}**. Your reference is **{code}**."
            ),
            opposite=(
                "<I've stopped|I've cancelled|We've now ended|I've closed> **{pet_name}**'s repeat prescription for "
                "**{medicine}**."
            ),
            slip=("packs", lambda value: str(int(value) + 2)),
            either=({"a paper bag": "paper|bag", "a sealed tub": "sealed|tub"}, "Packed in"),
        ),
        "book": Action(
            title="Book an appointment",
            wish="book an appointment",
            cue=(
                r"\b(?:book|schedule|arrange|reserve)\b|\b(?:new|make an?|need an|want an|like an|get an|set up an?"
                r"|booking an?) (?:\w+ ){0,2}(?:appointment|booking|visit)\b|\bsee (?:a|the) vet\b"
            ),
            hint=rf"\b(?:appointment|visit|bring|seen|{'|'.join(REASONS.values())})\b",
            slots=("pet name", "reason", "day", "time"),
            done=(
                "<I've booked **{pet_name}** in for|**{pet_name}** is booked for|**{pet_name}** is now confirmed for"
                ""
                "|We'll see **{pet_name}** for> a **{reason}** on **{day}** at **{time}**. "
                "Your reference is **{code}**."
            ),
            opposite=(
                "<I've put **{pet_name}** on the **waiting list** for a|**{pet_name}** is now on our **standby list** "
                "for a|I've cancelled **{pet_name}**'s|I've set up a **yearly reminder** for **{pet_name}**'s> "
                "**{reason}**."
            ),
            slip=("day", next_of(tuple(DAYS))),
            either=WAITING,
        ),
    },
    topics={
        "cancellation fee": Topic(
            r"\bcancell?ation (?:fee|charge|cost)s?|\b(?:fee|charge|charged|penalty|cost|pay)\b[^,.?]{0,20}\bcancel\w*",
            {
                "": "<The cancellation fee is|Cancelling costs|We charge a cancellation fee of|The fee to cancel is> "
                "**£10**."
            },
        ),
        "collection time": Topic(
            r"\b(?:collection|pick[ -]?up) time|\b(?:when|what time|how (?:soon|long))\b[^,.?]*"
            r"\b(?:ready|collect\w*|pick\w*)\b|\bcollection\b",
            {
                "": "<Prescriptions are ready to collect|You can collect medicines|The collection time is"
                "|Orders can be picked up> **from 14:00 on the next working day**."
            },
        ),
        "appointment length": Topic(
            r"\b(?:appointment|visit) length|\bhow long\b|\bduration\b|\blength\b",
            {"": "<An appointment lasts|The appointment length is|Please allow|A visit takes> **20 minutes**."},
        ),
        "vet's name": Topic(
            r"\bvet'?s? name|\bname of the (?:vet|doctor)\w*|\b(?:which|what) (?:vet|doctor)\w*|\bwho(?:'s| is) the vet"
            r"|\bwho\b[^,.?]*\b(?:see|seeing|vet|treat\w*)\b",
            {"": "<Your vet is|The vet will be|You'll be seeing|The vet's name is> **Dr Alice Okafor**."},
        ),
        "price": Topic(
            r"\bhow much\b|\b(?:prices?|costs?|fees?|charges?|total)\b|\b(?:i|we) (?:pay|owe)\b",
            {
                "book": "<The appointment costs|The price is|The fee for the visit is|You'll pay> **£48**.",
                "move": "<Rescheduling is|Moving it is|A change is|It's> **free of charge**.",
                "order": "<The price is|The medicine costs|You'll pay|It comes to> **£22.50 per pack**.",
                "cancel": "<Cancelling costs|The cancellation fee is|We charge|The fee to cancel is> **£10**.",
                "": "<Our prices are|We charge|You'd pay|It costs> **£48** a visit, **£22.50** a pack of medicine and "
                "**£10** to cancel. Rescheduling is free.",
            },
        ),
    },
    asides={
        r"(?:how much|what) is (?:the|that) (?:healthy paws )?plan": (
            "<The Healthy Paws plan is|Our plan costs|The plan comes to|Joining the plan costs> £14 a month."
        ),
        r"\bpark(?:ing)?\b": "<There's|We have|You'll find|Clients get> free parking behind the surgery.",
        r"\bopening (?:hours|times)|\byou (?:open|close)|\byour hours": (
            "<We're open|The surgery is open|Our doors are open|You'll find us here> every day, 8 am to 7 pm."
        ),
        r"\byour address|\bwhere are you|\blocated": "<We're at|You'll find us at|Our address is|Come to> 4 Mill Lane.",
        r"\bemergenc": "<In an emergency|If it's urgent|Out of hours|For emergencies>, please ring the surgery.",
        r"\binsurance": "<We work with|We accept|We can bill|We deal with> all the main pet insurers.",
    },
    forbids=forbids,
    lacking="your pet's **microchip number**",
    extra=("Healthy Paws plan", "our **Healthy Paws plan** for £14 a month", "healthy paws|paws|plan"),
    small_print=(
        "<This chat is no substitute for veterinary advice.|If your pet is unwell, please ring us straight away."
        "|Our terms of business apply.|Your details are handled under our privacy notice.>"
    ),
)


class Bot(Counter):
    """One conversation with the vet's practice."""

    business = VET


def goal_met(goal: dict[str, Any], log: list[Entry]) -> bool:
    """Whether the log shows the goal met."""
    return met(VET, goal, log)
