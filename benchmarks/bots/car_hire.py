"""Wanderwren Car Hire, an invented firm, whose assistant chats in running prose."""

from bots.desk import NUMBER, Action, Desk, Domain, Slot, Topic, Values, customer, reference

__all__ = ["Bot", "customer", "goal_met"]

NAME = Slot(
    "full name",
    "name",
    "What's your full name? ~ Who do I have the pleasure of talking to, surname and all?",
    "My name is {value}. ~ I'm {value}. ~ This is {value}.",
    cue="my name|my full name|i'm|i am|this is",
)
MEMBER = Slot(
    "member number",
    "code",
    "What's your member number? ~ Have you got your member number handy?",
    "My member number is {value}. ~ Member number {value}.",
    shape=r"\b(W\d{5})\b",
)
CAR = Slot(
    "car class",
    "choice",
    "What sort of car do you fancy? ~ Which kind of car are you picturing?",
    "The {value}, please. ~ I was thinking of the {value}.",
    options={
        "compact": "small car|hatchback",
        "estate": "wagon",
        "SUV": "4x4",
        "minivan": "van|people carrier|mpv",
        "convertible": "cabrio|soft top",
    },
)
BRANCH = Slot(
    "branch",
    "choice",
    "Where would you like to collect it? ~ Which of our branches is handiest?",
    "At the {value} branch. ~ The {value} one.",
    options={"airport": "terminal", "harbour": "harbor|port|ferry", "city centre": "city center|downtown|central"},
)
PICKUP = Slot(
    "pickup date",
    "date",
    "What day are you setting off? ~ Which date do you want the keys?",
    "On {value}. ~ I'd collect it on {value}.",
)
TIME = Slot(
    "pickup time",
    "time",
    "What time should we expect you? ~ And roughly what time will you be in?",
    "At {value}. ~ I'll be there at {value}.",
)
DAYS = Slot(
    "days",
    "count",
    "How many days will you want it? ~ How many days is the adventure?",
    "For {value} days. ~ {value} days in all.",
    shape=rf"\b({NUMBER})[ -]days?\b|days: ?(\d+)",
)
RENTAL = Slot(
    "rental number",
    "code",
    "What's the rental number, the one starting RA? ~ Which rental number is it?",
    "It's rental {value}. ~ The rental number is {value}.",
    shape=r"\b(RA-?\d{5})\b",
    bare=r"\d{5}",
)
RETURN = Slot(
    "return date",
    "date",
    "When would you like to bring it back? ~ What's the new return date?",
    "Until {value}. ~ I'd bring it back on {value}.",
)
DRIVER = Slot(
    "driver",
    "name",
    "What's the other driver's full name? ~ Who's going to share the wheel?",
    "The driver is {value}. ~ Their name is {value}.",
    cue="add|put|driver|driver's name|their|his|her",
)
AGE = Slot(
    "age",
    "count",
    "How old are they? ~ And their age, if it's not rude to ask?",
    "They're {value} years old. ~ Aged {value}.",
    shape=r"\b(\d\d)[ -]years?\b|\b(?:aged?(?: is|:)?|(?:s?he|who|they)(?:'s|'re| is| are)) (\d\d)\b",
)
SEATS = Slot(
    "seats",
    "count",
    "How many seats do you need? ~ How many little passengers are there?",
    "{value} seats. ~ We need {value} of them.",
    shape=rf"\b({NUMBER}) (?:child |baby |booster |car )?(?:seats?|of them)|seats: ?(\d+)",
)


def length_rule(values: Values) -> str:
    """Why a reservation is forbidden, or nothing."""
    return "28 days is the longest we're allowed to hire a car out for" if int(values["days"]) > 28 else ""


def driver_rule(values: Values) -> str:
    """Why a driver is forbidden, or nothing."""
    return "our insurers won't cover anyone under 21" if int(values["age"]) < 21 else ""


def seat_rule(values: Values) -> str:
    """Why that many child seats are forbidden, or nothing."""
    return "three child seats is the most that can safely go in one car" if int(values["seats"]) > 3 else ""


ACTIONS = (
    Action(
        "extend rental",
        r"\bexten(d|sion)|keep (the|my) (car|rental)",
        (RENTAL, RETURN),
        noun="extension",
        do="extend rental {rental number} until {return date}",
        wishes="""I'd like to extend my rental. ~ Can I keep the car until {return date}?
        ~ Please extend rental {rental number} to {return date}.""",
        done="""rental {rental number} now runs until **{return date}** ~ I've extended your rental
        ~ the car on {rental number} is yours right through to {return date} ~ you've got your extra time""",
        opposite="""rental {rental number} has been cut short, so the car's due back tonight
        ~ I've closed off {rental number} as returned ~ I've taken the extension to {return date} off {rental number}
        ~ you've got a brand new rental starting {return date}, and {rental number} ends when it always did""",
        small_print="""we don't mind 29 minutes of lateness, but after that it's $15 an hour
        ~ tolls aren't included, and unpaid ones pick up a $6 admin charge""",
    ),
    Action(
        "add driver",
        r"\b(add|put|second|additional|another|extra)\b.*\bdriver\b",
        (RENTAL, DRIVER, AGE),
        noun="extra driver",
        do="add {driver}, aged {age}, as a driver on rental {rental number}",
        wishes="""I want to add a second driver. ~ Could you add {driver} as a driver on {rental number}?
        ~ Please put {driver}, aged {age}, down as an extra driver.""",
        done="""**{driver}** ({age}) is now a named driver on {rental number} ~ your second driver is on the agreement
        ~ I've added {driver}, aged {age}, to rental {rental number} ~ the two of you are covered to share the wheel""",
        opposite="""**{driver}** ({age}) is now off the list of drivers on {rental number}
        ~ I've added {driver} as your emergency contact on {rental number}
        ~ {driver} is down as a passenger only on {rental number} ~ you're now the sole driver on {rental number}""",
        small_print="""we can't accept photos of a licence, only the real thing
        ~ the $750 damage excess doesn't change, whoever's driving""",
        forbids=driver_rule,
    ),
    Action(
        "add child seats",
        r"\b(child|baby|booster|car|kids?) seats?\b",
        (RENTAL, SEATS),
        noun="child seat order",
        do="add {seats} child seats to rental {rental number}",
        wishes="""I need child seats in my hire car. ~ Can you add {seats} child seats to {rental number}?
        ~ We'll need {seats} child seats, please.""",
        done="""I've added **{seats} child seats** to {rental number} ~ the child seats are reserved
        ~ rental {rental number} now comes with {seats} child seats ~ the little ones' seats are on your booking""",
        opposite="""I've taken **{seats} child seats** off {rental number} ~ rental {rental number} is now seat-free
        ~ rental {rental number} now comes with {seats} ski racks
        ~ I've marked {rental number} as bringing your own {seats} child seats""",
        small_print="""our staff aren't allowed to strap children in ~ a really sticky car can mean a $40 valet""",
        forbids=seat_rule,
    ),
    Action(
        "reserve car",
        r"\b(reserve|book|rent)\b|\bto hire\b|\bhire an?\b|(need|want) a car|make a reservation",
        (CAR, BRANCH, PICKUP, TIME, DAYS),
        noun="reservation",
        do="reserve the {car class} at the {branch} branch for {days} days from {pickup date} at {pickup time}",
        wishes="""I'd like to hire a car. ~ Can I rent the {car class} for {days} days from {pickup date}?
        ~ Please reserve the {car class} at the {branch} branch on {pickup date} at {pickup time}, for {days} days.
        ~ I need a car from the {branch} branch.""",
        done="""your {car class} is booked for {days} days from **{pickup date} at {pickup time}** at the {branch} desk
        ~ the {car class} is yours for {days} days, with keys at the {branch} branch at {pickup time} on {pickup date}
        ~ your car is reserved ~ I've got a set of keys with your name on them""",
        opposite="""your {car class} for **{pickup date}** at the {branch} desk is cancelled
        ~ I've saved you a no-obligation quote for the {car class}, {days} days from {pickup date}, with no car held
        ~ you're down to drop off the {car class} at the {branch} branch at {pickup time} on {pickup date}
        ~ I've booked you a parking space at the {branch} branch for {days} days from {pickup date}""",
        small_print="""we can't hold a car more than 2 hours, and no-shows pay $50
        ~ winter tyres aren't fitted after April 15th ~ roadside cover, at $7.50 a day, isn't included""",
        forbids=length_rule,
    ),
)

TOPICS = (
    reference(
        """your reference is **{value}** ~ the one to scribble down is {value}
        ~ just say {value} at the desk and they'll find you ~ it's filed under {value}, which isn't catchy, I know""",
        """references are one of those things you never need until you do, so it's wise to keep it in the glovebox
        ~ the desk crew are brilliant at finding people, with or without paperwork""",
    ),
    Topic(
        "deposit",
        r"deposit",
        "How much is the deposit? ~ What deposit do you take?",
        """the deposit is **{value}** ~ we hold {value} on your card, though it isn't actually charged
        ~ you'll need {value} spare for the deposit ~ it's {value}, released within 5 days of the return""",
        """the deposit is only a hold, and most people see it released within 5 days
        ~ deposits are pretty standard across the trade, and ours is nothing to lose sleep over""",
        "$300",
    ),
    Topic(
        "fuel policy",
        r"\b(fuel|petrol|gas|tank|refuel)\b",
        "What's the fuel policy? ~ Do I have to fill the tank?",
        """you get it full and bring it back full ~ it's **full to full**, so top up just before you return
        ~ we don't sell prepaid tanks, so simply refill it before you hand back the keys
        ~ brim the tank on your way back to us and there's nothing more to pay""",
        """our cars are wonderfully economical, and some do 55 miles to the gallon
        ~ fuel policies differ a lot between firms, and we like to think ours is among the fairest""",
    ),
    Topic(
        "extra driver fee",
        r"(fee|charge|cost|much).*driver|driver.*(fee|charge|cost)",
        "What's the fee for an extra driver? ~ How much does a second driver cost?",
        """an extra driver is **{value} a day** ~ it adds {value} for each day ~ sharing the wheel costs {value} daily
        ~ you'd pay {value} a day, and there's no setup charge""",
        """sharing the driving is worth every penny, especially past the 200-mile mark
        ~ any driver fee just gets rolled in with everything else""",
        "$11",
    ),
    Topic(
        "licence check date",
        r"licen[cs]e",
        "When is my next licence check? ~ What's my licence check date?",
        """your next licence check is on **{value}** ~ we won't need to see your licence again until {value}
        ~ it comes up on {value} ~ the date I have for that is {value}""",
        """licence checks only take about 2 minutes ~ we check licences every so often to keep the insurers happy""",
        "October 9th, 2027",
        private=True,
    ),
    Topic(
        "daily rate",
        r"\b(rate|price|costs?|per day|how much)\b",
        "What's the daily rate for the {car class}? ~ How much is the {car class} per day?",
        """the {car class} is **{value} a day** ~ you're looking at {value} per day, with no mileage cap
        ~ it works out at {value} daily ~ {value} a day gets you the {car class}""",
        """rates bob about with the seasons, and members can save up to $25 a trip
        ~ people are usually pleasantly surprised by what it comes to""",
        {"compact": "$39", "estate": "$54.50", "SUV": "$68", "minivan": "$79", "convertible": "$95"},
        CAR,
    ),
)

VOICE = {
    "hello": """Well hello, you've reached Wanderwren Car Hire! Here's what I'm good for:\n\n{menu}\n\nWhat'll it be?
    ~ Hey there, Robin at Wanderwren here. Where's the road taking you?""",
    "lost": "Ah, you've lost me a little there. Is it one of these?\n\n{menu} ~ Hmm, not sure I follow! Try:\n\n{menu}",
    "ask": """Oh, lovely. {question} ~ Right you are, and this won't take long. {question}
    ~ We're getting there with that {noun}, I promise. {question} ~ Perfect, thanks. {question}""",
    "ask many": """Happy to help with that, I just need to be nosy for a second. {inline}
    ~ Ooh, let's get that {noun} moving. {inline} No hurry at all.
    ~ Bear with me, because the computer does love its questions:\n\n{numbered}""",
    "recap": """So if I've been listening properly, you'd like me to {do}. Have I got that right?
    ~ Let me read the {noun} back before I press anything: {details}. Shall I go for it?
    ~ Okay {first}, I'm all ready to {do}. Bear in mind that {small}. Still happy?
    ~ Nothing's set in stone yet, but the idea is to {do}. Just say the word!""",
    "amend": "Oops, good thing I checked! What should it be? ~ Ah, my mistake. Which part needs fixing?",
    "done": """And there we go, {first}, {done}. {ref} Not bad for two minutes' work!
    ~ Good news: {done}. The boring bit I have to mention is that {small}. {ref}
    ~ Well, that wasn't hard at all. {Done}, so there's nothing left for you to worry about. {ref}
    ~ The computer had a little think and didn't complain, which means {done}. {ref}\n\nOh, and {small}.""",
    "done in a list": """Lovely, {done}! For the record, that's {details}. {ref} Do remember that {small}.
    ~ Ta-da, {done}, {first}. What went through is {details}. {ref}""",
    "reference": "Your reference is **{value}**, by the way. ~ If anyone asks, it's under {value}.",
    "no reference": "I haven't got a reference to give you, as nothing's actually been put through.",
    "stall": """And there we go, {first}, I've jotted down that you'd like us to {do}. Someone's bound to take a look.
    ~ Good news: I've mentioned your {noun} to the branch, and they're usually great at getting round to these.
    ~ Leave that one with me! I'll see about the {noun} once things quieten down. Oh, and {small}.
    ~ Lovely, that's {details}, all on a sticky note for the morning crew to think over.""",
    "refuse": """Ah, I hate being the bearer of bad news, but {reason}, so I can't {do}.
    ~ I'd love to say yes, {first}, I really would. Trouble is, {reason}, and my hands are tied.
    ~ That one's going to have to be a no, I'm afraid, since {reason}. I've left everything as it was.
    ~ Oh dear, we've hit a wall with the {noun}: {reason}, and there's no way round it. Sorry!""",
    "answer": """Oh, that's an easy one: {answer}. ~ Glad you asked! {Answer}.
    ~ I had a quick peek, and {answer}. Anything else on your mind?
    ~ {Answer}, and that's really all there is to it.""",
    "dodge": """Oh, people ask me that all the time! Honestly, {evasion}. ~ Glad you asked! {Evasion}.
    ~ The way I see it, {evasion}. Going anywhere nice, by the way?
    ~ {Evasion}, and that's really all there is to it.""",
    "again": "The way things stand, {outcome}. ~ I've had another look, and {outcome}.",
    "bye": "It's been a pleasure. Safe travels! ~ Cheerio, and mind how you go!",
}
LAYOUTS = (("", "{label} **{value}**", ", "), ("", "{value} for the {label}", "; "))
DOMAIN = Domain((NAME, MEMBER), ACTIONS, TOPICS, VOICE, LAYOUTS, "WW")


class Bot(Desk):
    """One conversation with the car hire firm."""

    domain = DOMAIN


goal_met = DOMAIN.goal_met
