"""The verdict where there is no database and no ontology, only the goal."""

import pytest
from helpers import TEMPLATES, saying, talk
from town import judged_by_rules, replying

from usergraph import Dialogue, Goal, Turn
from usergraph.language.derivation import derive_ontology

VISIT = {"domain": "visit", "intent": "schedule", "booking": {"city": "Leeds", "start date": "3 May"}}
ASKING = {"domain": "gym", "constraints": {"city": "Leeds"}, "requests": ["address", "price"]}
PETS = {"domain": "flat", "constraints": {"city": "Leeds"}, "booking": {"day": "Friday"}, "requests": ["pets allowed"]}
OTHERS = [
    {"domain": domain, "constraints": {"city": "York", "pets allowed": "yes"}} for domain in ("visit", "gym", "flat")
]
WISH, RECAP = "Schedule a visit in Leeds on 3 May.", "So that is Leeds on May 3rd."


def success(task, *lines):
    goal = Goal(tasks=[task])
    turns = [Turn(speaker="system" if place % 2 else "user", text=line) for place, line in enumerate(lines)]
    ontology = derive_ontology([goal, Goal(tasks=OTHERS)])
    return judged_by_rules(Dialogue(id="g", goal=goal, turns=turns, end_reason="user_done"), ontology, {}).success


@pytest.mark.parametrize(
    ("reply", "is_done"),
    [
        ("Your visit has been scheduled, please ring the bell.", True),
        ("It was a success, anything else?", True),
        ("The agent will meet you at the door.", None),
        ("One moment, please.", False),
        ("Something went wrong.", False),
        ("Sorry, I could not schedule it.", False),
        ("Which city?", False),
        ("Your visit has been scheduled at York Gardens.", False),
        ("Your visit has been scheduled for May 4th.", False),
    ],
)
def test_what_counts_as_carrying_it_out(reply, is_done):
    assert success(VISIT, WISH, RECAP, "Yes, that works.", reply) is is_done


@pytest.mark.parametrize(
    ("reply", "is_answered"),
    [
        ("It is at 4 York Road and costs £20.", True),
        ("You will find it behind the station. Entry is free.", True),
        ("It is at 4 Mill Road.", False),
        ("It costs £20.", False),
        ("Certainly, I am glad to help.", False),
        ("It is in York, at 4 Mill Road, and costs £20.", False),
    ],
)
def test_each_request_needs_an_answer_of_its_own(reply, is_answered):
    assert success(ASKING, "A gym in Leeds. What is the address, and how much is it?", reply) is is_answered


def test_a_no_about_something_else_does_not_undo_a_booking():
    lines = [
        "Book a flat in Leeds on Friday. Are pets allowed?",
        "It has been booked, but the flat does not allow pets.",
    ]
    assert success(PETS, *lines)
    assert success(PETS, lines[0], "It could not be booked, and the flat does not allow pets.") is False


@pytest.mark.parametrize(
    ("slot", "right", "wrong"),
    [
        ("status", "Found it! It is out for delivery.", "Our system is having a wobble. Please check back later."),
        ("status", "It left the depot this morning.", "You can see that on our website."),
        ("delivery date", "It should be with you in two days.", "Found it! It is out for delivery."),
        ("price", "That comes to £6.50.", "It usually takes 3 working days."),
        ("reference", "It is RD-92696.", "We will bring SB482913 on Saturday."),
    ],
)
def test_an_answer_is_of_the_kind_that_was_asked_for(slot, right, wrong):
    task = {"domain": "parcel", "constraints": {"tracking number": "SB482913"}, "requests": [slot]}
    assert [success(task, f"What is the {slot} of parcel SB482913?", reply) for reply in (right, wrong)] == [
        True,
        False,
    ]


@pytest.mark.parametrize(("right", "wrong"), [("2 small", "7 small"), ("SB482913", "SB111222"), ("5 kg", "20 kg")])
def test_a_wrong_value_of_the_same_shape_is_heard(right, wrong):
    task = {"domain": "collection", "booking": {"parcels": 2, "size": "small", "label": "SB482913", "weight": "5 kg"}}
    wish = "Book a collection of 2 parcels, small, 5 kg, with label SB482913."
    reply = "I have booked 2 small parcels of 5 kg under SB482913."
    assert (success(task, wish, reply), success(task, wish, reply.replace(right, wrong))) == (True, False)


@pytest.mark.parametrize(("day", "is_right"), [("friday", True), ("2027-01-01", True), ("sunday", False)])
def test_a_tool_call_outranks_the_words(day, is_right):
    reply = {"reply": "It has been booked for Friday.", "tool_calls": [{"name": "book", "arguments": {"day": day}}]}
    goal = {"tasks": [{"domain": "visit", "booking": {"day": "Friday"}}]}
    assert talk(saying("Book a visit on Friday. [END]"), replying(reply), goal).success is is_right


def test_a_greeting_is_no_time_of_day():
    task = {"domain": "visit", "booking": {"time slot": "morning"}}
    assert success(task, "Good morning. Book a visit.", "It has been booked.") is False
    assert success(task, "Hello. Book a visit in the morning.", "It has been booked.") is True


@pytest.mark.parametrize(("reply", "success"), [("Your reference is 84228289.", False), ("Call 84228289.", True)])
def test_a_reference_is_no_phone_number(reply, success):
    goal = {"tasks": [{"domain": "cabin", "requests": ["phone"]}]}
    user = saying("What is the phone number of the cabin?", "Bye. [END]")
    assert talk(user, lambda *_: reply, goal).success is success


PARCEL = {"domain": "parcel", "intent": "redeliver", "constraints": {"tracking number": "PX48213"}}
REDELIVERY, ASK = (
    PARCEL | {"booking": {"day": "Friday"}},
    "Redeliver the parcel with tracking number PX48213 on Friday.",
)
CODES = {"domains": {"parcel": {"slots": {"tracking number": {"kind": "code"}, "day": {}, "reference": {}}}}}


def outcome(dialogue):
    return dialogue.success or (dialogue.blame.party, dialogue.blame.turn)


@pytest.mark.parametrize("ontology", [None, CODES])
@pytest.mark.parametrize(("second", "wanted"), [("Anything else?", ("system", 1)), ("PX48213 is now booked.", True)])
def test_an_objection_does_not_undo_a_wrong_booking(ontology, second, wanted):
    user = saying(ASK, "No, the tracking number is PX48213.", "Bye. [END]")
    bot = replying("All set! Parcel PX11111 comes on Friday.", second, "Bye.")
    assert outcome(talk(user, bot, {"tasks": [REDELIVERY]}, ontology=ontology)) == wanted


@pytest.mark.parametrize(
    ("calls", "wanted"),
    [
        ([{"arguments": {"day": "Friday", "tracking_number": "PX48213"}}], True),
        ([{"arguments": {"day": "Friday", "tracking_number": "PX11111"}}], ("system", 1)),
        ([{"arguments": {"day": "Friday"}, "error": "down"}], ("system", 1)),
        ([{"arguments": {"day": "Friday"}, "error": "down"}, {"arguments": {"day": "Friday"}}], True),
        ([{"name": "send_mail", "arguments": {"to": "a"}, "error": "down"}], ("system", 1)),
        ([{"name": "send_mail", "arguments": {"to": "a"}, "error": "down"}, {"name": "dispatch"}], True),
    ],
)
def test_the_call_that_books_must_work_and_be_about_the_right_thing(calls, wanted):
    reply = {"reply": "It has been booked for Friday.", "tool_calls": [{"name": "book"} | call for call in calls]}
    assert outcome(talk(saying(f"{ASK} [END]"), replying(reply), {"tasks": [REDELIVERY]})) == wanted


def grounded(bot, task, **goal):
    return talk(saying(""), bot, {"tasks": [task], **goal}, strategy=TEMPLATES)


def test_a_stock_phrase_answers_nothing():
    dialogue = grounded(
        replying("Thanks for waiting, we value your custom."), PARCEL | {"requests": ["status", "weight"]}
    )
    assert [check.passed for check in dialogue.checks if check.kind == "request"] == [False, False]


@pytest.mark.parametrize(
    "refusal",
    [
        "We don't deliver on Fridays, I'm afraid. Is there another day that works?",
        "Thanks. Sorry, we do not work on Friday.",
        "We're closed on Friday. Which day instead?",
        "Ah, the depot's shut on Fridays. Which day suits you instead?",
        "Friday is already taken. Which day instead?",
    ],
)
def test_a_fact_about_the_service_can_be_a_refusal(refusal):
    def bot(message, session_id):
        booked = "We don't deliver on Fridays, but I have booked Monday."
        return booked if "Monday" in message else refusal if "Friday" in message else "Which day?"

    dialogue = grounded(bot, REDELIVERY | {"booking_fallback": {"day": "Monday"}})
    assert (dialogue.success, dialogue.end_reason) == (True, "user_done")


def test_opening_hours_refuse_nothing():
    task = {"domain": "gym", "constraints": {"city": "Leeds"}, "requests": ["hours"]}
    goal = {"tasks": [task], "expect": {"outcome": "refused"}}
    bot = replying("We are closed on Sunday, and else open from 9 to 5.")
    assert talk(saying("What are the hours of the gym in Leeds? [END]"), bot, goal).success is False


def test_a_question_that_is_turned_down_leaves_the_booking_standing():
    user = saying(ASK, "What is the price?", "Bye. [END]")
    replies = "It has been booked for Friday.", "Sorry, I can't help with that.", "Bye."
    dialogue = talk(user, replying(*replies), {"tasks": [REDELIVERY | {"requests": ["price"]}]})
    assert (outcome(dialogue), [c.kind for c in dialogue.checks if not c.passed]) == (("system", 3), ["request"])
    secret = PARCEL | {"requests": ["address"]}
    assert grounded(replying("Okay.", "I can't share that."), secret, expect={"outcome": "refused"}).success


@pytest.mark.parametrize(
    ("reply", "party"),
    [("Something went wrong and it has not been booked.", "system"), ("It is fully booked. Try again later.", "goal")],
)
def test_a_breakdown_is_not_the_goals_fault(reply, party):
    assert talk(saying(ASK, "Bye. [END]"), replying(reply), {"tasks": [REDELIVERY]}).blame.party == party


def test_a_closed_question_gets_a_yes():
    replies = "Which day?", "Terms accepted?", "It has been booked for Friday.", "Bye."
    dialogue = grounded(replying(*replies), REDELIVERY)
    assert (dialogue.success, dialogue.turns[4].text[:3]) == (True, "Yes")


def test_a_question_that_the_user_cannot_answer_is_not_held_against_the_bot():
    dialogue = grounded(replying("Which day?", "What is your safe word?"), REDELIVERY)
    assert (outcome(dialogue), "`facts`" in dialogue.blame.reason) == (("goal", 3), True)
    assert outcome(grounded(replying("Which day?", "Terms accepted?"), REDELIVERY))[0] == "system"


def test_a_fact_is_known_by_its_usual_other_names():
    dialogue = grounded(replying("What's your number plate?"), REDELIVERY, facts={"registration": "AB12 CDE"})
    assert "AB12 CDE" in dialogue.turns[2].text


def test_a_correction_that_is_ignored_is_named():
    dialogue = grounded(replying("Which day?", "So that is Monday. Shall I go ahead?"), REDELIVERY)
    assert (dialogue.blame.party, "the day friday" in dialogue.blame.reason.lower()) == ("system", True)


@pytest.mark.parametrize(
    ("reply", "is_refusal"),
    [
        ("Sorry, I can't do that.", True),
        ("Sorry, I can't reach our booking system. Try again later.", False),
        ("Sorry, our calendar keeps crashing.", False),
        ("Sorry, the depot's computer has frozen.", False),
    ],
)
def test_a_breakdown_is_no_refusal(reply, is_refusal):
    assert grounded(replying(reply), REDELIVERY, expect={"outcome": "refused"}).success is is_refusal


def test_another_things_price_is_no_answer():
    task = {"domain": "gym", "constraints": {"city": "Leeds"}, "requests": ["price"]}
    replies = "I don't have the Leeds price to hand. Parking is £2.", "In Leeds it is £2."
    assert [success(task, "How much is the gym in Leeds?", reply) for reply in replies] == [False, True]
