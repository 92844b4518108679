"""The verdict where there is no database and no ontology, only the goal."""

import pytest

from usergraph import Dialogue, Goal, Turn
from usergraph.evaluation.judging import judged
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
    return judged(Dialogue(id="g", goal=goal, turns=turns, end_reason="user_done"), ontology, {}).success


@pytest.mark.parametrize(
    ("reply", "is_done"),
    [
        ("Your visit has been scheduled, please ring the bell.", True),
        ("It was a success, anything else?", True),
        ("The agent will meet you at the door.", True),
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
    assert not success(PETS, lines[0], "It could not be booked, and the flat does not allow pets.")
