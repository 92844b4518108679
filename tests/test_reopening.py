"""A reply is read whole, and whatever is written can be read back."""

import json
import math
import random

import pytest
from helpers import PIZZA, TEMPLATES, BotServer, chat_with, saying, talk, texts

from usergraph import load_run, simulate
from usergraph.corpora.ratings import CatalogueItem
from usergraph.environments import Environment
from usergraph.preparation.settings import make_settings
from usergraph.reading.plain_text import plain_text
from usergraph.reading.titles import Titles
from usergraph.runs.rescoring import Rescoring
from usergraph.schema.storable import MOST_LEVELS, TOO_DEEP, TOO_LONG
from usergraph.support.threads import run_coroutine

FILLER = "Our garden is lovely in the spring. " * 400
HALF = "half \ud83d an emoji"
SCRIPT = {"id": "hi", "script": ["Hello."], "expect": {"says": ["hello"]}}


def nest(depth, inner="core", wrap=lambda inner: {"k": inner}):
    for _ in range(depth):
        inner = wrap(inner)
    return inner


def awkward(rng, depth=3):
    """Data that JSON, UTF-8 or pydantic's parser has trouble with."""
    if depth and rng.random() < 0.5:
        items = [awkward(rng, depth - 1) for _ in range(rng.randrange(3))]
        return rng.choice([items, {rng.choice(["a", "\0", "é"]) + str(n): item for n, item in enumerate(items)}])
    deep = nest(rng.choice([99, 197, 220, 254, 600]), wrap=rng.choice([lambda x: [x], lambda x: {"k": x}]))
    return rng.choice([math.nan, -math.inf, 2**64, -(10**400), 10**5000, "\0\u2028\uffff", 1e308, deep, deep, deep])


def test_the_end_of_a_long_reply_counts():
    goal = {"tasks": [{"domain": "table", "booking": {"day": "monday"}}], "script": ["Book a table for monday."]}
    verdicts = [
        talk(saying(""), lambda *_, end=end: FILLER + end, goal).success
        for end in ("I have booked your table for monday.", "I have booked your table for friday.")
    ]
    assert verdicts == [True, False]


def test_a_menu_at_the_start_of_a_long_reply_is_read():
    reply = f"Which crust would you like?\n1. Thin\n2. Deep\n\n{FILLER}"
    (turn,) = chat_with(lambda *_: reply, "A pizza, please.")
    assert [question.options for question in turn.reading.questions] == [["Thin", "Deep"]]


def test_a_title_at_the_end_of_a_long_reply_is_found():
    item = CatalogueItem("Toy Story (1995)", ("comedy",))
    assert Titles([item]).read(f"{FILLER}Try the comedy Toy Story.") == (
        [item],
        ["comedy"],
        f"{FILLER}Try the comedy §.",
    )


@pytest.mark.parametrize("deep", ["".join(f"{'  ' * n}- item\n" for n in range(15)) + " " * 30 + "- ", "> - " * 30])
def test_nothing_is_dropped_from_markdown_that_is_nested_deep(deep):
    assert plain_text(f"{deep}It failed.\n\nSorry.").endswith("It failed.\nSorry.")


def test_a_deep_state_and_a_huge_number_are_stored_with_a_note(tmp_path):
    answer = json.dumps({"reply": "Hello.", "state": {"deep": nest(220), "n": 7}}).replace("7", "9" * 5000)
    with BotServer(lambda *_: (200, answer.encode())) as bot:
        simulate(system=bot.url, goals=[SCRIPT], out=tmp_path)
    (dialogue,) = load_run(tmp_path).dialogues
    assert dialogue.success
    assert dialogue.turns[1].state == {"deep": nest(MOST_LEVELS - 1, TOO_DEEP), "n": TOO_LONG}


@pytest.mark.parametrize("stored", [json.dumps(nest(220)), "9" * 5000], ids=["deep", "huge"])
def test_a_run_that_was_stored_without_the_limits_opens(tmp_path, stored):
    simulate(system=lambda *_: {"reply": "Hello.", "state": {"x": "HERE"}}, goals=[SCRIPT], out=tmp_path)
    file = tmp_path / "dialogues.jsonl"
    file.write_text(file.read_text().replace('"HERE"', stored))
    (dialogue,) = load_run(tmp_path).dialogues
    assert (dialogue.success, texts(dialogue)) == (True, ["Hello.", "Hello."])


def test_half_an_emoji_from_the_model_costs_no_dialogue(tmp_path):
    talk(saying(f"A pizza, {HALF}. [END]"), out=tmp_path)
    (dialogue,) = load_run(tmp_path).dialogues
    assert (dialogue.end_reason, dialogue.turns[0].text) == ("user_done", "A pizza, half \ufffd an emoji.")


def test_half_an_emoji_in_a_goal_file_or_an_option(tmp_path):
    goal = SCRIPT | {"variables": {HALF: [HALF]}, "facts": {HALF: HALF}, "tags": [HALF], "environment": None}
    goal["expect"] = {"says": ["hello"], "tool_calls": [{"name": "note", "arguments": {HALF: HALF}}]}
    (tmp_path / "goals.json").write_text(json.dumps({"rules": {"kind": HALF}, "goals": [goal]}))
    with BotServer(lambda *_: {"reply": "Hello."}) as bot:
        system = {"name": bot.url, "separator": HALF}
        simulate(system=system, goals=tmp_path / "goals.json", out=tmp_path / "run")
    run, mended = load_run(tmp_path / "run"), "half \ufffd an emoji"
    assert (run.dialogues[0].goal.variables, run.record["settings"]["system"]["separator"]) == (
        {mended: [mended]},
        mended,
    )


def test_every_stored_run_opens_again(tmp_path):
    rng = random.Random(0)

    def some():
        return rng.choice([HALF, {HALF: 1}]) if rng.random() < 0.1 else awkward(rng)

    def look(state):
        """Look something up."""
        state["seen"] = some() if rng.random() < 0.3 else None
        return some()

    environment = Environment(state={}, tools=[look])

    def bot(message, session_id):
        if rng.random() < 0.5:
            environment.tools[0].invoke({})
        arguments = rng.choice([{"a": some()}, json.dumps(nest(rng.choice([5, 220])))])
        call = {"name": "note", "arguments": arguments, "result": awkward(rng)}
        return {"reply": "Hello.", "state": {"s": some()}, "tool_calls": [call]}

    def scorer(dialogue):
        return {"odd": [some()], "huge": rng.choice([math.nan, 10**400, 1e308, 1])}

    goals = [PIZZA | {"id": f"g{n}", "variables": {"v": some()}, "facts": {"note": HALF}} for n in range(30)]
    flags = {"strategy": TEMPLATES, "max_turns": 1, "concurrency": 1, "scorer": scorer, "environment": environment}
    played = simulate(system=bot, goals=goals, out=tmp_path / "run", **flags)
    again = Rescoring.checked(tmp_path / "run", None, None, make_settings({}))
    run_coroutine(again.execute(tmp_path / "again", fresh=False))
    for folder in ("run", "again"):
        assert [d.id for d in load_run(tmp_path / folder).dialogues] == [goal["id"] for goal in goals]
    errors = {d.error for d in played.dialogues if d.error}
    assert errors == {"The bot's answer is not valid Unicode."}
    assert sum(len(d.turns) == 2 for d in played.dialogues) > 20


def test_replies_that_differ_only_after_a_long_opening_are_no_loop():
    steps = iter(range(9))
    dialogue = talk(saying("Go on."), lambda *_: f"{FILLER[:2100]} Step {'abcdefghi'[next(steps)]}.", max_turns=4)
    assert dialogue.end_reason == "max_turns"
