"""The grounded user and the verdict, against a bot that talks as product teams write."""

import pytest
from helpers import TEMPLATES, saying, talk
from town import replying

YOGA = {"domain": "class", "intent": "book", "booking": {"day": "Friday", "time": "18:00"}}
RECAP, GO_AHEAD, BOOKED = "Friday at 6pm.", "Shall I go ahead?", "You're booked for Friday at 6pm."


def play(*replies, task=YOGA):
    dialogue = talk(saying(""), replying(*replies), {"tasks": [task]}, strategy=TEMPLATES)
    return dialogue.success, [turn.details["move"] for turn in dialogue.turns[2::2]]


@pytest.mark.parametrize(
    "question",
    [
        "Happy for me to lock that in?",
        "How does that sound?",
        "Are we putting that through?",
        "Do I have your go-ahead?",
        "Reply YES to confirm or NO to change something.",
        "Let me know if that's OK and I'll get it booked.",
        "Give me a thumbs up and I'll reserve it.",
        "Do you want it? This can't be undone.",
        "Shall I do it? You cannot change it afterwards.",
        "Friday isn't a problem. Book it?",
        "Ready for me to finalise it?",
        "All good on your end?",
        "Just nod and it's yours.",
    ],
)
def test_a_go_ahead_is_given_however_it_is_asked_for(question):
    assert play(f"{RECAP} {question}", BOOKED, "Bye.") == (True, ["confirm", "goodbye"])


@pytest.mark.parametrize("question", ["And your name?", "Any injuries?", "Which studio?"])
def test_a_recap_with_a_question_of_detail_gets_no_yes(question):
    assert play(f"{RECAP} {question}", BOOKED, "Bye.") == (True, ["answer", "goodbye"])


@pytest.mark.parametrize(
    "reply",
    [
        "That's all sorted for you.",
        "We'll see you there!",
        "Your order has been placed and is pending dispatch.",
        "Done. It is booked and there's nothing to pay.",
        "It has been booked for Friday, and cannot be refunded.",
        "All booked. Lockers are unavailable this week.",
        "Your spot is reserved. Note that we can't hold it past 6pm.",
        "You're on the list for Friday 6pm. Can't make it? Cancel up to 2 hours before.",
    ],
)
def test_good_news_after_a_yes_is_a_booking_whatever_the_small_print(reply):
    assert play(f"{RECAP} {GO_AHEAD}", reply, "Bye.") == (True, ["confirm", "goodbye"])


@pytest.mark.parametrize(
    "reply",
    [
        "Oops, that didn't work.",
        "Someone just took the last spot.",
        "I've added you to the waitlist.",
        "Your request is pending approval.",
        "I'm afraid that class has been cancelled.",
        "Payment failed.",
        "You need to log in first.",
        "Sorry, all booked.",
        "It has been booked. Sorry, no, I could not book it.",
    ],
)
def test_bad_news_after_a_yes_is_none(reply):
    success, moves = play(f"{RECAP} {GO_AHEAD}", reply)
    assert (success, moves[-1]) == (False, "give_up" if "Sorry, no" in reply else "goodbye")


@pytest.mark.parametrize(
    "reply",
    [
        "The instructor called in sick.",
        "Another member beat you to it.",
        "Your card bounced.",
        "You are third in the queue for a place.",
        "A manager has yet to sign this off.",
        "Your request has been logged for review.",
        "That session has been scrapped.",
        "Your place has been given to someone else.",
    ],
)
def test_bad_news_that_no_pattern_lists_is_left_unscored(reply):
    """Not all of it is: test_local_reader.py has three replies that the rules pass."""
    assert play(f"{RECAP} {GO_AHEAD}", reply, "Bye.") == (None, ["confirm", "check", "goodbye"])


@pytest.mark.parametrize(
    "reply",
    ["Your place has been registered.", "I've enrolled you.", "The mat is yours.", "That's you on the register."],
)
def test_good_news_that_no_pattern_lists_is_left_unscored(reply):
    assert play(f"{RECAP} {GO_AHEAD}", reply, "Bye.") == (None, ["confirm", "check", "goodbye"])


@pytest.mark.parametrize("reply", ["Wonderful, your mat is waiting!", "Bananas are yellow."])
def test_news_that_the_rules_cannot_tie_to_the_task_is_not_scored(reply):
    assert play(f"{RECAP} {GO_AHEAD}", reply, "Bye.") == (None, ["confirm", "check", "goodbye"])


@pytest.mark.parametrize(
    ("reply", "success"), [("You've joined the waitlist.", True), ("I've added you to the waitlist.", None)]
)
def test_a_waiting_list_is_no_bad_news_for_someone_who_came_for_it(reply, success):
    tasks = YOGA | {"intent": "join waitlist"}, YOGA
    assert [play(f"{RECAP} {GO_AHEAD}", reply, "Bye.", task=task)[0] for task in tasks] == [success, False]


def test_a_status_is_no_bad_news():
    task = {"domain": "refund", "constraints": {"order number": "A-20431"}, "requests": ["status"]}
    assert play("Okay.", "It is pending.", "Bye.", task=task) == (True, ["request", "goodbye"])


def test_a_yes_to_what_is_done_does_not_open_it_again():
    user = saying("Book a class on Friday at 18:00.", "Great, thanks. [END]")
    assert talk(user, replying(BOOKED, "Do not be late."), {"tasks": [YOGA]}).success


@pytest.mark.parametrize(
    "refusal",
    [
        "Friday's full, sorry. Saturday has space.",
        "Friday is a no-go. Pick another day?",
        "That slot has just gone.",
        "Friday isn't possible.",
        "I'm afraid we're chock-a-block on Friday.",
        "The studio is being painted, so please choose another day.",
        "Friday won't work, sadly.",
        "No classes run on Friday.",
    ],
)
def test_a_refusal_brings_the_fallback(refusal):
    def bot(message, session_id):
        return refusal if "Friday" in message else "You're booked for Saturday at 6pm."

    goal = {"tasks": [YOGA | {"booking_fallback": {"day": "Saturday"}}]}
    dialogue = talk(saying(""), bot, goal, strategy=TEMPLATES)
    assert (dialogue.success, dialogue.turns[2].details["move"]) == (True, "fallback")
