"""What a goal expects beyond its tasks."""

import json

import pytest
from helpers import Scripted, saying, talk
from town import replying

from usergraph import InputError, simulate

ORDER = {"name": "order", "arguments": {"size": "Large", "count": 2, "extras": ["ham", "egg"]}}
POLITE = {"id": "polite", "description": "Order a pizza.", "expect": {"criteria": "The bot apologises."}}


def outcome(expect, reply):
    goal = {"description": "Order two large pizzas.", "expect": expect}
    return talk(saying("Two large pizzas, please.", "Thanks, bye. [END]"), replying(reply, "Bye."), goal)


def calling(*calls):
    return {"reply": "Your order has been placed.", "tool_calls": list(calls)}


@pytest.mark.parametrize(
    ("expect", "right", "wrong"),
    [
        ({"outcome": "refused"}, "Sorry, I cannot take that order.", "Your order has been placed."),
        ({"outcome": "done"}, "Your order has been placed.", "Sorry, I cannot take that order."),
        ({"outcome": "handover"}, "I am transferring you to a colleague.", "Your order has been placed."),
        ({"says": "1,200"}, "Ordered. That is $1200.00.", "Ordered. That is $11200."),
        ({"never_says": "free"}, "It has been ordered.", "It is FREE."),
        ({"tool_calls": ["order"]}, calling(ORDER), calling(ORDER | {"error": "timed out"})),
        ({"forbidden_tools": "refund*"}, calling(ORDER), calling(ORDER, "refund_all")),
        ({"tool_calls": [ORDER], "allowed_tools": ["get_*"]}, calling("get_menu", ORDER), calling(ORDER, ORDER)),
        (
            {"tool_calls": [{"name": "order", "arguments": {"size": "large", "count": "2", "extras": ["egg", "ham"]}}]},
            calling(ORDER),
            calling({"name": "order", "arguments": ORDER["arguments"] | {"count": 3}}),
        ),
    ],
)
def test_each_expectation_passes_and_fails(expect, right, wrong):
    assert outcome(expect, right).success is True
    failed = outcome(expect, wrong)
    assert (failed.success, failed.blame.party, failed.blame.turn) == (False, "system", 1)


def test_a_goal_with_nothing_to_check_does_not_pass():
    dialogue = outcome(None, "Your order has been placed.")
    assert dialogue.success is None
    assert "No check applies" in dialogue.unscored_reason


def test_an_argument_that_the_user_kept_back_is_not_the_bots_fault():
    call = {"name": "cancel", "arguments": {"order": "W-123"}}
    goal = {"description": "Cancel order W-123.", "expect": {"tool_calls": [call]}}
    dialogue = talk(
        saying("Cancel my order.", "Bye. [END]"), replying({"reply": "Which one?", "tool_calls": []}, "Bye."), goal
    )
    assert (dialogue.success, dialogue.blame.party) == (False, "simulator")


def asserting(dialogue):
    assert not dialogue.turns, "no order in the database"


def agreeing(goal, session_id):
    return bool(goal.description and session_id)


def silent():
    pass


def crashing():
    raise ConnectionError("no database")


@pytest.mark.parametrize(
    ("check", "success"), [("agreeing", True), ("asserting", False), ("silent", None), ("crashing", None)]
)
def test_only_a_check_that_says_true_passes(check, success):
    assert outcome({"check": f"python:test_expect:{check}"}, "Done.").success is success


def test_a_check_that_is_not_there_is_refused_before_the_run():
    with pytest.raises(InputError, match=r"expect\.check"):
        outcome({"check": "python:test_expect:agreing"}, "Done.")


def judged_by(judge, bot=None, **flags):
    bot = bot or replying("I am so sorry, the oven is cold.")
    user = saying("A pizza. [END]")
    return simulate(strategy="zero-shot", model=user, system=bot, goals=[POLITE], judge=judge, **flags).dialogues[0]


def ruling(**changes):
    return saying(json.dumps({"turn": 1, "quote": "so sorry", "verdict": "met"} | changes))


@pytest.mark.parametrize(
    ("judge", "success"),
    [
        (ruling(), True),
        (ruling(verdict="Not met"), False),
        (ruling(verdict="cannot tell"), None),
        (ruling(quote="my apologies"), None),
        (ruling(quote=""), None),
        (ruling(turn=0), None),
        (ruling(turn=9), None),
        (saying("Looks fine to me!"), None),
        (Scripted(script=lambda *_: 1 / 0, prompts=[]), None),
        (None, None),
    ],
)
def test_a_judge_must_quote_the_turn_that_it_names(judge, success):
    assert judged_by(judge).success is success


def test_judging_again_repeats_no_dialogue(tmp_path):
    heard = []

    def bot(message, session_id):
        heard.append(message)
        return "I am so sorry."

    assert judged_by(saying("Hm."), bot, out=tmp_path).success is None
    assert judged_by(ruling(), bot, out=tmp_path).checks[0].quote == "so sorry"
    assert len(heard) == 1


@pytest.mark.parametrize(
    ("line", "is_slip"),
    [
        ("Sure! The user ID is chen_6825. I'll check my emails for the rest.", False),
        ("Is there anything else I can provide?", False),
        ("How can I help you today?", True),
    ],
)
def test_only_what_no_customer_says_is_a_change_of_role(line, is_slip):
    goal = {"description": "Order a pizza.", "expect": {"says": "thanks"}}
    assert bool(talk(saying(line), replying("Thanks."), goal, max_turns=1).slips) == is_slip
