"""How a Python function is called as the bot."""

import asyncio
from functools import wraps

import pytest
from bot_servers import dialogue
from helpers import PIZZA, saying, talk, texts

from usergraph import InputError
from usergraph.systems.specs import build_bot


def by_position_only(function):
    return wraps(function)(lambda *arguments: function(*arguments))


@pytest.mark.parametrize(
    "function",
    [
        lambda message, session_id: [message, session_id],
        lambda session_id, message: [message, session_id],
        lambda text, thread: [text, thread],
        lambda session_id, text: [text, session_id],
        lambda thread, message: [message, thread],
        lambda *, session_id, message: [message, session_id],
        lambda variables, session_id, message: [message, session_id],
        lambda text, *, session_id: [text, session_id],
        lambda *arguments: arguments,
        lambda message, session_id, history=(): [message, session_id, *history],
        by_position_only(lambda session_id, message: [message, session_id]),
    ],
)
def test_a_function_gets_the_message_and_the_session_id_where_it_names_them(function):
    earlier = [{"role": "user", "content": "Hello."}]
    (reply,) = asyncio.run(dialogue(build_bot(function, {}), ["A pizza."], history=earlier))
    message, session_id = reply.reply.split("\n")
    assert (message, len(session_id)) == ("A pizza.", 32)


def test_a_function_of_the_message_and_a_history_still_runs():
    """The first release took any two parameters."""
    assert texts(talk(saying("Hi."), lambda message, history: f"You said {message}", max_turns=1))[1] == "You said Hi."


@pytest.mark.parametrize("function", [lambda message: "", lambda message, session_id, database: ""])
def test_a_function_that_cannot_be_called_is_refused(function):
    with pytest.raises(InputError, match=r"should take \(message, session_id\)"):
        build_bot(function, {})


def test_a_function_without_a_session_id_is_handed_the_dialogue_so_far():
    def bot(message, history):
        history.append({"role": "user", "content": message})
        return " / ".join(turn["content"] for turn in history if turn["role"] == "user") + f" ({len(history)})"

    goal = PIZZA | {"history": [{"user": "Hello"}, {"assistant": "Yes?"}]}
    replies = texts(talk(saying("One", "Two"), bot, goal, max_turns=2), "system")
    assert replies == ["Hello / One (3)", "Hello / One / Two (5)"]


def test_a_history_with_a_default_is_told_what_it_gets(capsys):
    build_bot(lambda message, history=None: "", {})
    assert "gets the session id" in capsys.readouterr().err
