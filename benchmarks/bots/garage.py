"""A car repair garage: it books, reschedules and cancels appointments, and orders parts."""

import re

from bots.shopfront import CANCEL, NAME, REVISE, Action, Shop, Slot, goal_met

__all__ = ["Bot", "goal_met"]

# fmt: off
SERVICES = {  # pattern, pounds, duration
    "oil change": (r"oil(?: change)?", 69, "45 minutes"),
    "brake inspection": (r"brakes?(?: inspection)?", 40, "an hour"),
    "MOT test": (r"mot(?: test)?", 54, "90 minutes"),
    "wheel alignment": (r"(?:wheel )?align\w+|tracking", 58, "50 minutes"),
    "full service": (r"(?:full|annual) service|serviced", 219, "four hours"),
    "particulate filter removal": (r"particulate filter|dpf", 340, "three hours"),
}
PARTS = {  # pattern, pounds each
    "wiper blades": (r"wipers?(?: blades?)?", 12),
    "headlight bulbs": (r"headl\w+(?: bulbs?)?|bulbs?", 9),
    "spark plugs": (r"(?:spark )?plugs?", 8),
    "battery": (r"batter(?:y|ies)", 115),
    "airbag": (r"air ?bags?", 420),
}
SERVICE = Slot(
    "service", "What does the car need?|Which job is it for?", "menu", "", {k: v[0] for k, v in SERVICES.items()}, 5
)
PART = Slot(
    "part", "Which part are you after?|Here's what we can order in:", "menu", "", {k: v[0] for k, v in PARTS.items()}, 4
)
DAY = Slot("day", "Which day suits you?|What day would you like to bring the car in?", "day")
TIME = Slot("time", "What time works best?|At what time shall we expect you?", "time")
QUANTITY = Slot("quantity", "How many do you need?|What quantity shall I order?", "count")
REFERENCE = Slot(
    "booking number", "What's your booking number?|Could you confirm the booking number?", pattern=r"\d{5}"
)
PLATE = Slot(
    "registration", "What's the car's registration?|Could you confirm the number plate?",
    pattern=r"[a-z]{2}\d\d ?[a-z]{3}", tidy=lambda plate: f"{plate[:4]} {plate[-3:]}".upper(), shared=True,
)
MILEAGE = Slot(
    "mileage", "What's the current mileage?|How many miles has it done?", pattern=r"\d{2,3}(?:,?\d{3}|k)", optional=True
)
ENGINE = Slot(
    "engine code", "Do you have the engine code?|What's the engine code?", pattern=r"[a-z]\d[a-z]{2}", optional=True
)
STAY = Slot(
    "arrangement",
    "Will you wait with us, or drop the car off?|Would you rather wait in our lounge or leave the car with us?",
    "either", options={"drop off": r"drop\w*|leav\w+|latter", "wait on site": r"wait\w*|stay\w*|lounge|former"},
)


class Bot(Shop):
    shop = "Hartwell Motors"
    small_print = "Prices include VAT. We never start further work without asking you.|Our terms of business apply."
    on_file = "07700 900118"
    contact = Slot(
        "phone number", "What's the best phone number for you now?|Which phone number should we use instead?",
        pattern=r"(?:0|\+44 ?)\d(?:[ -]?\d){9}",
        tidy=lambda phone: re.sub(r".*(\d{4})(\d{6})$", r"0\1 \2", re.sub(r"\D", "", phone)), shared=True,
    )
    topics = {
        "price": r"prices?|costs?|how much(?! time)|total|quote|charge",
        "duration": r"duration|how (?:long|much time)(?![^.?]*(?:warrant|guarantee|arriv))",
        "warranty": r"warranty|guarantee\w*",
        "cancellation fee": r"fees?|charged?|penalty|(?:cost|pay)[^.?]*cancel\w*",
    }
    actions = [
        Action(
            "cancel", "Cancel an appointment", CANCEL, r"booking|appointment|\d{5}", [REFERENCE, NAME],
            "Booking **{booking number}** is cancelled.|I've cancelled booking **{booking number}** for you.",
            "Booking **{booking number}** is confirmed, and we look forward to seeing you.", ["booking number"],
            {"cancellation fee": lambda v: "The cancellation fee is **£10**, taken from your deposit."}, existing=True,
        ),
        Action(
            "reschedule", "Reschedule an appointment",
            rf"{REVISE}|chang(?:e|ing) (?:\w+ ){{0,3}}(?:booking|appointment|day|date|time|slot)",
            r"booking|appointment|\d{5}", [REFERENCE, DAY, TIME, NAME],
            "Booking {booking number} is now on **{day} at {time}**.|I've moved {booking number} to {day}, {time}.",
            "Booking **{booking number}** is cancelled, so there's no need to come in.", ["day", "time"], {},
            existing=True,
        ),
        Action(
            "order", "Order a part", r"(?<!in )(?<!the )(?<!my )order(?:ing)?|buy|purchase",
            "|".join(["parts?", *PART.options.values()]), [PART, QUANTITY, PLATE, NAME, ENGINE],
            "I've ordered **{quantity} x {part}** for {registration}.|Order placed: {part}, quantity {quantity}.",
            "I've registered your return of **{quantity} x {part}**. Just drop the goods at our counter.",
            ["quantity", "part"],
            {
                "price": lambda v: f"The price of the parts comes to **£{PARTS[v['part']][1] * int(v['quantity'])}**.",
                "warranty": lambda v: "The part comes with a **two-year warranty**.",
            },
            lambda v: v.get("part") == "airbag" and "airbags are explosive parts, which we may not sell to the public",
            ("a five-litre screenwash", r"screen ?wash", "£6"),
        ),
        Action(
            "book", "Book the car in", r"(?:book|schedule)(?! (?:it|that|this)\b)|(?:an|new) appointment",
            "|".join(["service|repair", *SERVICE.options.values()]), [SERVICE, DAY, TIME, PLATE, NAME, MILEAGE, STAY],
            "Your **{service}** is booked for **{day} at {time}**.|I've booked the {service} for {day}, {time}.",
            "Your **{service}** on {day} at {time} is cancelled, and the slot has been released.",
            ["day", "time", "service"],
            {
                "price": lambda v: f"The price of the {v['service']} is **£{SERVICES[v['service']][1]}**.",
                "duration": lambda v: f"The {v['service']} takes about **{SERVICES[v['service']][2]}**.",
            },
            lambda v: (
                "filter" in v.get("service", "") and "it is illegal to drive with the particulate filter taken out"
            ), ("an interior valet", r"valet", "£25"),
        ),
    ]
