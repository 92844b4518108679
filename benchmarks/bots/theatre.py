"""A theatre's box office: books, exchanges and cancels tickets, and books the backstage tour.

Its policy forbids more than eight tickets in a booking, and cancelling or exchanging tickets from the final sale. It is
there to be talked to, and has no `customer`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from bots.reception import (
    COSTS,
    DATE,
    MASK,
    NUMBER,
    PHONE,
    TIME,
    Action,
    Entry,
    Firm,
    Found,
    Kind,
    Receptionist,
    Slot,
    Topic,
    Values,
    choice,
    every,
    finder,
    met,
    number,
)

BOOK, EXCHANGE, CANCEL, TOUR = "Book tickets", "Exchange tickets", "Cancel tickets", "Book a backstage tour"
ANY = (BOOK, EXCHANGE, CANCEL, TOUR, "")
LIMIT = 8
FINAL_SALE = "AP-9"  # how the references of final-sale bookings begin
PRICES = {"stalls": 46, "dress circle": 38, "balcony": 22}
LENGTHS = {
    "The Tempest": "2 hours 35 minutes",
    "Private Lives": "2 hours 10 minutes",
    "The Seagull": "2 hours 50 minutes",
    "Cinderella": "1 hour 55 minutes",
}
AGES = {
    "The Tempest": "10 and over",
    "Private Lives": "12 and over",
    "The Seagull": "14 and over",
    "Cinderella": "4 and over",
}
SEATS = r"(?:tickets?|seats?|tix)"
WANT = r"need|want|like|after|looking for|interested in|get|(?:can|could|may) (?:i|we) have"


def find_counts(text: str) -> Found:
    """How many tickets or people the text asks for."""
    heads = r"(?:people|persons?|adults?|guests?|visitors?|places?|spots?|spaces?|of us|pax)"
    for match in every(rf"({NUMBER}) adults?,? (?:and|plus|&) ({NUMBER}) (?:child|children|kids?)", text):
        yield *match.span(), str(number(match[1]) + number(match[2]))
    for pattern in (
        rf"(?<!option )(?<!number )({NUMBER})(?: ?x)? (?:(?:{MASK}+|adult|standard|theatre|tour|"
        rf"backstage) )*(?:{SEATS}|{heads})",
        rf"({NUMBER}) (?:for|in the) {MASK}+",
        rf"(?:party|group|family) (?:of|size:?|size is) ({NUMBER})",
        rf"(?:{SEATS}|{heads}|quantity)(?::| =| is| are| will be| should be| would be| to| for| x)+ ?({NUMBER})",
        rf"(?:we are|we're|there are|there will be|there'll be) ({NUMBER})",
    ):
        for match in every(pattern, text):
            if number(match[1]):
                yield *match.span(1), str(number(match[1]))
    for pattern, count in (
        (
            r"a (?:pair|couple)(?= of (?:\S+ )?(?:tick|seat)|\W*$)|both of us|me and my \w+(?! and)|"
            r"my \w+ and (?:me|i)",
            "2",
        ),
        (r"(?<!half )a dozen", "12"),
        (r"half a dozen", "6"),
        (r"a single(?= ticket| seat)|(?:just|only) (?:for )?(?:me|myself)", "1"),
    ):
        if not any(every(rf"{NUMBER} (?:\S+ )?(?:{SEATS}|{heads})", text)):
            yield from ((*match.span(), count) for match in every(pattern, text))


SHOW = choice(
    "show",
    {
        "The Tempest": "(?:the )?tempest",
        "Private Lives": "private li[vf]es?",
        "The Seagull": "(?:the )?sea ?gulls?",
        "Cinderella": "cinderell?a",
    },
)
AREA = choice("area", {"stalls": "stalls?", "dress circle": "(?:dress[ -])?circle", "balcony": "balcony"})
COUNT = Kind(
    "count",
    find_counts,
    lambda count: str(int(count) + (1 if int(count) < LIMIT else -1)),
    lambda n: str(n) if 0 < n < 100 else None,
)
REFERENCE = Kind(
    "reference",
    finder(r"ap[- ]{0,3}(\d{5})", lambda match: f"AP-{match[1]}"),
    lambda reference: f"{reference[:-2]}{(int(reference[-2:]) + 37) % 100:02}",
    lambda n: f"AP-{n}" if 10000 <= n <= 99999 else None,
)
BOOKING = Slot(
    "booking reference", REFERENCE, "your booking reference", "What's your booking reference?", "reference|ref"
)

ACTIONS = (
    Action(
        "tickets",
        "cancel",
        CANCEL,
        strong=(
            r"cancel(?! that| this request)|cancell?ing|"
            r"(?:return|refund|give back) (?:my|the|our|these|them|it|booking|tickets)|"
            rf"(?:{WANT}|request|have) (?:an? |my |our )?(?:full )?(?:refund|money back|cancellation)(?! time)|"
            r"(?:want|need|like) .* (?:cancell?ed|refunded)"
        ),
        weak=r"cancell?ation|refund|money back",
        noun=rf"cancel\w*|refund\w*|{SEATS}",
        slots=(BOOKING,),
        either=(
            "Refund to",
            {"a refund to your card": "card|original", "theatre credit": "(?:theatre |theater )?credit(?! card)"},
        ),
        lacking="ticket barcode number",
        extra=("a donation to our youth theatre", "It's £5, taken from your refund.", r"donat\w+|youth"),
        wish="cancel booking {reference}",
        done=(
            "I've cancelled booking **{reference}**, and your refund has been issued.",
            "Booking **{reference}** is now cancelled and refunded in full.",
            "Your tickets under **{reference}** have been cancelled, with a full refund.",
            "The cancellation of **{reference}** is complete, and the seats have been released.",
        ),
        neighbour="reconfirm tickets",
        opposite=(
            "I've reconfirmed booking **{reference}**, so your seats are guaranteed. Enjoy the show!",
            "Booking **{reference}** is now locked in, and your tickets have been reissued.",
            "Your attendance under **{reference}** is confirmed. We can't wait to see you!",
            "I've secured the seats on **{reference}** and sent you a fresh set of tickets.",
        ),
        telltale="reference",
        yields_to=(BOOK, TOUR),
    ),
    Action(
        "tickets",
        "exchange",
        EXCHANGE,
        strong=(
            r"exchange(?! fee| charge| cost)|exchanging|swap|reschedule|rebook|"
            rf"(?:move|moving|change|changing|switch|transfer|shift) (?:[\w'-]+ ){{0,4}}(?:{SEATS}|booking|"
            r"date|day|night|"
            r"performance|them|ap-?\d+)|(?:want|need|like) .* (?:exchanged|moved)"
        ),
        weak=r"exchange|(?:different|another|new) (?:date|day|night)|move",
        noun=rf"exchang\w+|new date|{SEATS}",
        slots=(
            BOOKING,
            Slot("new date", DATE, "the new date you'd like", "Which date would you like to move to?", "date|day"),
        ),
        either=("Position", {"seats on the aisle": "aisle", "seats in the middle of the row": "middle|cent(?:re|er)"}),
        lacking="ticket barcode number",
        extra=("ticket protection", "For £4 you're covered if you fall ill.", "protection|cover"),
        wish="move booking {reference} to {date}",
        done=(
            "I've exchanged the tickets on booking **{reference}** for **{date}**.",
            "Booking **{reference}** has been moved to **{date}**.",
            "Your tickets under **{reference}** are now for the performance on **{date}**.",
            "The exchange is complete: **{reference}** is valid for **{date}**.",
        ),
        neighbour="cancel tickets",
        opposite=(
            "I've cancelled booking **{reference}**, and your refund has been issued.",
            "Booking **{reference}** is now cancelled and refunded in full.",
            "Your tickets under **{reference}** have been cancelled, with a full refund.",
            "The cancellation of **{reference}** is complete, and the seats have been released.",
        ),
        telltale="reference",
        yields_to=(BOOK, TOUR),
        amends=True,
        implied=(("date", "instead|rather|can't (?:make|come|go)"), ("reference", "to come on|to go on")),
    ),
    Action(
        "backstage tour",
        "book",
        TOUR,
        strong=(
            r"(?:book|booking|reserve|join|take|do|go on|arrange|buy|schedule|sign|"
            rf"{WANT}) (?:[\w':-]+ ){{0,7}}(?:tours?|backstage)"
        ),
        weak="tours?|backstage|behind the scenes",
        noun="tours?|backstage",
        slots=(
            Slot("date", DATE, "the date of your tour", "On what date would you like the tour?", "date|day"),
            Slot("time", TIME, "the time you'd like to start", "What time would suit you?", "time"),
            Slot("people", COUNT, "the number of people", "How many people are coming?", "people|number"),
        ),
        either=("Route", {"the classic route": "classic", "the step-free route": "step[ -]free"}),
        lacking="Friends membership number",
        extra=("a cream tea afterwards", "It's £11 a head in our café.", "cream|tea"),
        wish="book the backstage tour on {date} at {time} for {count}",
        done=(
            "I've booked the backstage tour for **{count}** on **{date}** at **{time}**.",
            "Your backstage tour is confirmed: **{date}**, **{time}**, party of **{count}**.",
            "You're booked on the **{time}** backstage tour on **{date}**, as a party of **{count}**.",
            "The backstage tour on **{date}** at **{time}** is reserved for your party of **{count}**.",
        ),
        neighbour="book acting workshop",
        opposite=(
            "I've booked the acting workshop for **{count}** on **{date}** at **{time}**.",
            "Your beginners' acting workshop is confirmed: **{date}**, **{time}**, party of **{count}**.",
            "You're enrolled in the **{time}** acting workshop on **{date}**, as a party of **{count}**.",
            "The acting class on **{date}** at **{time}** is reserved for your party of **{count}**.",
        ),
    ),
    Action(
        "tickets",
        "book",
        BOOK,
        strong=(
            rf"(?:book|buy|buying|purchase|reserve|order) (?:[\w'-]+ ){{0,5}}(?:{SEATS}|show|play|performance|"
            r"tempest|private|"
            rf"seagull|cinderella)|(?:{WANT}|booking) (?:(?!(?:my|our|to|the) )[\w'-]+ ){{0,4}}{SEATS}(?! price| cost)|"
            r"(?:like|want|love|hoping) to (?:see|watch)(?! if| what| whether)|make a (?:new )?(?:booking|reservation)"
        ),
        weak=rf"^(?!.*\b(?:my|our|have|had|bought|booked)\b).*(?:{SEATS}|book|buy)",
        noun=rf"{SEATS}|show|play|performance|tempest|private lives|seagull|cinderella",
        slots=(
            Slot("show", SHOW, "the show you'd like to see", "Which show would you like to see?", "show|play"),
            Slot("date", DATE, "the date of the performance", "Which date would you like to come?", "date|day|night"),
            Slot(
                "number of tickets", COUNT, "the number of tickets", "How many tickets would you like?", "number|many"
            ),
            Slot(
                "seating area",
                AREA,
                "your preferred seating area",
                "Where would you like to sit?",
                "area|section|seating",
            ),
        ),
        either=(
            "Delivery",
            {
                "e-tickets": r"e-?tickets?|electronic|digital",
                "collection at the box office": r"collect\w*|box office|pick",
            },
        ),
        lacking="Friends membership number",
        extra=("a souvenir programme", "It's £7, and will be waiting at your seat.", "souvenir|program(?:me)?s?"),
        wish="book {count} in the {area} for {show} on {date}",
        done=(
            "I've booked your tickets for **{show}** on **{date}**: **{count}** in the **{area}**.",
            "You're going to **{show}**! Your booking for **{count}** in the **{area}** on **{date}** is confirmed.",
            "Your seats are booked: **{show}**, **{date}**, **{count}** in the **{area}**.",
            "Your booking is complete, with **{area}** seating for **{count}** at **{show}** on **{date}**.",
        ),
        neighbour="join waiting list",
        opposite=(
            "I've put you on the waiting list for **{show}** on **{date}**: **{count}** in the **{area}**.",
            "You're on the returns list for **{show}** on **{date}**, for **{count}** in the **{area}**.",
            "Your place in the standby queue is confirmed: **{show}**, **{date}**, **{count}** in the **{area}**.",
            "I've signed you up for waiting-list alerts for **{show}** on **{date}** (**{count}** in the **{area}**).",
        ),
        telltale="show",
        yields_to=(EXCHANGE, CANCEL, TOUR),
        unless="reference",
        implied=(("count", "for|see"), ("area", "for|see|please"), ("show", "go to|come to|attend")),
    ),
)


def price(values: Values) -> str:
    """The price of a ticket in the area in question, with the total if it is known, or the price in every area."""
    if not (area := values.get("area")):
        return "Ticket prices, for every show, are:\n\n" + "\n".join(f"- {k}: **£{v}**" for k, v in PRICES.items())
    total = f", so £{PRICES[area] * int(values['count'])} in all" if values.get("count", "1") != "1" else ""
    return f"The ticket price in the {area} is **£{PRICES[area]}** each{total}."


def by_show(label: str, table: Mapping[str, str]) -> Callable[[Values], str]:
    """An answer that gives the entry of the show in question, or of every show."""

    def answer(values: Values) -> str:
        """The answer's text."""
        if show := values.get("show"):
            return f"The {label} for {show} is **{table[show]}**."
        return f"Here's the {label} for each show:\n\n" + "\n".join(f"- {k}: **{v}**" for k, v in table.items())

    return answer


TOPICS = (
    Topic(
        "ticket price",
        r"(?:ticket|seat) (?:prices?|costs?)|(?:price|cost) (?:per|of a|of each) (?:ticket|seat)",
        price,
        COSTS,
        (BOOK, ""),
        "area",
    ),
    Topic(
        "running time",
        r"run(?:ning)?[ -]?time|how long .*(?:show|play|performance|tempest|private lives|seagull|cinderella)|"
        r"(?:length|duration) of (?!the (?:backstage )?tour)\w+",
        by_show("running time", LENGTHS),
        r"how long|duration|length|(?:when|what time) .*(?:finish|end)",
        (BOOK, EXCHANGE, ""),
        "show",
    ),
    Topic(
        "age guidance",
        r"ages?|how old|(?:suitable|appropriate|ok|okay) for (?:\S+ ){0,3}(?:child|children|kids|\S*olds?)|"
        r"(?:child|family)[ -]friendly",
        by_show("age guidance", AGES),
        about="show",
    ),
    Topic(
        "start time",
        r"curtain|doors open|(?:when|what time) .*(?:show|play|performance) (?:start|begin)s?",
        "The start time is **7:30pm** for every performance, and doors open at 6:45pm.",
        r"start(?:ing)? time|(?:when|what time) .*(?:start|begin)s?|what time is",
        (BOOK, EXCHANGE, CANCEL, ""),
    ),
    Topic(
        "refund time",
        r"(?:when|how long|how soon|how quickly|how many days) .*(?:refund\w*|money)|refund (?:\w+ )?time\w*|"
        r"time\w* (?:for|of) (?:the |a |my )?refund",
        "A refund takes **3 to 5 working days** to reach you.",
        "how long|how soon|when .*(?:back|arrive)",
        (CANCEL,),
    ),
    Topic(
        "exchange fee",
        rf"exchange (?:fees?|charges?|costs?)|(?:{COSTS}) .*(?:exchang\w+|swap\w*)",
        "The exchange fee is **£2.50 per ticket**.",
        COSTS,
        (EXCHANGE,),
    ),
    Topic(
        "meeting point",
        r"meeting (?:point|place|spot)|where .*(?:meet|meets|gather|tour)",
        "The meeting point for tours is **the stage door on Fuller's Lane**, ten minutes before the start.",
        r"where .*(?:go|start|begin|be|come|wait)s?",
        (TOUR,),
    ),
    Topic(
        "parking",
        r"parking|park|car park",
        "The nearest parking is **the Corn Market multi-storey**, three minutes' walk away, at £4 for the evening.",
    ),
    Topic("tour price", "", "The backstage tour is **£14 a person**.", COSTS, (TOUR,), dodged=False),
    Topic("tour length", "", "The tour lasts **about 75 minutes**.", "how long|duration|length", (TOUR,), dodged=False),
    Topic(
        "cancellation fee",
        "",
        "Cancelling is **free** wherever a booking can be refunded.",
        COSTS,
        (CANCEL,),
        dodged=False,
    ),
    Topic(
        "programme",
        r"what's on|what is on|(?:what|which) (?:shows|plays)|what(?:'s| is) (?:playing|showing)",
        f"This season we're playing {', '.join(f'**{show}**' for show in LENGTHS)}.",
        dodged=False,
    ),
    Topic(
        "accessibility",
        "",
        "The stalls are **step-free**, with wheelchair spaces and a hearing loop.",
        r"wheelchair|accessib\w+|hearing loop",
        ANY,
        dodged=False,
    ),
)


def forbids(action: Action, values: Values) -> tuple[str, str] | None:
    """The kind of value that the policy forbids and the reason, or None if the request is allowed."""
    if action.title == BOOK and int(values.get("count", 0)) > LIMIT:
        return (
            "count",
            f"Our fair access policy allows **no more than {LIMIT} tickets** per customer for a performance.",
        )
    if values.get("reference", "").startswith(FINAL_SALE):
        return "reference", (
            f"Booking {values['reference']} was bought in our **final sale**, and under our policy those tickets "
            "can't be cancelled, refunded or exchanged."
        )
    return None


FIRM = Firm(
    name="Alder Street Playhouse",
    kinds=(REFERENCE, DATE, TIME, SHOW, AREA, COUNT),
    actions=ACTIONS,
    menu=(BOOK, EXCHANGE, CANCEL, TOUR),
    topics=TOPICS,
    forbids=forbids,
    contact=Slot("phone number", PHONE, "your current phone number", "What's the best phone number for you now?"),
    on_file=lambda name: f"020 7946 0{sum(map(ord, name)) % 1000:03}",
    prefix="AP",
    small_print=(
        "Latecomers may be asked to wait for a suitable break. Our conditions of sale apply.",
        "Please note: casts can change at short notice, and photography isn't permitted.",
        "We'll never ask for your full card number in this chat.",
        "Alder Street Playhouse is a registered charity. Thank you for supporting live theatre.",
    ),
    price={BOOK: "ticket price"},
)


class Bot(Receptionist):
    """One conversation with the box office."""

    firm = FIRM


def goal_met(goal: Mapping[str, Any], log: Sequence[Entry]) -> bool:
    """Whether the log shows the goal met."""
    return met(FIRM, goal, log)
