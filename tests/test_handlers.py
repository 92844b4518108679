"""Each of the planner's handlers alone, on a reading that is written out."""

import random

import pytest

from usergraph import Goal
from usergraph.language.derivation import derive_ontology
from usergraph.nodes.grounded.exchange import Exchange
from usergraph.nodes.grounded.handlers import answers, follow_ups, next_steps, repairs, side_questions
from usergraph.nodes.grounded.manner import Manner
from usergraph.nodes.grounded.progress import GoalProgress, TaskProgress
from usergraph.reading import Outcome, Question, Reading, Value
from usergraph.schema.act import Act
from usergraph.schema.move import Move

WANTED = {"day": "Tuesday", "time": "14:00"}
TASK = {"domain": "permit", "intent": "renew", "booking": WANTED, "requests": ["price"]}
FACTS = {"surname": "Okoye", "email": "ada@example.org"}


def after(*items, last="open", last_acts=(), behaviours=(), seed=0, task=TASK, **state):
    """The exchange in which all of the task has been said, and the reply has these items."""
    goal = Goal(tasks=[task], facts=FACTS)
    kinds = {"outcomes": Outcome, "values": Value, "questions": Question}
    reading = Reading(**{name: [each for each in items if isinstance(each, kind)] for name, kind in kinds.items()})
    progress = GoalProgress(
        tasks=[TaskProgress(**{"opened": True, "said": WANTED} | state)],
        last=Move(name=last, domain="permit", acts=list(last_acts)),
        behaviours=list(behaviours),
    )
    return Exchange(goal, progress, reading, derive_ontology([goal]), Manner(), random.Random(seed))


def asks(**fields):
    return Question(quote="?", domain="permit", **fields)


def outcome(status, **fields):
    return Outcome(quote=".", domain="permit", status=status, **fields)


def recap(slot, value):
    return Value(quote=value, domain="permit", slot=slot, value=value, role="recap")


def given(move):
    return {act.slot: act.value for act in move.acts if act.intent == "inform" and act.value}


def intents(move):
    return [act.intent for act in move.acts]


def test_every_question_of_a_reply_is_answered():
    move = answers.answer(after(asks(slots=["surname"]), asks(slots=["day"]), asks(subject="postcode")))
    assert given(move) == {"surname": "Okoye", "day": "Tuesday"}
    assert Act("unknown", "permit", "", "postcode") in move.acts


def test_a_reply_that_asks_nothing_is_not_answered():
    assert answers.answer(after(outcome("done"))) is None


@pytest.mark.parametrize(
    ("purpose", "intent"), [("offer", "deny"), ("preference", "shrug"), ("reason", "no_reason"), ("screening", "no")]
)
def test_a_question_outside_the_goal_is_answered_by_its_purpose(purpose, intent):
    assert intents(answers.answer(after(asks(purpose=purpose, subject="colour")))) == [intent]


def test_a_menu_gets_the_number_that_fits():
    menu = asks(kind="choice", options=["Monday 9:00", "Tuesday 9:00", "Tuesday 14:00"], numbers=[1, 2, 3])
    assert answers.answer(after(menu)).number == 3


def test_a_menu_in_which_nothing_fits_gets_no_number():
    move = answers.answer(after(asks(kind="choice", options=["Monday 9:00", "Friday 11:00"], numbers=[1, 2])))
    assert (move.number, intents(move)[0], given(move)) == (None, "none_fits", WANTED)


@pytest.mark.parametrize("seed", range(4))
def test_a_free_choice_stays_made_however_it_is_put_again(seed):
    first = after(asks(kind="choice", options=["card", "voucher"]), seed=seed)
    picked = answers.answer(first).acts[0].value
    second = after(asks(kind="choice", options=["cash", "a voucher", "my card"]), seed=seed + 1)
    second.progress.choices = first.progress.choices
    assert answers.answer(second).acts[0].value.endswith(picked)


def test_only_what_is_wrong_is_corrected():
    move = repairs.correct(after(recap("email", "kim@example.com"), recap("day", "Tuesday"), outcome("awaiting_yes")))
    assert (move.name, given(move)) == ("correct", {"email": "ada@example.org"})
    assert repairs.correct(after(recap("email", "ADA@example.org"), recap("time", "2 pm"))) is None


def test_a_yes_waits_until_all_is_said():
    assert intents(follow_ups.agree(after(outcome("awaiting_yes")))) == ["affirm"]
    assert follow_ups.agree(after(outcome("awaiting_yes"), said={"day": "Tuesday"})) is None


@pytest.mark.parametrize("status", ["unclear", "put_off"])
def test_it_asks_once_whether_it_is_done(status):
    exchange = after(outcome(status))
    assert follow_ups.ask_if_done(exchange).name == "check"
    assert follow_ups.ask_if_done(exchange) is None


def test_another_deed_is_objected_to_once():
    exchange = after(outcome("other_done"))
    assert follow_ups.object_to_wrong_action(exchange).lead == "object"
    assert follow_ups.object_to_wrong_action(exchange) is None


def test_a_dodged_question_is_asked_again_and_an_answered_one_is_not():
    asked = {"last": "request", "last_acts": [Act("request", "permit", "price")], "booked": True}
    assert follow_ups.ask_again(after(**asked)).acts == asked["last_acts"]
    assert follow_ups.ask_again(after(**asked, told={"price": "$9"})) is None


def test_what_was_not_understood_is_said_again_until_patience_is_spent():
    assert follow_ups.say_again(after(outcome("not_understood"))).lead == "again"
    assert follow_ups.say_again(after(outcome("not_understood"), setbacks=4)).name == "give_up"


def test_the_second_choice_is_tried_once():
    exchange = after(outcome("unavailable"), task=TASK | {"booking_fallback": {"day": "Friday"}})
    assert given(repairs.fall_back(exchange)) == {"day": "Friday", "time": "14:00"}
    assert repairs.fall_back(exchange) is None


def test_a_refusal_with_a_reason_is_accepted_or_pressed_against_once():
    meek, pushy = after(outcome("refused")), after(outcome("refused"), behaviours=["presses"])
    assert (repairs.respond_to_refusal(meek), meek.agenda.state.dropped) == (None, True)
    assert repairs.respond_to_refusal(pushy).name == "press"
    assert (repairs.respond_to_refusal(pushy), pushy.agenda.state.dropped) == (None, True)


def test_a_handover_ends_the_dialogue():
    assert repairs.leave_when_handed_over(after(outcome("handed_over"))).name == "goodbye"
    assert repairs.leave_when_handed_over(after(outcome("put_off"))) is None


def test_a_bot_that_strays_is_brought_back():
    astray = after(Question(quote="?", domain="taxi", slots=["destination"]))
    assert Act("inform", "permit", "intent", "renew") in repairs.return_to_task(astray).acts
    assert repairs.return_to_task(after(asks(slots=["day"]))) is None


def test_a_decoy_is_taken_back():
    exchange = after(said={"day": "Monday"})
    exchange.progress.decoy = "day"
    assert given(repairs.retract_decoy(exchange)) == {"day": "Tuesday"}
    assert repairs.retract_decoy(exchange) is None


def test_after_a_side_question_the_reply_before_it_is_taken_up():
    exchange = after(asks(slots=["surname"]), behaviours=["side_question"])
    assert side_questions.ask_side_question(exchange).name == "side_question"
    assert side_questions.ask_side_question(exchange) is None
    exchange.reading = Reading()
    assert side_questions.resume_after_side_question(exchange).questions[0].slots == ["surname"]


@pytest.mark.parametrize(
    ("state", "name"),
    [
        ({"opened": False}, "open"),
        ({}, "book"),
        ({"booked": True}, "request"),
        ({"booked": True, "told": {"price": "$9"}}, "goodbye"),
    ],
)
def test_the_goal_goes_one_step_on(state, name):
    assert next_steps.next_step_move(after(**state)).name == name
