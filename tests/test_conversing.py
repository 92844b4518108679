"""Whole exchanges of `grounded` with replies that the local reader has to read."""

import pytest
from helpers import TEMPLATES, talk, texts
from town import scored_lines

VACATE = {"domain": "storage unit", "intent": "vacate", "booking": {"move-out date": "30 April"}}
STORE = {"domain": "unit", "intent": "rent", "constraints": {"branch": "Eastgate"}, "booking": {"contents": "books"}}
MENU = "1. Reserve a unit\n2. Give notice to move out\n3. Book the van"


def answers(task, *replies, reader="local", **goal):
    """The customer's messages after each of the replies."""
    left = list(replies)
    flags = {"strategy": TEMPLATES, "reader": reader, "max_turns": len(replies) + 1}
    dialogue = talk(
        None, lambda message, session_id: left.pop(0) if left else "Bye.", {"tasks": [task]} | goal, **flags
    )
    return texts(dialogue, "user")[1:]


def test_a_menu_that_lacks_the_verb_gets_the_wish_again_and_then_the_nearest_item():
    again, picked = answers(VACATE, *[f"Please choose one:\n\n{MENU}"] * 2)
    assert ("vacate" in again, "move out" in picked.lower()) == (True, True)


def test_a_menu_is_one_whatever_its_lead_in_says_first():
    task = {"domain": "van", "intent": "book", "booking": {"day": "Monday"}}
    assert "book the van" in answers(task, f"So that I open the right form, please pick one:\n\n{MENU}")[0].lower()


def test_being_through_to_the_bot_is_no_hand_over():
    reply = "Hello! You're through to the **Yard** assistant. Before I go on, please confirm your full name."
    assert "Okoye" in answers(VACATE, reply, facts={"name": "Ada Okoye"})[0]


def test_a_question_that_names_no_slot_gets_what_has_not_been_said():
    assert "books" in answers(STORE, "Lovely. Please let me know what you'll be storing.")[0]


def test_an_invitation_to_ask_gets_the_question():
    task = {"domain": "locker", "intent": "ask about", "requests": ["price"]}
    dialogue = talk(
        None,
        lambda message, session_id: "What would you like to know?",
        {"tasks": [task]},
        strategy=TEMPLATES,
        reader="local",
        max_turns=2,
    )
    opening, question = texts(dialogue, "user")
    assert ("locker" in opening, "the ask about" in opening, "price" in question or "much" in question) == (
        True,
        False,
        True,
    )


@pytest.mark.parametrize("reader", ["local", "rules"])
def test_values_after_please_confirm_want_a_yes(reader):
    task = {"domain": "table", "intent": "book", "booking": {"area": "terrace", "people": "2"}}
    reply = "Please confirm: a table, area terrace, for 2 people. Shall I go ahead?"
    (answer,) = answers(task, reply, reader=reader)
    assert (answer.startswith(("Yes", "Sure", "Okay")), "terrace" in answer) == (True, False)


@pytest.mark.parametrize(
    ("added", "success"), [("Martin Kowalski", True), ("Alex Kowalski", False), ("Ruth Vane", False)]
)
def test_a_name_beside_its_label_is_that_slots(added, success):
    task = {"domain": "keyholder", "intent": "add", "booking": {"keyholder name": "Martin Kowalski"}}
    reply = f"I've added the keyholder.\n\n- **Keyholder name:** {added}\n- **Name:** Ruth Vane"
    lines = ["I'm Ruth Vane. Please add Martin Kowalski as a keyholder.", reply, "Thanks, bye.", "Bye!"]
    assert scored_lines(lines, {"tasks": [task], "facts": {"name": "Ruth Vane"}}, "local").success is success


def test_an_answer_is_of_the_task_in_hand_though_the_question_suits_an_earlier_one():
    unit = {"domain": "unit", "intent": "reserve", "booking": {"move-in date": "18 October"}}
    van = {"domain": "van", "intent": "book", "booking": {"date": "19 October"}}
    lines = ["Please reserve a unit. The move-in date is 18 October.", "Your unit is reserved from 18 October."]
    lines += ["I'd like to book a van.", "Could you tell me the date?", "I'd like it on 19 October."]
    lines += ["The van is booked for 19 October.", "Thanks, bye.", "Bye!"]
    dialogue = scored_lines(lines, {"tasks": [unit, van]}, "local")
    assert ([value.domain for value in dialogue.turns[4].reading.values], dialogue.success) == (["van"], True)


BOUQUET = {
    "domain": "bouquet",
    "intent": "send",
    "constraints": {"flowers": "lilies"},
    "booking": {"recipient": "Clara Voss"},
}


def test_the_title_of_a_recap_is_no_demand():
    recap = "**Send a bouquet**\n\n- **Flowers:** lilies\n- **Recipient:** Clara Voss\n\nShall I go ahead?"
    who, yes = answers(BOUQUET, "Who are the flowers for?", recap)
    assert ("Clara Voss" in who, "lilies" in who, "bouquet" in yes) == (True, False, False)


def test_a_demand_is_one_though_its_lead_in_speaks_of_going_on():
    assert (
        "Okoye" in answers(VACATE, "Before I continue, please confirm your **name**.", facts={"name": "Ada Okoye"})[0]
    )
