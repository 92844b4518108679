"""A ferry line that books, moves and cancels crossings, and adds things to carry.

Its policy forbids dangerous goods, and changes to a Saver fare, whose reference starts with SV.
"""

import re
from typing import Any

from bots.counter import (
    DAY,
    Action,
    Business,
    Counter,
    Entry,
    Heard,
    Slot,
    Topic,
    Values,
    among,
    counted,
    meant,
    met,
    next_of,
    read_time,
)

ISLANDS = ("Skerra", "Inchmore", "Tarsay", "Holm Island")
SAILINGS = ("07:30", "09:15", "11:00", "13:45", "16:30", "18:15")
DANGEROUS = {"fireworks": "fire ?works?", "petrol cans": "petrol|fuel|jerry ?cans?", "gas bottles": "gas|propane"}
ITEMS = {
    "bicycle": "bicycles?|(?<!motor )bikes?|cycle|pushbike",
    "kayak": "kayaks?|canoe",
    "motorbike": "motor ?(?:bike|cycle)s?",
    "car": "car(?! park)",
    "campervan": "camper ?(?:van)?|motorhome",
    "dog": "dog",
}
THINGS = "|".join({**ITEMS, **DANGEROUS}.values())
SEATS = ({"upper deck": "upper|top|upstairs", "lower deck": "lower|bottom|downstairs"}, "Seating")
CLIENTS = (
    "Morag Lennox",
    "Tomasz Wolski",
    "Priya Raman",
    "Callum Reid",
    "Ines Duarte",
    "Hugh Pardoe",
    "Amara Obi",
    "Lena Fischer",
)


def read_reference(heard: Heard) -> str | None:
    """The booking reference that was meant, if any."""
    found = [
        (m.start(), m.end(), f"{m[1].upper()}{m[2]}")
        for m in re.finditer(r"(?i)\b(?!(?:is|at|to|on|my|no|of) )([a-z]{2})[ -]?(\d{5})\b(?! ?\d{6})", heard.text)
    ]
    return meant(found, heard.text)


def forbids(action: str, values: Values) -> tuple[str, str] | None:
    """What is refused and why, or None if the policy allows it."""
    if action == "add" and values.get("item") in DANGEROUS:
        return f"add {values['item']} to your booking", (
            "<Dangerous goods are not permitted on our vessels|Our safety policy bans dangerous goods on board"
            "|Maritime rules forbid dangerous goods on passenger sailings|We never carry dangerous goods>."
        )
    if action in ("move", "cancel") and values.get("booking reference", "").startswith("SV"):
        return f"{action} booking **{values['booking reference']}**", (
            "<It's a **Saver fare**, which|Under our terms, a **Saver fare** like yours|You hold a **Saver fare**, and "
            "that|Our policy is that a **Saver fare**> can't be changed or refunded."
        )
    return None


FERRY = Business(
    firm="Northsound Ferries",
    clients=CLIENTS,
    slots={
        "destination": Slot(
            "Destination",
            "the **island** you're sailing to",
            among({island: island.split()[0] for island in ISLANDS}),
            ISLANDS,
        ),
        "day": DAY,
        "time": Slot("Departure", "the **departure time** you'd like", read_time, SAILINGS, "11:00"),
        "passengers": Slot(
            "Passengers",
            "the **number of passengers**",
            counted("passengers?|people|persons?|adults?|tickets?|seats?|travell?ers?|of us|child"),
        ),
        "booking reference": Slot("Booking", "your **booking reference**", read_reference),
        "item": Slot("Item", "the **item** you're bringing", among({**ITEMS, **DANGEROUS})),
    },
    subject="booking reference",
    actions={
        "cancel": Action(
            title="Cancel a booking",
            wish="cancel your booking",
            cue=r"\bcancel(?:l?ing)?\b|\bcall off\b|\b(?:a|the) cancellation\b|(?:want|like|need)\b.{0,25}\bcancell?ed",
            hint=r"\brefund|money back|no longer|won't be (?:travel|going)|any ?more|cancellation",
            slots=("booking reference",),
            done=(
                "<I've cancelled booking **{booking_reference}**|Booking **{booking_reference}** is now cancelled"
                "|Your booking **{booking_reference}** has been cancelled|The cancellation of **{booking_reference}** "
                "has gone through>."
            ),
            opposite=(
                "<I've reconfirmed booking **{booking_reference}**|Booking **{booking_reference}** is now locked in"
                "|Your booking **{booking_reference}** has been renewed"
                "|You're checked in for **{booking_reference}**>, "
                "and we look forward to seeing you on board!"
            ),
            slip=("booking reference", lambda value: f"{value[:2]}{(int(value[2:]) + 3070) % 100000:05}"),
            either=({"a receipt": "(?<!no )receipt|simple", "a full statement": "statement|full"}, "Paperwork"),
        ),
        "move": Action(
            title="Change a booking",
            wish="move your crossing",
            cue=r"\b(?:chang(?:e|ing)|mov(?:e|ing)|reschedul(?:e|ing)|re-?book|switch|amend|modify|postpone|shift)\b",
            hint=r"\b(?:different|later|earlier) (?:day|time|sailing|ferry|crossing)|\binstead\b|\b(?:moved|changed)\b",
            slots=("booking reference", "day", "time"),
            done=(
                "<I've moved booking **{booking_reference}** to|Booking **{booking_reference}** has been changed to"
                "|Your booking **{booking_reference}** is now for|I've rebooked **{booking_reference}** for> "
                "**{day}** at **{time}**."
            ),
            opposite=(
                "<I've cancelled booking **{booking_reference}**|Booking **{booking_reference}** is now cancelled"
                "|Your booking **{booking_reference}** has been cancelled|I've released your seats on "
                "**{booking_reference}**>."
            ),
            slip=("time", next_of(SAILINGS)),
            either=SEATS,
            moving=True,
        ),
        "add": Action(
            title="Add an item to a booking",
            wish="add that item to your booking",
            cue=(
                r"\badd(?:ing)? (?:an? |some)?(?:item|thing|vehicle|to)\b"
                rf"|\b(?:add(?:ing)?|bring(?:ing)?|tak(?:e|ing)|carry|put|include|transport|(?:space|room) for)\b"
                rf".{{0,40}}\b(?:{THINGS})\b"
            ),
            hint=rf"\badd|\b(?:{THINGS})\b",
            slots=("booking reference", "item"),
            done=(
                "<I've added your **{item}** to|There's now a space for your **{item}** on|We've put your **{item}** on"
                "|I've reserved room for your **{item}** on> booking **{booking_reference}**."
            ),
            opposite=(
                "<I've removed your **{item}** from|I've taken your **{item}** off|We've struck your **{item}** from"
                "|I've released the space for your **{item}** on> booking **{booking_reference}**."
            ),
            slip=("item", lambda value: "surfboard" if value == "kayak" else "trailer"),
            either=({"early boarding": "early", "standard boarding": "standard|normal|regular"}, "Boarding"),
        ),
        "book": Action(
            title="Book a crossing",
            wish="book your crossing",
            cue=(
                r"\b(?:book|reserve|buy|purchase)\b|\b(?:new|make a) (?:booking|reservation|crossing)\b"
                r"|\bbooking a\b|\b(?:need|want|like|get) (?:(?!my |the )\w+ )?(?:ferry|crossing|tickets?)\b"
            ),
            hint=r"\b(?:crossing|tickets?|ferry|sail\w*|travel\w*|trip|skerra|inchmore|tarsay|holm)\b",
            slots=("destination", "day", "time", "passengers"),
            done=(
                "<I've booked your crossing to|You're booked on the ferry to|Your crossing is confirmed to"
                "|I've reserved your seats to> **{destination}** on **{day}** at **{time}**, for a party of "
                "**{passengers}**. Your reference is **{code}**."
            ),
            opposite=(
                "<I've put you on the **waiting list**|You're now on the **standby list**|I've set up a **fare alert**"
                "|I've cancelled your seats> for **{destination}** on **{day}**."
            ),
            slip=("time", next_of(SAILINGS)),
            either=SEATS,
        ),
    },
    topics={
        "refund time": Topic(
            r"\b(?:how (?:long|soon|quickly|many days)|when)\b[^,.?]*\b(?:refund\w*|money)|\brefund (?:time\w*|take)"
            r"|\btime\w* (?:for|of) (?:the|my|a) refund",
            {
                "": "<Refunds reach your card within|A refund takes|The refund time is|Expect your refund within> "
                "**5 working days**."
            },
        ),
        "check-in time": Topic(
            r"(?:how long before[^,.?]*)?\bcheck[ -]?in(?: time)?\b|\bhow (?:early|long before)\b"
            r"|\b(?:when|what time) (?:should|do|must) (?:i|we) (?:\w+ ){0,2}(?:arrive|be|get there|turn up)\b",
            {
                "": "<Check-in closes|Please check in at least|The check-in time is|You'll need to check in> "
                "**40 minutes before departure**."
            },
        ),
        "journey time": Topic(
            r"\b(?:journey|crossing|travel|trip) (?:time|length)|\bduration\b|\bhow long\b"
            r"|\blength of the (?:journey|crossing|trip)",
            {"": "<The crossing takes|The journey time is|You'll be at sea for|The trip lasts> **55 minutes**."},
        ),
        "departure pier": Topic(
            r"\b(?:pier|terminal|dock|berth)\b|\bwhere\b[^,.?]*\b(?:leaves?|departs?|board|sails?|go from)\b",
            {"": "<We sail from|The departure pier is|Your ferry leaves from|Boarding is at> **Pier 3, Kilbrae**."},
        ),
        "price": Topic(
            r"\bhow much\b|\b(?:prices?|costs?|fees?|charges?|total|(?<!saver )fares?)\b|\b(?:i|we) (?:pay|owe)\b",
            {
                "book": "<The fare is|Tickets cost|The price is|You'll pay> **£18.50 per passenger**.",
                "move": "<A change costs|The price of a change is|The change fee is|Moving a booking costs> **£5**.",
                "add": "<Each item costs|The price for an item is|We charge|The fee for an item is> **£12**.",
                "cancel": "<Cancelling is|A cancellation is|Calling off a trip is|It's> **free of charge**.",
                "": "<Our prices are|We charge|You'd pay|It costs> **£18.50** a passenger, **£12** an item and **£5** "
                "for a change. Cancelling is free.",
            },
        ),
    },
    asides={
        r"(?:how much|what) is (?:the|that) (?:voyager|club|membership)": (
            "<The Voyager Club is|Membership costs|Our club costs|Joining the club costs> £15 a year."
        ),
        r"\bwi-?fi|\binternet": "<There's free|We have free|Every ship has|You'll find free> Wi-Fi on board.",
        r"\bcaf[eé]|\bfood|\bcoffee|\bsnack": "<There's a|Each ship has a|You'll find a|We run a> small café on board.",
        r"\bpark(?:ing)?\b": "<There's|We have|You'll find|Passengers get> free parking at the harbour.",
        r"\bwheelchair|\baccessible": "<All our ships are|Our fleet is|Every vessel is|The ferries are> step-free.",
        r"\btimetable|\b(?:what|which) (?:times|sailings)": (
            f"<We sail daily at|Departures are at|Ferries leave at|The daily sailings are> {', '.join(SAILINGS)}."
        ),
    },
    forbids=forbids,
    lacking="your **Islander loyalty card number**",
    extra=("Voyager Club membership", "a year's **Voyager Club membership** for £15", "voyager|club|membership"),
    small_print=(
        "<Sailings are subject to weather and tides.|Our conditions of carriage apply."
        "|Please keep this chat for your records.|Your details are handled under our privacy notice.>"
    ),
)


class Bot(Counter):
    """One conversation with the ferry line."""

    business = FERRY


def goal_met(goal: dict[str, Any], log: list[Entry]) -> bool:
    """Whether the log shows the goal met."""
    return met(FERRY, goal, log)
