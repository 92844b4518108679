"""Model-written goals and dialogues in MultiWOZ's formats: the tasks follow the text, and the verdict free speech."""

import pytest
from town import judged_by_rules

from usergraph import Dialogue, Goal, Ontology, Turn
from usergraph.corpora.multiwoz import read_original_multiwoz, read_unified_multiwoz
from usergraph.multiwoz.goals import to_convlab

DINE, STAY = "You are looking for a <span class='emphasis'>place to dine</span>", "You are looking for a place to stay"
TABLE = {"people": "2", "day": "friday", "time": "19:00"}
BOOK = "Once you find the restaurant you want to book a table for 2 people at 19:00 on friday"


def goal_of(*message, **stored):
    return next(read_original_multiwoz({"X1.json": {"goal": {"message": list(message), **stored}, "log": []}})).goal


def test_a_first_choice_counts_only_if_the_text_has_it():
    stored = {"info": {"food": "thai", "area": "west"}, "fail_info": {"food": "welsh", "area": "east"}}
    (plain,) = goal_of(DINE, "It should serve thai food and should be in the west", restaurant=stored).tasks
    assert (plain.constraints, plain.fallback) == (stored["info"], {})
    wish, other = (
        "It should serve welsh food in the west",
        "If there is no such restaurant, how about one that serves thai food",
    )
    (twofold,) = goal_of(DINE, wish, other, restaurant=stored).tasks
    assert (twofold.constraints, twofold.fallback) == ({"food": "welsh", "area": "west"}, {"food": "thai"})
    (unworded,) = goal_of("Have dinner", restaurant=stored).tasks
    assert (unworded.constraints, unworded.fallback) == (stored["fail_info"], stored["info"])


def test_the_unified_format_follows_its_text_too():
    text = "You are looking for places to go in town. The attraction should be in the north"
    stored = {"description": text, "inform": {"attraction": {"area": "south|north"}}, "request": {}}
    (task,) = next(read_unified_multiwoz([{"dialogue_id": "x", "goal": stored, "turns": []}], "test")).goal.tasks
    assert (task.constraints, task.fallback) == ({"area": "north"}, {})


@pytest.mark.parametrize(
    ("stored", "more", "fallback"),
    [
        ({"book": TABLE}, ["If the booking fails how about sunday"], {"day": "sunday"}),
        (
            {"book": TABLE | {"time": "18:00"}, "fail_book": {"time": "19:00"}},
            ["If the booking fails how about 18:00"],
            {"time": "18:00"},
        ),
        ({"book": TABLE, "fail_book": {"time": "20:00"}}, [], {}),
    ],
)
def test_a_booking_falls_back_as_the_text_says(stored, more, fallback):
    (task,) = goal_of(DINE, BOOK, *more, restaurant={"info": {"food": "thai"}, **stored}).tasks
    assert (task.booking, task.booking_fallback) == (TABLE, fallback)


def test_what_a_hotel_does_not_need_is_no_wish():
    stored = {"info": {"parking": "yes", "area": "east"}, "fail_info": {"parking": "no", "area": "east"}}
    wish = "The hotel doesn't need to have free parking and should be in the east"
    goal = goal_of(STAY, wish, "If there is no such hotel, how about one that has free parking", hotel=stored)
    assert goal.tasks[0].constraints == {"parking": "dontcare", "area": "east"}
    assert to_convlab(goal) == {"hotel": {"info": {"area": "east"}}}


@pytest.mark.parametrize(
    ("ride", "start", "end"),
    [
        ("You want to leave the hotel by 09:30", "hotel", "restaurant"),
        ("You want to leave the restaurant by 09:30", "restaurant", "hotel"),
        ("You want to make sure it arrives the restaurant by the booked time", "hotel", "restaurant"),
    ],
)
def test_the_order_and_the_taxis_direction_are_the_texts(ride, start, end):
    stored = {"taxi": {"info": {"leaveAt": "09:15"}}, "hotel": {"reqt": ["phone"]}, "restaurant": {"reqt": ["phone"]}}
    goal = goal_of("You want to try local restaurants", STAY, DINE, "You also want to book a taxi", ride, **stored)
    assert [task.domain for task in goal.tasks] == ["hotel", "restaurant", "taxi"]
    taxi = goal.tasks[-1].constraints
    assert (taxi["departure"].task, taxi["destination"].task) == (start, end)
    assert taxi["leave at"] == ("09:30" if "09:30" in ride else "09:15")


TOWN = Ontology.model_validate(
    {
        "domains": {
            "sight": {
                "slots": {
                    "name": ["Elm Hall"],
                    "type": ["museum"],
                    "fee": {"values": ["free", "5 pounds"], "informable": False},
                    "phone": {"kind": "phone", "informable": False},
                }
            },
            "restaurant": {"slots": {"name": ["Olive Tree"], "time": {"kind": "time"}}},
            "taxi": {
                "slots": {
                    "departure": {"values": ["Elm Hall", "Olive Tree"], "cues": ["from", "leave"]},
                    "destination": {"values": ["Elm Hall", "Olive Tree"], "cues": ["to"]},
                    "arrive by": {"kind": "time", "match": "at_most", "cues": ["by", "arrive"]},
                    "phone": {"kind": "phone", "informable": False},
                }
            },
        }
    }
)
SIGHT = {"domain": "sight", "constraints": {"name": "Elm Hall"}}
MEAL = {"domain": "restaurant", "constraints": {"name": "Olive Tree"}, "booking": {"time": "19:00"}}
ENDS = {"departure": {"from": "sight.name"}, "destination": {"from": "restaurant.name"}}


def success(tasks, *lines, **row):
    turns = [Turn(speaker="system" if place % 2 else "user", text=line) for place, line in enumerate(lines)]
    dialogue = Dialogue(id="g", goal=Goal(tasks=tasks), turns=turns, end_reason="user_done")
    return judged_by_rules(dialogue, TOWN, {"sight": [{"name": "Elm Hall", "type": "museum", **row}]}).success


@pytest.mark.parametrize(
    ("wish", "is_met"),
    [
        ("from the museum to my restaurant by 19:00", True),
        ("from the hall to the restaurant, in time for my reservation", True),
        ("from the restaurant to the museum by 19:00", False),
        ("to the sight, leaving the restaurant, to arrive by 19:00", False),
        ("between the two, leaving the museum, to arrive by 19:00", True),
        ("between the two, leaving the restaurant, to arrive by 19:00", False),
        ("from the station to the restaurant by 19:00", False),
        ("from the museum to the restaurant", False),
        ("from the museum to the restaurant by 18:00, before my reservation", False),
    ],
)
def test_a_ride_may_be_given_by_pointing_back(wish, is_met):
    ride = {"domain": "taxi", "constraints": ENDS | {"arrive by": "19:00"}, "requests": ["phone"]}
    lines = ["Tell me about Elm Hall.", "Elm Hall is a museum."]
    lines += ["Book the restaurant Olive Tree at 19:00.", "I have booked Olive Tree at 19:00."]
    lines += [f"I need a taxi {wish}.", "Your taxi is booked. Its phone is 07700900123."]
    assert success([SIGHT, MEAL, ride], *lines) is is_met


@pytest.mark.parametrize(
    ("reply", "row", "is_met"),
    [
        ("There is no fee.", {"fee": "free"}, True),
        ("It doesn't charge a fee.", {"fee": "free"}, True),
        ("There is no fee.", {"fee": "5 pounds"}, False),
        ("There is no fee listed.", {"fee": "free"}, False),
        ("The fee is not listed, but you can ring 01555123456.", {}, True),
        ("The fee is not listed, but you can ring 01555123456.", {"fee": "free"}, False),
    ],
)
def test_a_fee_that_does_not_exist_is_told_from_one_that_is_not_known(reply, row, is_met):
    assert success([SIGHT | {"requests": ["fee"]}], "What is the fee at Elm Hall?", reply, **row) is is_met


def test_to_name_a_place_is_not_to_book_it():
    assert success([MEAL], "Book the restaurant Olive Tree at 19:00.", "It's called Olive Tree.") is False


def test_a_time_stays_with_the_task_in_hand():
    ride = {"domain": "taxi", "constraints": {"arrive by": "21:00"}, "requests": ["phone"]}
    lines = [
        "Book the restaurant Olive Tree at 19:00.",
        "I have booked Olive Tree at 19:00.",
        "I need a taxi.",
        "Sure.",
    ]
    assert success([MEAL, ride], *lines, "Any time by 21:00.", "The taxi's phone is 07700900123.")
