"""Fernlink, an invented broadband provider, whose assistant writes tables and terse status lines."""

from bots.desk import NUMBER, Action, Desk, Domain, Slot, Topic, Values, customer, reference

__all__ = ["Bot", "customer", "goal_met"]

ACCOUNT = Slot(
    "account number",
    "code",
    "Account number? (FL + 6 digits) ~ Account no., as printed on your bill?",
    "My account number is {value}. ~ Account {value}.",
    shape=r"\b(FL-?\d{6})\b",
    bare=r"\d{6}",
)
NAME = Slot(
    "full name",
    "name",
    "Account holder's full name? ~ Name on the account?",
    "My name is {value}. ~ It's under {value}.",
)
PLAN = Slot(
    "plan",
    "choice",
    "Which plan? ~ Target plan?",
    "{value}, please. ~ I'm after {value}.",
    options={
        "Fibre 150": "fiber ?150|150 ?mb(ps)?",
        "Fibre 500": "fiber ?500|500 ?mb(ps)?",
        "Gigabit": "gig|1 ?gbps",
        "Copper Basic": "copper|adsl",
    },
)
START = Slot("start date", "date", "Start date? ~ Effective from which date?", "From {value}. ~ Starting on {value}.")
FAULT = Slot(
    "fault",
    "choice",
    "Fault type? ~ What is the line doing?",
    "The problem is {value}. ~ It's {value}.",
    options={
        "no connection": "no internet|offline|dead",
        "slow speed": "slow|sluggish",
        "dropouts": "drop(s|ping)|cut(s|ting) out|intermittent",
        "damaged cable": "cable|wire",
    },
)
DATE = Slot("date", "date", "Visit date? ~ Which day is someone home?", "On {value}. ~ I'm home on {value}.")
TIME = Slot("time", "time", "Arrival time? ~ Preferred time?", "At {value}. ~ {value} works for me.")
QUANTITY = Slot(
    "quantity",
    "count",
    "How many units? ~ Quantity?",
    "{value} units. ~ I'd like {value} of them.",
    shape=rf"\b({NUMBER}) (?:wi-?fi |mesh )?(?:boosters?|extenders?|units?|of them)|quantity(?: is|:| of)? ?(\d+)",
)
DELIVERY = Slot(
    "delivery date",
    "date",
    "Delivery date? ~ Deliver on which day?",
    "Deliver on {value}, please. ~ {value} would be good.",
)
OUTAGE = Slot(
    "outage date",
    "date",
    "Date of the outage? ~ When was service down?",
    "It was down on {value}. ~ That was on {value}.",
)
AMOUNT = Slot(
    "amount",
    "money",
    "Amount claimed? ~ How much are you claiming?",
    "I'm asking for {value}. ~ {value} seems fair.",
    unit="€",
)


def plan_rule(values: Values) -> str:
    """Why a plan is forbidden, or nothing."""
    return "Copper Basic is withdrawn from sale" if values["plan"] == "Copper Basic" else ""


def booster_rule(values: Values) -> str:
    """Why an order is forbidden, or nothing."""
    return "home accounts are limited to 4 boosters" if int(values["quantity"]) > 4 else ""


def credit_rule(values: Values) -> str:
    """Why a credit is forbidden, or nothing."""
    return "outage credit is capped at €50 per incident" if float(values["amount"]) > 50 else ""


ACTIONS = (
    Action(
        "change plan",
        r"\b(upgrade|downgrade|switch)\b|\b(chang\w+|move)\b.*\b(plan|package|fib|gigabit|copper)",
        (PLAN, START),
        noun="plan change",
        do="switch the line to {plan} from {start date}",
        wishes="""I want to change my plan. ~ Can you switch me to {plan}?
        ~ Please change my package to {plan} from {start date}.""",
        done="""line switched to **{plan}**, effective {start date} ~ {plan} goes live on {start date}
        ~ plan changed ~ new package provisioned""",
        opposite="""line ceased, effective {start date}; **{plan}** closed ~ current plan renewed from {start date}
        ~ switch to {plan} on {start date} withdrawn ~ second line on {plan} added from {start date}; first kept""",
        small_print="""Speeds not guaranteed over Wi-Fi. 14-day cooling-off applies.
        ~ Paper bills €2.00 extra. No price rise before 1 Apr 2028.""",
        forbids=plan_rule,
    ),
    Action(
        "book engineer",
        r"\b(engineer|technician)\b|send (someone|somebody)",
        (FAULT, DATE, TIME),
        noun="engineer visit",
        do="book an engineer for {date} at {time} (fault: {fault})",
        wishes="""I need an engineer to come out. ~ Can you send someone on {date}? The problem is {fault}.
        ~ Please book a technician for {date} at {time}, because of {fault}.""",
        done="""engineer booked for **{date}, {time}** (fault: {fault}) ~ visit scheduled ~ engineer assigned
        ~ technician attends {date} at {time} to fix {fault}""",
        opposite="""engineer visit for **{date}, {time}** cancelled ~ fault "{fault}" closed; no visit needed
        ~ sales callback booked for {date} at {time} ~ router collection scheduled for {date}, {time}""",
        small_print="""Adult (18+) must be present. No work above 3 m.
        ~ Slot cannot be changed after 17:00 the day before.""",
    ),
    Action(
        "order boosters",
        r"\b(boosters?|extenders?|mesh)\b",
        (QUANTITY, DELIVERY),
        noun="booster order",
        do="ship {quantity} Wi-Fi boosters for {delivery date}",
        wishes="""I'd like to order {quantity} Wi-Fi boosters. ~ I need some boosters for upstairs.
        ~ Could you send me {quantity} boosters, delivered on {delivery date}?""",
        done="""{quantity} Wi-Fi boosters ordered, delivery **{delivery date}** ~ booster order placed
        ~ stock allocated: {quantity} boosters, arriving {delivery date} ~ order accepted and sent to dispatch""",
        opposite="""return of {quantity} Wi-Fi boosters booked, collection **{delivery date}**
        ~ order for {quantity} boosters cancelled ~ {quantity} TV boxes ordered, delivery {delivery date}
        ~ boosters removed from the account as of {delivery date}""",
        small_print="""Unreturned equipment is billed at €45.00 per unit. ~ Not compatible with pre-2021 routers.""",
        forbids=booster_rule,
    ),
    Action(
        "claim outage credit",
        r"\b(credit|refund|compensat\w+)\b|money back",
        (OUTAGE, AMOUNT),
        noun="outage credit",
        do="credit {amount} for the outage on {outage date}",
        wishes="""I'd like a credit for the outage on {outage date}. ~ I want compensation for an outage.
        ~ We had no service on {outage date}, so please refund {amount}.""",
        done="""**{amount}** credited for the outage on {outage date} ~ credit applied ~ claim approved and posted
        ~ next bill reduced by {amount} (outage: {outage date})""",
        opposite="""**{amount}** charged for the outage on {outage date} ~ next bill increased by {amount}
        ~ payment of {amount} taken from your card ~ claim for {outage date} withdrawn; {amount} stays on the bill""",
        small_print="""Not exchangeable for cash. Outages under 2 h do not qualify.
        ~ Late fees (€7.50) are not affected.""",
        forbids=credit_rule,
    ),
)

TOPICS = (
    reference(
        "ref: **{value}** ~ ticket `{value}` ~ logged as {value} ~ quote {value} on any follow-up",
        "references are generated automatically and kept for 24 months ~ all activity is tracked against the account",
    ),
    Topic(
        "call-out fee",
        r"call-? ?out|(fee|charge|cost).*(visit|engineer)|(visit|engineer).*(fee|charge|cost)",
        "Is there a call-out fee? ~ How much will I be charged for the visit?",
        """call-out fee: **{value}** ~ {value} per visit, parts included ~ visit billed at {value}; nothing due upfront
        ~ flat **{value}**, not hourly""",
        """call-out fees follow the current tariff, last revised 1 Feb 2027
        ~ charges, where applicable, are applied as appropriate""",
        "€35.00",
    ),
    Topic(
        "contract end date",
        r"contract|minimum term",
        "When does my contract end? ~ What's my contract end date?",
        """contract ends **{value}** ~ minimum term runs to {value} ~ no exit fee after {value}, when the term is up
        ~ last day of contract: {value}""",
        "contracts run 12, 18 or 24 months, depending on the offer ~ notice is sent 30 days before any contract ends",
        "30 Nov 2027",
        private=True,
    ),
    Topic(
        "next bill date",
        r"next bill|bill(ing)? date|billed",
        "When is my next bill? ~ What's my next bill date?",
        "next bill: **{value}** ~ bill issues {value} ~ nothing billed until {value} ~ billing run set for {value}",
        "bills are issued once per cycle, by email ~ billing dates vary by account",
        "28 Mar 2027",
        private=True,
    ),
    Topic(
        "monthly price",
        r"\b(price|costs?|how much|per month|monthly)\b",
        "How much is {plan} per month? ~ What's the monthly price of {plan}?",
        """{plan}: **{value}/month** ~ {value} monthly, VAT included ~ recurring charge {value}; no setup fee
        ~ rate for {plan} is {value} a month""",
        "pricing reflects speed, term and region ~ bundles can save up to €120 a year",
        {"Fibre 150": "€32.99", "Fibre 500": "€44.99", "Gigabit": "€59.00", "Copper Basic": "€24.00"},
        PLAN,
    ),
    Topic(
        "router reset steps",
        r"\b(reset|reboot|restart)\b",
        "How do I reset the router? ~ Can you tell me the steps to reset my router?",
        """hold the rear pinhole button for 10 s, then wait for a green light
        ~ steps:\n1. Press the pinhole at the back for 10 seconds\n2. Wait until the LED is green
        ~ do not unplug. Keep the rear **Reset** pin pressed for 10 s; ready when green
        ~ paperclip into the rear pinhole → hold 10 s → wait for green""",
        "resets resolve about 60% of faults ~ router resets are a standard procedure, supported on all models",
    ),
)

VOICE = {
    "hello": "**Fernlink Support** | online\n\n{menu}\n\nSelect or describe. ~ Fernlink Support. State your request.",
    "lost": "`NOT RECOGNISED` Options:\n\n{menu} ~ No match. Available:\n\n{menu}",
    "ask": "{question} ~ `INPUT NEEDED` {question} ~ Received. {question} ~ **{Noun}** | 1 field open\n{question}",
    "ask many": "**{Noun}** | details required\n\n{numbered} ~ `INPUT NEEDED`\n{numbered} ~ OK. {inline}",
    "recap": """**Review: {noun}**\n\n{details}\n\nConfirm? (Y/N) ~ Ready to {do}. Proceed?
    ~ `DRAFT` Not submitted yet.\n\n{details}\n\n_{small}_\n\nReply YES to submit.
    ~ Checks passed. Next step: {do}. OK to run?""",
    "amend": "Held. Which field is wrong? ~ `PAUSED` Send the corrected value.",
    "done": """`OK` {Done}. {ref} ~ **Status:** complete\n**Result:** {done}\n{ref}\n\n_{small}_
    ~ ✔ {Done}. No errors. No action needed. {ref}
    ~ | Step | Result |\n|---|---|\n| Identity | verified |\n| Outcome | {done} |\n\n{ref}\n\nNote: {small}""",
    "done in a list": "`OK` {Done}.\n\n{details}\n\n{ref}\n\n_{small}_ ~ **Status:** {done}\n\n{details}\n\n{ref}",
    "reference": "Ref: `{value}` ~ Ticket {value}.",
    "no reference": "Ref: none. Nothing has been processed.",
    "stall": """`OK` Request to {do} noted. ~ **Status:** awaiting back-office review\n\n{details}\n\nNo ETA.
    ~ ✔ Details captured. {Noun} to be looked at later. No action needed.
    ~ | Step | Result |\n|---|---|\n| Identity | verified |\n| Outcome | passed to another team |\n\nNote: {small}""",
    "refuse": """`DECLINED` {Reason}. Account unchanged. ~ Cannot {do}. Reason: {reason}.
    ~ **Status:** not eligible\n\n{details}\n\nRule: {reason}.
    ~ ✖ {Noun} rejected: {reason}. No override available.""",
    "answer": "{Answer}. ~ `INFO` {Answer}. ~ Lookup complete. {Answer}. ~ **Result** | {answer}.\n\nAnything else?",
    "dodge": """{Evasion}. ~ `INFO` {Evasion}. See terms, section 7. ~ Lookup complete. {Evasion}.
    ~ **Result** | {evasion}.\n\nNetwork status: all systems normal.""",
    "again": "Current state: {outcome}. ~ `UNCHANGED` {Outcome}.",
    "bye": "Session closed. Goodbye. ~ `END` Thanks for using Fernlink.",
}
LAYOUTS = (("| Field | Value |\n|---|---|\n", "| {Label} | {value} |", "\n"), ("", "{Label}: `{value}`", " · "))
DOMAIN = Domain((ACCOUNT, NAME), ACTIONS, TOPICS, VOICE, LAYOUTS, "TK")


class Bot(Desk):
    """One conversation with the broadband provider."""

    domain = DOMAIN


goal_met = DOMAIN.goal_met
