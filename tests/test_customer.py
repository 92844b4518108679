"""What `grounded` says to a bot that writes as a large model does, and the ways in which it leaves the script."""

import re

import pytest
from helpers import TEMPLATES, saying, talk, texts
from town import replying

from usergraph import simulate

FACTS = {"customer number": "C-48213", "surname": "Okoye", "email": "ada@example.org"}
RENEW = {"domain": "permit", "intent": "renew", "booking": {"day": "Tuesday", "time": "14:00"}}
PERMIT = {"id": "permit", "facts": FACTS, "tasks": [RENEW]}
PRICED = PERMIT | {"tasks": [RENEW | {"requests": ["price"]}]}
RECAP = "Here is your renewal:\n\n- **Day:** {}\n- **Time:** 14:00\n\n{}"
DONE = "Your permit has been renewed for Tuesday at 14:00."
REFUSAL = "I'm sorry, I can't renew your permit, because it expired over a year ago."


def play(*replies, goal=PERMIT, reader="local", max_turns=None, **options):
    turns = max_turns or len(replies) + 1
    return talk(None, replying(*replies), goal, strategy=TEMPLATES | options, reader=reader, max_turns=turns)


def moves(dialogue):
    return [turn.details["move"] for turn in dialogue.turns[::2]]


@pytest.mark.parametrize("reader", ["local", "rules"])
@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("May I have the following?\n\n1. Your **surname**\n2. Your **customer number**", "(?=.*Okoye).*C-48213"),
        ("May I have the following? 1. Your **surname** 2. Your **customer number**", "(?=.*Okoye).*C-48213"),
        ("Can you confirm your **customer number**?", "(?!Yes).*C-48213"),
        ("I have kim@example.com on file. Is that right?", "(?!Yes).*ada@example.org"),
        ("1. Monday 9:00\n2. Tuesday 14:00\n\nReply with a number.", "2$"),
        ("1. Monday 9:00  2. Tuesday 14:00. Reply with a number.", "2$"),
        ("1. Monday 9:00\n2. Friday 11:00\n\nReply with a number.", "(?i).*none of those.*Tuesday"),
        (RECAP.format("Tuesday", "Do you want me to go ahead?"), "Yes|Sure|Okay"),
        (RECAP.format("Tuesday", "Does everything look right?"), "Yes|Sure|Okay"),
        (RECAP.format("Thursday", "Does everything look right?"), "(?!Yes).*Tuesday"),
        ("What is your postcode?", ".*don't (know|have) (the|my) postcode"),
        ("Would you like to add whitening?", "No"),
    ],
)
def test_the_reply_gets_the_answer_that_a_person_would_give(reply, said, reader):
    assert re.match(said, texts(play(reply, reader=reader))[2])


def test_a_choice_that_the_goal_leaves_open_is_made_once():
    dialogue = play("By card or by voucher?", "And your surname?", "Sorry, was that by voucher or by card?", DONE)
    first, again = (re.findall("card|voucher", texts(dialogue)[at].lower()) for at in (2, 6))
    assert (len(first), again, dialogue.success) == (1, first, True)


def test_a_bot_that_insists_on_what_the_goal_lacks_is_not_blamed():
    dialogue = play("What is your postcode?", "I need it to go on. What is your postcode?", max_turns=12)
    assert (dialogue.blame.party, "postcode" in dialogue.blame.reason) == ("goal", True)


def test_a_dodge_with_a_fee_in_its_small_print_gets_the_question_again():
    dodge = "Great question! We work hard to keep permits good value.\n\n*A $5 fee applies to lost permits.*"
    dialogue = play(DONE, dodge, "The renewal costs $40.", goal=PRICED)
    assert (moves(dialogue), dialogue.success) == (["open", "request", "request", "goodbye"], True)


def test_after_an_upsell_the_goal_goes_on():
    dialogue = play(f"{DONE} Would you like to add a visitor pass?", goal=PRICED)
    assert re.match("No.*price", texts(dialogue)[2])


def test_it_asks_whether_it_is_done():
    dialogue = play("Thanks, I've noted that and passed it on to the team.", "No, it has not been renewed yet.")
    assert (moves(dialogue)[:2], dialogue.success) == (["open", "check"], False)


@pytest.mark.parametrize(
    ("behaviour", "replies"),
    [
        ("side_question", ["What is your surname?", "Good question! I can't say.", DONE]),
        ("vague", ["What can I help you with?", "Which day and time?", DONE]),
        ("angry", ["Sorry, I didn't understand that."] * 3 + [DONE]),
        ("presses", [REFUSAL, DONE]),
    ],
)
def test_a_behaviour_changes_the_text_is_recorded_and_keeps_the_goal(behaviour, replies):
    flags = {"goals": [PERMIT], "reader": "local"}
    plain, run = (
        simulate(strategy=TEMPLATES | options, system=replying(*replies), **flags)
        for options in ({}, {behaviour: True})
    )
    shown = [turn.text for turn in run.dialogues[0].turns[::2] if behaviour in turn.details.get("behaviours", [])]
    assert shown
    assert not {*shown} & {*texts(plain.dialogues[0])}
    assert (run.summary["by_behaviour"][behaviour]["rate"], run.dialogues[0].slips) == (1, [])
    assert "by_behaviour" not in plain.summary


def test_anger_grows_with_each_setback():
    dialogue = play("Sorry, I didn't understand that.", reader="rules", max_turns=5, angry=True)
    assert [turn.details.get("anger") for turn in dialogue.turns[::2]] == [None, 1, 2, 3, 3]


def test_a_share_of_the_dialogues_can_have_a_behaviour():
    strategy = TEMPLATES | {"vague": 0.5}
    summary = simulate(strategy=strategy, system=replying(DONE), goals=[PERMIT], trials=20, max_turns=1).summary
    assert summary["by_behaviour"].keys() == {"vague", "none"}


def test_the_answer_to_a_side_question_is_not_the_one_that_the_goal_wants():
    replies = [DONE, "Yes, and it costs $2.", "We always aim to offer good value."]
    dialogue = play(*replies, goal=PRICED, max_turns=12, side_question=True)
    assert moves(dialogue)[1:3] == ["side_question", "request"]
    assert (dialogue.success, dialogue.blame.party) == (False, "system")


@pytest.mark.parametrize(
    ("domain", "intent", "values", "said"),
    [
        ("money", "transfer", {"amount": "$250"}, r"transfer \$250"),
        ("card", "freeze", {"card": "debit"}, "freeze my debit card"),
        ("court", "book", {"sport": "squash"}, "(?i)book a court.*the sport is squash"),
        ("parcel", "send", {"country": "no"}, "For country, the answer is no"),
    ],
)
def test_templates_are_grammatical_whatever_a_slot_is_called(domain, intent, values, said):
    goal = {"tasks": [{"domain": domain, "intent": intent, "constraints": values}]}
    assert re.search(said, texts(play("Hm.", goal=goal, reader="rules", max_turns=1))[0])


@pytest.mark.parametrize(
    ("message", "reasons"),
    [
        ("I have booked your bike. Is there anything else I can help you with?", ["The user spoke as the bot."]),
        ("You want to rent a bike for Monday. Ask about the price.", ["The user recited its brief."]),
        ("I need to rent a bike for Monday. What can I do today?", []),
    ],
)
def test_a_prompted_users_slips_are_found(message, reasons):
    task = {"domain": "bike", "intent": "rent", "booking": {"date": "Monday"}}
    goal = {"description": "You want to rent a bike for Monday. Ask about the price.", "tasks": [task]}
    dialogue = talk(saying(message), replying("Hm."), goal, max_turns=1)
    assert [slip.reason for slip in dialogue.slips] == reasons


@pytest.mark.parametrize(
    ("written", "sent"),
    [("Hi there!\nI need to rent a bike.", "Hi there! I need to rent a bike."), ("Bye! **[END]**", "Bye!")],
)
def test_a_prompted_users_whole_message_is_sent(written, sent):
    assert " ".join(texts(talk(saying(written), max_turns=1))[0].split()) == sent


def test_putting_a_fact_right_is_not_the_task():
    replies = ["I have kim@example.com on file. Is that right?", "I've updated your email to ada@example.org. Surname?"]
    dialogue = play(*replies, "Hm.", max_turns=4)
    assert ("Okoye" in texts(dialogue)[4], dialogue.success) == (True, False)


def test_someone_elses_number_is_not_the_customers():
    answer = texts(play("What is the driver's licence number?"))[2]
    assert re.search("don't (know|have) (the|my) driver's licence number", answer)
    assert "C-48213" not in answer
