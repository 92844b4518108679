import asyncio
import itertools
import json
import random

import pytest
from helpers import PIZZA, TEMPLATES, Scripted, echo, saying, texts
from langchain_core.messages import AIMessage, HumanMessage
from town import CABIN, WRITTEN, replying

from usergraph import InputError, SimulatorError, Turn, simulate
from usergraph.graph import strategy_graph
from usergraph.interactive import SimulatedUser

STAY = {"id": "stay", "tasks": [CABIN]}
CABINS = {"strategy": TEMPLATES, "goals": [STAY], "ontology": WRITTEN}
REPLIES = ["Otter Lodge has a lake view.", "I have booked it for Friday.", "The phone is 0155501001.", "Goodbye."]
FOREIGN = ["A cabin with a lake view, if you have one.", REPLIES[0], "Book it for 2 people on Friday.", REPLIES[1]]


def sampling():
    return Scripted(script=lambda prompt, seed: f"Line {random.Random(seed).random()} of {len(prompt)}.", prompts=[])


def played(user, goal, replies, trial=0):
    history, replies = [], iter(replies)
    while turn := user.next_turn(goal, history, trial=trial):
        history += [turn.text, next(replies)]
    return history


def untimed(dialogue):
    return dialogue.model_dump(exclude={"seconds", "turn_seconds"})


@pytest.mark.parametrize(
    "flags",
    [
        CABINS | {"system": replying(*REPLIES)},
        CABINS | {"system": echo, "goals": [STAY | {"script": ["Hello.", "A cabin, please."], "carry_on": True}]},
        {"strategy": "least-to-most", "model": sampling(), "system": echo, "goals": [PIZZA], "max_turns": 3},
        {"strategy": "agenda", "system": "convlab", "n": 1, "set": {"goals.max_domains": 1}},
    ],
    ids=["grounded", "script", "least-to-most", "agenda"],
)
def test_it_says_and_scores_what_a_run_does(flags):
    (run,) = simulate(seed=7, **flags).dialogues
    user, replies = SimulatedUser(seed=7, **flags), run.turns[1::2]
    history = played(user, run.id, replies)
    assert history[::2] == texts(run, "user")
    assert untimed(user.score(run.id, history)) == untimed(run)
    stranger = SimulatedUser(seed=7, **flags)
    assert stranger.next_turn(run.goal, run.turns[:-2]).text == run.turns[-2].text


def test_a_trial_is_the_runs_trial_and_the_bot_may_open():
    flags = {"strategy": "zero-shot", "model": sampling(), "goals": [PIZZA], "max_turns": 1}
    run = simulate(system={"name": lambda m, s: "Welcome!", "opens": True}, trials=2, **flags)
    user = SimulatedUser(system={"name": "human", "opens": True}, **flags)
    said = {each.trial: each.turns[1].text for each in run.dialogues}
    assert {trial: user.next_turn(PIZZA, ["Welcome!"], trial=trial).text for trial in (0, 1)} == said
    assert said[0] != said[1]


def test_it_carries_on_from_a_history_that_it_did_not_write():
    user = SimulatedUser(**CABINS)
    as_messages = [
        {"role": role, "content": text} for role, text in zip(["user", "assistant"] * 2, FOREIGN, strict=True)
    ]
    as_langchain = [kind(text) for kind, text in zip([HumanMessage, AIMessage] * 2, FOREIGN, strict=True)]
    turn, *others = (user.next_turn("stay", history) for history in (FOREIGN, as_messages, as_langchain))
    assert (turn.details["planned"], others) == ([("request", "cabin", "phone", "")], [turn, turn])
    assert user.next_turn("stay", [*FOREIGN, turn, REPLIES[2]]).leaving
    assert user.score("stay", [*FOREIGN, turn, REPLIES[2]]).success


def test_a_dialogue_that_is_not_over_blames_nobody_for_leaving():
    user = SimulatedUser(**CABINS)
    so_far, left = user.score("stay", FOREIGN), user.score("stay", [*FOREIGN, "Thanks, goodbye.", "Goodbye."])
    assert (so_far.success, so_far.end_reason, so_far.blame.party) == (False, "max_turns", "unknown")
    assert (left.success, left.end_reason, left.blame.party) == (False, "user_done", "simulator")
    assert user.score("stay", []).success is False


def test_a_history_may_go_on_after_the_users_goodbye():
    user = SimulatedUser(
        strategy="agenda",
        system="convlab",
        goals=[{"tasks": [{"domain": "attraction", "constraints": {"area": "east"}, "requests": ["phone"]}]}],
    )
    history = played(user, user.goals[0], itertools.repeat("The attraction's phone number is 01223902088."))
    assert user.score(user.goals[0], history).end_reason == "user_done"
    assert user.next_turn(user.goals[0], [*history, "One more thing.", history[-1]]).leaving


def test_branches_share_no_memory_and_repeat_no_call():
    async def collect(state, runtime):
        state["memory"].setdefault("heard", []).extend(turn.text for turn in state["history"][-1:])
        await runtime.context.ask("Anything.")
        return {"utterance": f"Heard {state['memory']['heard']}", "memory": state["memory"]}

    async def branches():
        first = await user.anext_turn(PIZZA)
        return await asyncio.gather(*(user.anext_turn(PIZZA, [first, reply]) for reply in "AB"))

    user = SimulatedUser(strategy=strategy_graph(collect), model=(model := saying("Hi")), goals=[PIZZA])
    assert [turn.text for turn in asyncio.run(branches())] == ["Heard ['A']", "Heard ['B']"]
    assert (user.next_turn(PIZZA, ["Heard []", "A"]).text, len(model.prompts)) == ("Heard ['A']", 3)


def test_tool_calls_count_and_secrets_stay_hidden():
    goal = {"description": "Cancel.", "variables": {"token": "open-sesame"}, "expect": {"tool_calls": ["cancel"]}}
    user = SimulatedUser(strategy="zero-shot", model=(model := saying("Cancel it.")), goals=[PIZZA])
    reply = {"reply": "Done, by open-sesame.", "tool_calls": [{"name": "cancel"}]}
    assert user.next_turn(goal, ["Cancel it.", reply])
    done, undone = (user.score(goal, ["Cancel it.", reply | calls]) for calls in ({}, {"tool_calls": []}))
    assert (done.success, undone.success) == (True, False)
    assert "sesame" not in done.model_dump_json() + "".join(model.prompts)
    assert user.next_turn(goal, ["Cancel it.", reply | {"ended": True}]) is None


def test_a_goal_in_prose_is_given_tasks():
    form = {"tasks": [{"domain": "pizza", "constraints": [{"name": "size", "value": "large"}]}]}
    goal = {"description": "Order a large pizza."}
    user = SimulatedUser(strategy=TEMPLATES, model=saying(json.dumps(form)), goals=[goal])
    assert "large" in user.next_turn(goal).text


def test_a_failure_of_the_model_is_raised_and_can_be_tried_again_in_a_notebook():
    async def cell():
        with pytest.raises(SimulatorError):
            user.next_turn(PIZZA)
        model.script = lambda *_: "A pizza."
        return user.next_turn(PIZZA).text

    user = SimulatedUser(strategy="zero-shot", model=(model := saying("")), goals=[PIZZA])
    assert asyncio.run(cell()) == "A pizza."


def test_bad_input_is_named():
    user = SimulatedUser(**CABINS)
    for call, message in [
        (lambda: user.next_turn("stai"), "Did you mean `stay`"),
        (lambda: user.next_turn({"description": "Prose."}), "not among the user's `goals`"),
        (lambda: user.next_turn("stay", "Hello"), "list of turns"),
        (lambda: user.next_turn("stay", [Turn(speaker="user", text="Hi")]), "bot's turn"),
        (lambda: user.next_turn("stay", ["Hi", 7]), r"history\[1\]"),
        (lambda: user.next_turn("stay", [{"speaker": "cat", "text": ""}]), r"history\[0\]: speaker"),
        (lambda: user.next_turn("stay", trial=0.5), "whole number"),
        (lambda: SimulatedUser(budget_tokens=5, **CABINS), "budget_tokens"),
        (lambda: SimulatedUser(stratgy="agenda"), "Did you mean `strategy`"),
    ]:
        with pytest.raises(InputError, match=message):
            call()
