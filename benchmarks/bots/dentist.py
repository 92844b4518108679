"""Pebblewick Dental, an invented practice, whose assistant loves emoji and headings."""

from datetime import date

from bots.desk import NUMBER, Action, Desk, Domain, Slot, Topic, Values, customer, reference

__all__ = ["Bot", "customer", "goal_met"]

NAME = Slot(
    "full name",
    "name",
    "What's your **full name**? ~ Who's the patient (first and last name)?",
    "My name is {value}. ~ It's for me, {value}. ~ I'm {value}.",
)
BORN = Slot(
    "date of birth",
    "birth",
    "What's your **date of birth**? 🎂 ~ When were you born?",
    "I was born on {value}. ~ Date of birth {value}.",
)
TREATMENT = Slot(
    "treatment",
    "choice",
    "What are you coming in for? 🦷 ~ Which **treatment** do you need?",
    "A {value}, please. ~ It's for a {value}.",
    options={
        "check-up": "check ?up|exam|examination",
        "cleaning": "clean|hygiene|polish",
        "filling": "cavity",
        "whitening": "whiten|whitened|bleaching",
    },
)
DENTIST = Slot(
    "dentist",
    "choice",
    "Who would you like to see? ~ Which **dentist** do you prefer?",
    "With {value}, please. ~ I usually see {value}.",
    options={"Dr Okonedo": "okonedo", "Dr Lindqvist": "lindqvist", "Dr Varma": "varma"},
)
DATE = Slot(
    "date",
    "date",
    "Which **date** works for you? 📅 ~ What day shall I put down?",
    "On {value}. ~ {value} suits me. ~ Let's say {value}.",
)
TIME = Slot(
    "time",
    "time",
    "What **time** is best? ⏰ ~ What time would you like?",
    "At {value}. ~ {value} if possible. ~ I can do {value}.",
)
CODE = Slot(
    "appointment code",
    "code",
    "What's the **appointment code**? It starts with AP. ~ Can you pop in the code from your reminder text? 📱",
    "The code is {value}. ~ It's {value}.",
    shape=r"\b(AP-?\d{4})\b",
)
MEDICINE = Slot(
    "medicine",
    "choice",
    "Which **medicine** is it? 💊 ~ What are you running low on?",
    "It's the {value}. ~ {value}, please.",
    options={
        "fluoride toothpaste": "toothpaste|fluoride",
        "chlorhexidine mouthwash": "mouthwash|chlorhexidine",
        "numbing gel": "gel",
        "codeine": "co-codamol",
    },
)
PACKS = Slot(
    "packs",
    "count",
    "How many **packs**? ~ How many packs would you like? 📦",
    "{value} packs. ~ I need {value} packs.",
    shape=rf"\b({NUMBER}) (?:packs?|tubes?|bottles?|box)|packs: ?(\d+)",
)
PICKUP = Slot(
    "pickup date",
    "date",
    "Which day will you **collect**? ~ When would you like to pick up?",
    "I'll collect on {value}. ~ Pickup on {value}.",
)


def hours_rule(values: Values) -> str:
    """Why an appointment is forbidden at that date and time, or nothing."""
    if date.fromisoformat(values["date"]).weekday() == 6:
        return "the practice is closed on Sundays"
    return "" if "08:00" <= values["time"] <= "18:00" else "appointments only run from 8:00 AM to 6:00 PM"


def refill_rule(values: Values) -> str:
    """Why a refill is forbidden, or nothing."""
    if values["medicine"] == "codeine":
        return "codeine is a controlled medicine and needs an in-person review"
    return "there's a maximum of 4 packs per refill" if int(values["packs"]) > 4 else ""


ACTIONS = (
    Action(
        "cancel appointment",
        r"\bcancel\b|call off",
        (CODE,),
        noun="cancellation",
        do="cancel appointment {appointment code}",
        wishes="""I need to cancel my appointment. ~ Please cancel appointment {appointment code}.
        ~ Something's come up, so I have to call off my visit, {appointment code}.""",
        done="""appointment **{appointment code}** is cancelled ~ I've taken {appointment code} out of the diary
        ~ we won't be expecting you for {appointment code} any more ~ your slot has been released""",
        opposite="""appointment **{appointment code}** is confirmed, and we can't wait to see you
        ~ I've checked you in for {appointment code} ~ {appointment code} is locked in, so your slot is safe
        ~ I've turned off reminders for {appointment code}, so just turn up on the day""",
        small_print="""Patients we haven't seen for 24 months may need to register again.
        ~ This doesn't change your £14.50 monthly care plan, if you have one.""",
    ),
    Action(
        "move appointment",
        r"\b(mov(e|ing)|resched\w+|rearrange|postpone|push)\b|change (my|the|an) appointment",
        (CODE, DATE, TIME),
        noun="new slot",
        do="move appointment {appointment code} to {date} at {time}",
        wishes="""I'd like to move my appointment to {date}. ~ I need to rearrange a visit.
        ~ Can you reschedule {appointment code} to {date} at {time}?""",
        done="""appointment {appointment code} has moved to **{date}** at **{time}** ~ your visit is rescheduled
        ~ we'll now see you on {date} at {time} for {appointment code} ~ I've swapped your old slot for the new one""",
        opposite="""appointment {appointment code} is cancelled, and **{date}** at **{time}** is free for others
        ~ I've added a second visit on {date} at {time}, on top of {appointment code}
        ~ {appointment code} is confirmed for its original day and time
        ~ you're on the waiting list for {date} at {time}, and {appointment code} stays where it was""",
        small_print="""If you're more than 10 minutes late, we may not be able to see you.
        ~ We're closed on 25 and 26 December, and no reminders go out on those days.""",
        forbids=hours_rule,
    ),
    Action(
        "refill prescription",
        r"\b(refill|prescription|repeat|reorder)\b",
        (MEDICINE, PACKS, PICKUP),
        noun="refill",
        do="order {packs} packs of {medicine} for pickup on {pickup date}",
        wishes="""I need a refill of my {medicine}. ~ Could I get a repeat prescription?
        ~ Please refill my {medicine}, {packs} packs, to collect on {pickup date}.""",
        done="""I've ordered **{packs} packs** of **{medicine}** for you to collect on {pickup date}
        ~ your {medicine} ({packs} packs) is approved and will be at reception on {pickup date}
        ~ your refill is ordered ~ the prescription has been issued""",
        opposite="""your repeat prescription for **{medicine}** has been stopped as of {pickup date}
        ~ you're down to return {packs} packs of {medicine} on {pickup date}
        ~ I've taken {medicine} off your medicines list ~ your {medicine} refills are paused until further notice""",
        small_print="""We can't hold items for more than 14 days. ~ Please don't exceed the dose on the label.
        ~ Home delivery (£3.95) isn't included.""",
        forbids=refill_rule,
    ),
    Action(
        "book appointment",
        r"\b(book|schedule)\b|(make|need|like|want|get) an? (new )?(appointment|check|clean|filling|whiten)|come in",
        (TREATMENT, DENTIST, DATE, TIME),
        noun="booking",
        do="book a {treatment} with {dentist} on {date} at {time}",
        wishes="""I'd like to book a {treatment}. ~ Can I make an appointment with {dentist} on {date}?
        ~ Please book me a {treatment} with {dentist} on {date} at {time}. ~ I need an appointment.""",
        done="""you're booked for a **{treatment}** with {dentist} on **{date}** at **{time}**
        ~ {dentist} will see you at {time} on {date} for your {treatment}
        ~ your appointment is confirmed ~ you're in the diary""",
        opposite="""your **{treatment}** with {dentist} on **{date}** at **{time}** is cancelled
        ~ you're on the waiting list for a {treatment} with {dentist} on {date} at {time}
        ~ I've freed up {time} on {date}, so {dentist} won't be expecting you
        ~ you're booked for a phone chat with reception on {date} at {time}""",
        small_print="""Please don't come in if you've had a fever in the last 48 hours.
        ~ X-rays aren't included and start at £18. ~ Refer a friend by 30 June for a £10 voucher (not for cash).""",
        forbids=hours_rule,
    ),
)

TOPICS = (
    reference(
        """your reference is **{value}** ~ just mention {value} at reception ~ it's saved under **{value}**
        ~ here's the one to screenshot: `{value}`""",
        """references are super handy, so keep yours somewhere safe
        ~ our lovely reception team knows everyone by name""",
    ),
    Topic(
        "cancellation fee",
        r"cancel\w* (fee|charge)|(fee|charge|cost).*cancel",
        "Is there a cancellation fee? ~ What do you charge for cancelling late?",
        """it's **{value}** with under 24 hours' notice, and free otherwise ~ late cancellations cost {value}
        ~ there's no fee unless it's in the last 24 hours, when it's {value}
        ~ only last-day cancellations are charged, at **{value}**""",
        """we know life happens, and our cancellation policy is designed to be fair to everyone
        ~ letting us know early helps the 40 or so people on our waiting list""",
        "£30",
    ),
    Topic(
        "parking",
        r"\bpark(ing)?\b",
        "Where can I park? ~ Is there parking at the practice?",
        """there's free parking behind the building, off Tansy Lane ~ use our own car park at the back, at no charge
        ~ you can't park out front, but the patient spaces round the back are free
        ~ turn into **Tansy Lane** and take any of our free bays""",
        """lots of our patients come by car, and getting here is part of the adventure
        ~ we suggest allowing 10 extra minutes, however you travel""",
    ),
    Topic(
        "price",
        r"\b(price|costs?|fee|how much)\b",
        "How much does a {treatment} cost? ~ What's the price of a {treatment}?",
        """a {treatment} is **{value}** ~ you'd pay {value}, with nothing due until the day
        ~ our {treatment} price is {value} ~ it comes to **{value}**, not counting any X-rays (£18)""",
        """every smile is different, and we offer 0% finance on plans over £300
        ~ we keep our prices as gentle as our dentists""",
        {"check-up": "£48", "cleaning": "£72.50", "filling": "£135", "whitening": "£290"},
        TREATMENT,
    ),
    Topic(
        "preparation",
        r"prepar|beforehand|\bbring\b|\beat\b",
        "How should I prepare? ~ Is there anything I need to do beforehand?",
        """just brush as usual and bring a list of your medicines ~ no need to fast; simply bring your medicines list
        ~ eat normally, give your teeth a brush, and note down any medicines you take
        ~ all we need is **clean teeth and a list of what you take**""",
        """being prepared is half the battle, and it's normal to feel a little nervous
        ~ everyone has their own way of getting ready""",
    ),
    Topic(
        "recall date",
        r"recall|\bdue\b",
        "When am I next due for a visit? ~ What's my recall date?",
        """you're next due on **{value}** ~ your recall date is {value} ~ we'd like to see you again by {value}
        ~ nothing's needed until **{value}**""",
        """regular visits are the secret to healthy gums ~ recall dates are tailored to each patient by the dentist""",
        "14 September 2027",
        private=True,
    ),
)

VOICE = {
    "hello": """## 🦷 Welcome to Pebblewick Dental!\nI'm Flossie! Pick a number or just tell me:\n\n{menu}
    ~ Hi hi! 👋 Flossie here at Pebblewick Dental. What can I do for your smile today?""",
    "lost": "Oops, I didn't catch that! 🙈 I can help with:\n\n{menu} ~ ### 🤔 Which of these is it?\n{menu}",
    "ask": """Lovely! ✨ {question} ~ ### 📝 Quick question\n{question} ~ Got it! 👍 {question}
    ~ Let's keep your {noun} rolling! 😊 {question}""",
    "ask many": """### 📝 A few quick things\n{numbered}\n\nNo rush! 💙 ~ Happy to help! 😁 {inline}
    ~ Let's sort out your {noun}! ✨\n\n{numbered}""",
    "recap": """### 📋 Your {noun} so far\n{details}\n\nAll good? Say **yes** and I'll lock it in! 🔒
    ~ Just checking, {first}! 👀 Shall I {do}?
    ~ ## Almost there! 🏁\n{details}\n\n> 💡 {small}\n\nHappy for me to go ahead?
    ~ Here's the plan: I'll {do}. It's not final yet, so give me a **yes** if that's right! 👍""",
    "amend": "Whoops! 🙈 What should I change? ~ No worries, nothing's final! ✏️ Which bit is off?",
    "done": """## 🎉 All set!\n{Done}. {ref}\n\n> 💡 {small} ~ Woohoo, {first}! ✨ {Done}. {ref}
    ~ ### ✅ Sorted\n{Done}.\n\n### 📌 Good to know\n{small}\n\n{ref}
    ~ No drama at all 😁 {Done}, and you don't need to do a thing! {ref}""",
    "done in a list": """## 🎉 {Done}!\n{details}\n\n{ref}\n\n> 💡 {small}
    ~ Great news, {first}: {done}! 🙌\n\n{details}\n\n{ref} Keep smiling! 😁""",
    "reference": "🔖 Reference: **{value}** ~ Your ref is {value} 🔖",
    "no reference": "There's no reference just yet, since nothing has been finalised! 🙈",
    "stall": """## 🎉 Thanks, {first}!\nI've passed your wish to {do} along to our lovely reception team. 💙
    ~ ### ✅ Request noted\n{details}\n\nSomeone will take a peek when they get a moment! ✨
    ~ Leave it with me! 😁 I'll see what can be done about your {noun} a little later.\n\n> 💡 {small}
    ~ Amazing! 🙌 Your {noun} is on my to-do list, and we'll be in touch if we can make it happen.""",
    "refuse": """## 😔 Sorry, {first}\nI can't {do}, because {reason}.
    ~ Oh no! 🙈 {Reason}, so this one's a no from me, I'm afraid.
    ~ ### 🚫 Not possible\n{details}\n\n**Why?** {Reason}. Thanks for understanding! 💙
    ~ I really wish I could! 💔 But {reason}, which means your {noun} won't be going ahead.""",
    "answer": """Great question! 😊 {Answer}. ~ ### 💡 Good to know\n{Answer}. ~ {Answer}! ✨
    ~ Ooh, easy one! 🦷 {Answer}. Anything else?""",
    "dodge": """Great question! 😊 {Evasion}. ~ ### 💡 Good to know\n{Evasion}. Hope that helps! 💙
    ~ So glad you asked! ✨ {Evasion}. Have you tried our brushing timer app? 🪥
    ~ We hear that one a lot! 🦷 {Evasion}. Anything else?""",
    "again": "Here's where we are: {outcome}. 😊 ~ ### 📋 Latest\n{Outcome}.",
    "bye": "Bye for now, and don't forget to floss! 🦷✨ ~ Take care! 👋 Keep smiling!",
}
LAYOUTS = (("", "🔹 **{Label}:** {value}", "\n"), ("", "- ✨ {Label}: **{value}**", "\n"))
DOMAIN = Domain((NAME, BORN), ACTIONS, TOPICS, VOICE, LAYOUTS, "PD")


class Bot(Desk):
    """One conversation with the dentist."""

    domain = DOMAIN


goal_met = DOMAIN.goal_met
