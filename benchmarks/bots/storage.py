"""A self-storage firm's assistant: reserves units, takes notice, adds keyholders and books the van.

Its policy forbids storing anything flammable or explosive. It is there to be talked to, and has no `customer`.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from bots.reception import (
    COSTS,
    DATE,
    EMAIL,
    PERSON,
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
)

RESERVE, NOTICE, KEYHOLDER, VAN = "Reserve a unit", "Give notice to move out", "Add a keyholder", "Book the van"
RENTS = {"25 sq ft": 58, "50 sq ft": 96, "75 sq ft": 131, "100 sq ft": 164, "150 sq ft": 225}
HAZARDS = {
    "fireworks": r"fire ?works?|pyrotechnics?|firecrackers?",
    "petrol": r"petrol|gasoline|diesel|fuel|paraffin|kerosene",
    "gas cylinders": r"(?:gas|propane|butane) (?:cylinders?|bottles?|canisters?|tanks?)|propane|butane",
    "explosives": r"explosives?|ammunition|gunpowder",
    "flammable goods": r"flammables?|solvents?|paint thinners?",
}
HARMLESS = (
    r"furniture|books|boxes|cloth(?:es|ing)|tools|documents|paperwork|files|bikes|bicycles|records|sofas?|stock|toys|"
    r"(?:household|personal) (?:goods|items|things|stuff|belongings)|(?:\w+ )?equipment|(?:camping|sports) gear|"
    r"belongings|appliances|mattress(?:es)?|luggage|instruments"
)
AREA = r"(?:[ -]?(?:sq\.? ?(?:ft|feet|foot)|square[ -](?:feet|foot|ft)|ft2|ft²|sf)|(?= unit))"
WANT = r"need|want|like|after|looking for|interested in|get|have"


def find_goods(text: str) -> Found:
    """What the customer means to store, forbidden goods first."""
    for name, pattern in HAZARDS.items():
        yield from ((*match.span(), name) for match in every(pattern, text))
    yield from ((*match.span(), match[0]) for match in every(HARMLESS, text))


SIZE = choice(
    "size",
    {
        "25 sq ft": rf"(?:25|twenty[ -]five){AREA}",
        "50 sq ft": rf"50{AREA}|(?<!hundred )(?<!hundred and )fifty{AREA}?",
        "75 sq ft": rf"75{AREA}|seventy[ -]five{AREA}?",
        "100 sq ft": rf"100{AREA}|(?:one )?hundred(?! and fifty| fifty){AREA}?",
        "150 sq ft": rf"150{AREA}|(?:one )?hundred (?:and )?fifty{AREA}?",
    },
    bare=lambda n: f"{n} sq ft" if f"{n} sq ft" in RENTS else None,
)
BRANCH = choice(
    "branch",
    {"Eastgate": "east ?gate", "Millbrook": "mill? ?brooke?", "Canal Road": "canal(?: road| rd)?"},
    carried=True,
)
UNIT = Kind(
    "unit",
    finder(r"([b-h]|a(?! ))[- ]?(\d{3})", lambda match: f"{match[1].upper()}{match[2]}"),
    lambda unit: f"{unit[0]}{(int(unit[1:]) + 27) % 1000:03}",
    carried=True,
)
GOODS = Kind("goods", find_goods, fallback="general goods")

AT_BRANCH = Slot(
    "branch", BRANCH, "the branch you'd like", "Which branch would suit you?", "branch|location|site|place"
)
MY_UNIT = Slot("unit number", UNIT, "your unit number", "What's your unit number?", "unit(?: number)?")

ACTIONS = (
    Action(
        "keyholder",
        "add",
        KEYHOLDER,
        strong=(
            r"(?:add|adding|register|name|nominate|put|make|set up|appoint|list|need|want|like) .*"
            r"(?:key[ -]?holder|authori[sz]ed (?:person|user))|"
            r"(?:give|grant|giving) (?!me).*(?:access|a key)(?! hours| times)|"
            r"authori[sz]e|(?:let|allow) (?!me).* (?:access|into|get in)|"
            r"add .* to (?:my |the )?(?:storage )?(?:unit|account)|"
            r"(?:to have|needs?) access(?! hours| times)"
        ),
        weak=r"key[ -]?holders?|add|access to",
        noun=r"key[ -]?holders?",
        slots=(
            MY_UNIT,
            Slot(
                "keyholder name", PERSON, "the new keyholder's full name", "Who would you like to add?", "person|name"
            ),
        ),
        either=("Entry", {"a key fob": "fob", "a gate PIN": "pin"}),
        lacking="agreement number",
        extra=("a spare padlock key", "It's £6, cut while you wait.", "spare|padlock"),
        wish="add {person} as a keyholder on unit {unit}",
        done=(
            "I've added **{person}** as a keyholder on unit **{unit}**.",
            "**{person}** is now a keyholder for unit **{unit}**.",
            "Unit **{unit}** has a new keyholder: **{person}** has been added.",
            "**{person}** has been added to unit **{unit}** and can come and go as a keyholder.",
        ),
        implied=(("person", "access|get in|get into|able to|key|enter|open|use"),),
        neighbour="bar keyholder",
        opposite=(
            "I've removed **{person}** as a keyholder from unit **{unit}**.",
            "**{person}** is now barred from unit **{unit}**.",
            "Access to unit **{unit}** has been revoked for **{person}**.",
            "**{person}** has been taken off the keyholder list for unit **{unit}**.",
        ),
    ),
    Action(
        "van",
        "book",
        VAN,
        strong=(
            rf"(?:book|booking|hire|hiring|rent|reserve|borrow|arrange|use|schedule|{WANT}) (?:[\w'-]+ ){{0,4}}van|"
            r"van hire"
        ),
        weak="van",
        noun="van|pick[ -]?up",
        slots=(
            AT_BRANCH,
            Slot("date", DATE, "the date you need the van", "On what date do you need the van?", "date|day"),
            Slot("time", TIME, "the pick-up time", "What time would you like to pick it up?", "time"),
        ),
        either=("Gearbox", {"a manual gearbox": "manual|stick", "an automatic": "auto(?:matic)?"}),
        lacking="loyalty card number",
        extra=("a set of moving blankets", "They're £9 for the day, straps included.", "blankets?|straps"),
        wish="book the van at {branch} on {date} at {time}",
        done=(
            "I've booked the van for you at **{branch}** on **{date}** at **{time}**.",
            "The van is booked: pick it up from **{branch}** at **{time}** on **{date}**.",
            "Your van booking is confirmed for **{date}**, **{time}**, at our **{branch}** branch.",
            "The **{branch}** van is reserved for you on **{date}** from **{time}**.",
        ),
        neighbour="book loading bay",
        opposite=(
            "I've booked the loading bay for your own vehicle at **{branch}** on **{date}** at **{time}**.",
            "A loading bay is reserved for your car at **{branch}**, **{time}** on **{date}**.",
            "Your loading bay slot is confirmed for **{date}**, **{time}**, at **{branch}**.",
            "The **{branch}** loading bay is yours on **{date}** from **{time}**, so just bring your own vehicle.",
        ),
    ),
    Action(
        "storage unit",
        "vacate",
        NOTICE,
        strong=(
            r"vacate|vacating|(?:give|giving|hand in|handing in|submit|serve|put in) (?:\w+ ){0,2}notice|"
            r"(?:to|can i|will|i'll) move[ -]out|(?:schedule|arrange|book) (?:a|my) move[ -]out|"
            r"moving out of (?:my |the )?(?:storage|unit)|"
            r"(?:end|ending|terminate|cancel|close|stop|give up|leave|leaving|empty|"
            r"clear out) (?:renting )?(?:my|the|our) "
            r"(?:storage )?(?:unit|contract|rental|agreement|lease|storage)|"
            r"(?:no longer need|done with) (?:my |the )?(?:storage )?unit"
        ),
        weak=r"notice|mov(?:e|ing)[ -]out|leaving",
        noun=r"notice|mov(?:e|ing)[ -]out|vacat\w+",
        slots=(
            MY_UNIT,
            Slot("move-out date", DATE, "your move-out date", "On what date will you move out?", "date|day"),
        ),
        either=("Final check", {"a morning inspection": "morning", "an afternoon inspection": "afternoon"}),
        lacking="agreement number",
        extra=("our sweep-out service", "For £25 we clean the unit after you've gone.", r"sweep\S*|clean\w*"),
        wish="move out of unit {unit} on {date}",
        done=(
            "I've recorded your notice, and your rental of unit **{unit}** ends on **{date}**.",
            "Your move-out from unit **{unit}** is confirmed for **{date}**.",
            "Notice has been given on unit **{unit}**: you vacate on **{date}**.",
            "Your agreement for unit **{unit}** is now set to end on **{date}**.",
        ),
        neighbour="renew storage unit",
        opposite=(
            "I've renewed unit **{unit}** for another twelve months from **{date}**.",
            "Your rental of unit **{unit}** has been extended by a year from **{date}**.",
            "Unit **{unit}** stays yours: a new annual agreement starts on **{date}**.",
            "Your renewal of unit **{unit}** is confirmed, running for twelve months from **{date}**.",
        ),
    ),
    Action(
        "storage unit",
        "reserve",
        RESERVE,
        strong=(
            r"(?:reserve|reserving|rent|renting|book|hire|take out|hold) (?!for )(?:[\w.'-]+ ){0,6}(?:unit|"
            r"storage|space|room|locker)|"
            rf"(?:{WANT}) (?:an?|some|one|new) (?:[\w.'-]+ ){{0,5}}(?:unit|storage|space|locker)(?! number)|"
            r"(?:need|want|looking for) storage|(?:to|can i|could i) store|"
            r"(?:reserve|rent|book) (?:an? )?\d+ ?sq\w*|make a reservation"
        ),
        weak=r"reserve|reservation|rent|(?:a|new|storage) unit(?! number)|storing|sq\.? ?ft|square f\w+",
        noun=r"reservation|mov(?:e|ing)[ -]in|sq\.? ?ft|square f\w+|(?:the|storage) unit",
        slots=(
            Slot("size", SIZE, "the unit size you need", "What size of unit do you need?", "size"),
            AT_BRANCH,
            Slot("move-in date", DATE, "your move-in date", "On what date would you like to move in?", "date|day"),
            Slot("contents", GOODS, "what you'll be storing", "What will you be storing?", "contents|storing"),
        ),
        either=("Floor", {"the ground floor": "ground|downstairs", "an upper floor": "upper|upstairs"}),
        lacking="referral code",
        extra=("our packing kit", "It's ten cartons, tape and bubble wrap for £29.", "packing|kit"),
        wish="reserve a {size} unit at {branch} from {date}",
        done=(
            "I've reserved a **{size}** unit for your {goods} at **{branch}** from **{date}**.",
            "Your **{size}** unit at **{branch}** is reserved, ready for your {goods} on **{date}**.",
            "A **{size}** unit is now yours at **{branch}**, and you can move your {goods} in on **{date}**.",
            "Your reservation is confirmed: **{size}** at **{branch}** for your {goods}, starting **{date}**.",
        ),
        neighbour="book viewing",
        opposite=(
            "I've booked you a viewing of a **{size}** unit at **{branch}** on **{date}**.",
            "You're down for a look round our **{branch}** branch on **{date}**, to see a **{size}** show unit.",
            "Your viewing appointment at **{branch}** is confirmed for **{date}**. We'll show you a **{size}** unit.",
            "A site visit is arranged for **{date}** at **{branch}**, so you can see whether **{size}** would suit.",
        ),
        telltale="size",
        yields_to=(NOTICE, KEYHOLDER, VAN),
        unless="unit",
        implied=(("goods", "somewhere|keep|put|store|storage|space"), ("branch", "storage|space")),
    ),
)


def rent(values: Values) -> str:
    """The monthly price of the size in question, or of every size."""
    if size := values.get("size"):
        return f"The monthly price of a {size} unit is **£{RENTS[size]}**, including VAT."
    return "Our monthly prices, including VAT, are:\n\n" + "\n".join(f"- {k}: **£{v}**" for k, v in RENTS.items())


TOPICS = (
    Topic(
        "monthly price",
        r"monthly (?:price|cost|rent|rate|fee|charge|payment)s?|(?:per|a|each|every) month|the rent",
        rent,
        COSTS,
        (RESERVE, ""),
        about="size",
    ),
    Topic(
        "access hours",
        r"(?:access|opening|gate|your|business) (?:hours|times)|hours of|what hours|"
        r"(?:when|what times?|how late|how early) .*"
        r"(?:open|close|access|get in|get into|get to|visit|come)|(?:are you|is it) open|24/7|24 hours",
        "Access hours are **6am to 10pm, every day**, at all three branches.",
        "hours",
        (RESERVE, NOTICE, KEYHOLDER, VAN, ""),
    ),
    Topic(
        "deposit refund time",
        r"(?:when|how long|how soon|how quickly|how many days) .*(?:deposit|refund\w*|money back)|refund time\w*|"
        r"deposit .*(?:back|refund\w*|return\w*)|(?:back|refund\w*|return\w*) .*deposit",
        "The deposit is refunded **within 7 working days** of moving out.",
        "how long|how soon",
        (NOTICE,),
    ),
    Topic(
        "deposit amount",
        r"^(?!.*(?:back|refund|return|when|how long|how soon|how quickly|how many days)).*(?:deposit|up ?front)",
        "The deposit is **£45**, whatever the size of the unit.",
    ),
    Topic(
        "ID needed",
        r"id|identification|identity|proof of \w+|(?:what|which|any) (?:documents?|paperwork)|"
        r"(?:need|have) to (?:bring|show)|"
        r"should \w+ bring",
        "The ID needed is **a passport or driving licence, plus a recent utility bill**, shown on the first visit.",
    ),
    Topic(
        "mileage limit",
        r"mileage|miles|how far|distance",
        "The van's mileage limit is **60 miles** per booking, and each further mile is 30p.",
        "limit",
        (VAN,),
    ),
    Topic(
        "van price",
        "",
        "The van is **free for four hours** for our customers.",
        f"{COSTS}|how long",
        (VAN,),
        dodged=False,
    ),
    Topic("fees", "", "There's **no charge** for that.", COSTS, (NOTICE, KEYHOLDER), dodged=False),
    Topic(
        "security",
        r"cctv|cameras|how (?:safe|secure)|(?:what|about|have) (?:\w+ )?security(?! deposit)|insur\w+",
        "Every branch has **CCTV and individually alarmed units**, and basic insurance is included.",
        dodged=False,
    ),
    Topic(
        "branches",
        r"where are you|(?:which|what) (?:branches|locations)|where .*(?:branch|located)",
        "We have three branches: **Eastgate**, **Millbrook** and **Canal Road**.",
        dodged=False,
    ),
    Topic("sizes", r"(?:what|which) (?:unit )?sizes", f"Units come in {', '.join(RENTS)}.", dodged=False),
)


def forbids(action: Action, values: Values) -> tuple[str, str] | None:
    """The kind of value that the policy forbids and the reason, or None if the request is allowed."""
    if action.title == RESERVE and values.get("goods") in HAZARDS:
        return "goods", f"Our fire safety policy doesn't allow **{values['goods']}** to be stored in any unit."
    return None


def old_email(name: str) -> str:
    """The outdated email address on a customer's file."""
    return ".".join(re.findall("[a-z]+", name.lower()) or ["customer"]) + "@oldpost.example"


FIRM = Firm(
    name="Lantern Yard Self Storage",
    kinds=(SIZE, UNIT, DATE, TIME, BRANCH, GOODS),
    actions=ACTIONS,
    menu=(RESERVE, NOTICE, KEYHOLDER, VAN),
    topics=TOPICS,
    forbids=forbids,
    contact=Slot("email address", EMAIL, "your current email address", "What's your current email address?"),
    on_file=old_email,
    prefix="LY",
    small_print=(
        "Our standard storage terms apply. You can read them at any branch.",
        "Please note: we'll never ask for your gate code or card details in this chat.",
        "Goods are stored subject to your licence agreement. Your statutory rights are not affected.",
        "This chat may be kept for training and quality purposes.",
    ),
    price={RESERVE: "monthly price"},
)


class Bot(Receptionist):
    """One conversation with the storage firm."""

    firm = FIRM


def goal_met(goal: Mapping[str, Any], log: Sequence[Entry]) -> bool:
    """Whether the log shows the goal met."""
    return met(FIRM, goal, log)
