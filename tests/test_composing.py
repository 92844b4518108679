"""Strategies made of the public parts."""

import ast
import importlib
import json
import shutil
from pathlib import Path

import pytest
from command import usergraph
from helpers import EXAMPLES, TEMPLATES, saying, talk, texts
from langgraph.graph import START
from town import CABIN, COACH, WRITTEN, replying

from usergraph import Act, InputError, load_run, simulate
from usergraph.graph import nested, side_by_side, strategies, strategy_graph
from usergraph.graph.strategy import build_strategy
from usergraph.nodes import reasoner, turn_writer
from usergraph.nodes.grounded import Move

BUILT_IN = [path for path in Path(strategies.__file__).parent.glob("[a-z]*.py") if path.stem != "recommender"]
HELPFUL = ["Otter Lodge has a lake view.", "I have booked it.", "The phone is 0155501001.", "Goodbye."]


def fixed(utterance, **more):
    async def say(state):
        return {"utterance": utterance, **more}

    return strategy_graph(say)


def in_town(strategy, *replies, tasks=(CABIN,), **flags):
    bot, goal = replying(*replies or HELPFUL), {"tasks": list(tasks)}
    return talk(flags.pop("model", saying("")), bot, goal, strategy=strategy, ontology=WRITTEN, **flags)


def moves(dialogue):
    return [turn.details["move"] for turn in dialogue.turns[::2]]


def test_the_built_in_strategies_and_the_examples_use_only_public_names():
    examples = [EXAMPLES / "revise.py", *(EXAMPLES / "research" / f"{n}.py" for n in ("few_shot_cot", "own_planner"))]
    public = {"usergraph", *(f"usergraph.{name}" for name in ("graph", "nodes", "nodes.grounded", "prompts"))}
    assert (len(BUILT_IN), max(len(path.read_text().splitlines()) for path in examples) < 40) == (8, True)
    for path in [*BUILT_IN, *examples]:
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("usergraph"):
                # Inside the package, the errors cannot be imported from its top.
                module = "usergraph" if node.module == "usergraph.schema.errors" and path in BUILT_IN else node.module
                assert module in public, path
                assert {alias.name for alias in node.names} <= {*importlib.import_module(module).__all__}, path


@pytest.mark.parametrize("place", ["before", "after", "beside", "beside, keeping the rest"])
def test_a_nodes_memory_does_not_wipe_a_nested_strategys(place):
    async def tally(state):
        turn = state["memory"].get("n", 0) + 1
        return {"memory": (state["memory"] if "rest" in place else {}) | {"n": turn}, "details": {"n": turn}}

    inner = nested(TEMPLATES)
    graph = strategy_graph(*{"before": (tally, inner), "after": (inner, tally)}.get(place, [inner]))
    dialogue = in_town(graph.add_node(tally).add_edge(START, "tally") if "beside" in place else graph)
    assert moves(dialogue) == ["open", "book", "request", "goodbye"]
    assert [turn.details["n"] for turn in dialogue.turns[::2]] == [1, 2, 3, 4]


def test_a_key_that_a_node_leaves_out_of_its_memory_is_forgotten():
    async def swap(state):
        key = "odd" if "even" in state["memory"] else "even"
        return {"memory": {key: 1}, "utterance": f"{len(state['history'])} {key}"}

    dialogue = talk(saying(""), strategy=strategy_graph(nested(fixed("Hi")), swap), max_turns=3)
    assert texts(dialogue, "user") == ["0 even", "2 odd", "4 even"]


def test_nested_strategies_run_side_by_side_and_a_later_node_picks_one():
    def both(second):
        graph = strategy_graph(nested(fixed("Bye.", leaving=True, raw="Bye. [END]", source="retry"), "a"))
        return graph.add_node(nested(second, "b")).add_edge(START, "b")

    def picking(name):
        async def pick(state):
            return state["nested_turns"][name]

        return both(TEMPLATES).add_node(pick).add_edge(["a", "b"], "pick")

    assert moves(in_town(picking("b"))) == ["open", "book", "request", "goodbye"]
    assert [(turn.text, turn.source) for turn in in_town(picking("a")).turns[::2]] == [("Bye.", "retry")]
    unpicked = in_town(both(fixed("Hello.")), max_turns=1)
    assert (unpicked.turns[0].text, unpicked.turns[0].raw, unpicked.end_reason) == ("Hello.", None, "max_turns")


async def longest(candidates, state, runtime):
    assert (state["goal"].id, runtime.context.rng.random() < 1) == ("pizza", True)
    return [len(candidate["utterance"]) for candidate in candidates]


@pytest.mark.parametrize(
    ("selector", "scores"),
    [
        ("consistency", [2 / 15, 2 / 15, 4 / 15, 2 / 15]),
        ("majority", [0.5, 0.5, 0.25, 0.25]),
        ("model", [0, 0, 0, 1]),
        (longest, [3, 3, 17, 11]),
        ("python:test_composing:longest", [3, 3, 17, 11]),
    ],
)
def test_an_ensemble_takes_a_selector(selector, scores):
    lines, model = ["Hi!", "hi.", "Hi, a large pizza", "A large one"], saying('{"best": "4"}')
    strategy = {"name": "ensemble", "members": list(map(fixed, lines)), "selector": selector}
    turn = talk(model, strategy=strategy, max_turns=1).turns[0]
    assert [candidate["score"] for candidate in turn.details["candidates"]] == pytest.approx(scores, abs=1e-5)
    assert turn.text == lines[scores.index(max(scores))]
    assert ["3. Hi, a large pizza\n4. A large one" in prompt for prompt in model.prompts] == [True] * (
        selector == "model"
    )


@pytest.mark.parametrize("scores", [0, [1], "12", [1, float("nan")]])
def test_a_selector_must_score_every_candidate(scores):
    dialogue = talk(saying(""), strategy=side_by_side([fixed("a"), fixed("b")], lambda candidates: scores))
    assert (dialogue.end_reason, "score for each of the 2" in dialogue.error) == ("simulator_error", True)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("ensemble", {"selector": "majorty"}, "strategy.selector: there is no `majorty`. Did you mean `majority`"),
        ("ensemble", {"selector": "python:helpers:nothing"}, "strategy.selector: Cannot load"),
        ("ensemble", {"selector": "python:helpers:echo"}, "should take `candidates`.*session_id"),
        ("ensemble", {"selector": "majority", "ngrams": 2}, "strategy.ngrams: .* `consistency` only"),
        ("self-consistency", {"inner": "few-shot", "kk": 1}, "Did you mean `k`"),
        ("grounded", {"planner": "mine"}, "strategy.planner: `mine` should have the form python:module:attr"),
        ("grounded", {"planner": "python:helpers:SMALL"}, "should be a function, not str"),
        ("grounded", {"planner": print, "planning": "model"}, "takes no planner"),
        ("grounded", {"phraser": str, "phrasing": "template"}, "would never call"),
    ],
)
def test_a_wrong_part_is_bad_input(name, options, message):
    with pytest.raises(InputError, match=message):
        build_strategy(name, options)


def test_self_consistency_takes_an_inner_and_its_chains_go_on_from_the_chosen_one():
    async def draw(state, runtime):
        drawn = [*state["memory"].get("drawn", []), str(runtime.context.rng.randrange(10**6))]
        return {"utterance": " ".join(drawn), "memory": {"drawn": drawn}}

    strategy = {"name": "self-consistency", "inner": strategy_graph(draw)}
    first, second = talk(saying(""), strategy=strategy, max_turns=2).turns[::2]
    assert len({candidate["utterance"] for candidate in first.details["candidates"]}) == 3
    assert {candidate["utterance"].split()[0] for candidate in second.details["candidates"]} == {first.text}
    model = saying("Bye.")
    talk(model, strategy={"name": "self-consistency", "inner": "zero-shot", "n": 2, "role": "tourist"})
    assert ["tourist" in prompt and prompt.endswith("CUSTOMER:") for prompt in model.prompts] == [True, True]


def test_a_planner_that_returns_the_built_in_move_changes_nothing():
    assert texts(in_town(TEMPLATES | {"planner": lambda move: move})) == texts(in_town(TEMPLATES))


def test_the_words_are_verified_against_the_own_planners_move():
    def glacier_first(move, state):
        state["memory"]["turn"] = state["memory"].get("turn", 0) + 1
        acts = [act._replace(value="glacier") if act.slot == "view" else act for act in move.acts]
        return move.model_copy(update={"acts": acts}) if state["memory"]["turn"] == 1 else move

    model = saying("I need a cabin with a lake view.", "I need a cabin with a glacier view.", "")
    first, second = in_town({"name": "grounded", "planner": glacier_first}, "Yes?", model=model, max_turns=2).turns[::2]
    assert ("glacier" in first.text, first.source) == (True, "retry")
    assert "lacks view glacier" in first.details["rejected"][0]["problems"]
    assert "lake" in str(first.details["proposed"])
    assert "lake" in second.text


def test_a_task_whose_opening_was_replaced_is_opened_later():
    def fare_first(move, state):
        return move if state["history"] else Move(name="request", acts=[Act("request", "coach", "fare")])

    dialogue = in_town(TEMPLATES | {"planner": fare_first}, "The fare is 5 pounds.", tasks=[COACH], max_turns=2)
    assert (moves(dialogue), "fare" in dialogue.turns[0].text) == (["request", "open"], True)


@pytest.mark.parametrize(
    ("planner", "message"),
    [
        (lambda move: None, "should return a Move, not NoneType"),
        (lambda move: move.model_copy(update={"name": "moan"}), "move.name: should be"),
        (lambda move: move.model_copy(update={"acts": []}), "has no acts"),
        (lambda move: move.model_copy(update={"acts": [*move.acts, Act("reqest")]}), "Did you mean `request`"),
    ],
)
def test_a_move_that_cannot_be_said_is_not_sent(planner, message):
    dialogue = in_town(TEMPLATES | {"planner": planner})
    assert (dialogue.turns, dialogue.end_reason, message in dialogue.error) == ([], "simulator_error", True)


def test_an_own_phrasers_drafts_are_verified_and_need_no_model():
    def second_try(move, examples, state):
        return examples[0] if state["rejected"] else "A cabin with a forest view for 9 people."

    dialogue = in_town({"name": "grounded", "phraser": second_try})
    assert ([turn.source for turn in dialogue.turns[::2]], dialogue.success) == (["retry"] * 4, True)
    stubborn = in_town({"name": "grounded", "phraser": lambda move: "A forest view."}, max_turns=1).turns[0]
    assert (stubborn.source, len(stubborn.details["rejected"]), "lake" in stubborn.text) == ("template", 3, True)
    assert not build_strategy("grounded", {"phraser": second_try}).traits.needs_model


def test_the_research_examples_run_from_outside_the_checkout(server, tmp_path):
    for name in ("few_shot_cot.py", "own_planner.py"):
        shutil.copy(EXAMPLES / "research" / name, tmp_path)
    shot = {"goal": {"tasks": [{"domain": "pizza", "constraints": {"size": "tiny"}}]}, "turns": [{"user": "Wee one."}]}
    wishes = {"size": "large", "crust": "thin", "topping": "olives"}
    (tmp_path / "shots.json").write_text(json.dumps([shot]))
    (tmp_path / "goals.json").write_text(json.dumps([{"tasks": [{"domain": "pizza", "constraints": wishes}]}]))
    lines = ["A pizza.", "A large, thin pizza.", "A large pizza."]
    server.script = lambda request: lines.pop() if request["messages"][0]["content"].endswith("CUSTOMER:") else "Hm."
    run = ["run", "--system=python:helpers:echo", "--goals=goals.json"]
    cot = ["--strategy=python:few_shot_cot:few_shot_cot", "--set=strategy.shots=shots.json", "--max-turns=1"]
    done = usergraph(*run, *cot, "--model=openai:m", f"--set=model.base_url={server.url}", "--out=a", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert load_run(tmp_path / "a").dialogues[0].turns[0].text == "A large, thin pizza."
    assert load_run(tmp_path / "a").record["taxonomy"].endswith("R2=1,E=1,S=0,P=0,ON=0,De=2,R3=1")
    assert ["Wee one." in request["messages"][0]["content"] for request in server.requests] == [True] * 6
    slow = ["--set=strategy.planner=python:own_planner:one_at_a_time", "--set=strategy.phrasing=template", "--out=b"]
    done = usergraph(*run, *slow, "--max-turns=3", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    said = texts(load_run(tmp_path / "b").dialogues[0], "user")
    assert sorted([value for value in wishes.values() if value in text] for text in said) == [
        [value] for value in sorted(wishes.values())
    ]
    with (tmp_path / "own_planner.py").open("a") as file:
        file.write("EDITED = True\n")
    assert "have changed" in usergraph(*run, *slow, "--max-turns=3", cwd=tmp_path).stderr


def test_a_planner_that_repeats_itself_is_blamed_for_the_loop():
    def stubborn(move):
        return move.model_copy(update={"acts": [Act("inform", "table", "day", "friday")]})

    goal = {"tasks": [{"domain": "table", "booking": {"day": "friday"}, "requests": ["phone"]}]}
    strategy, reply = TEMPLATES | {"planner": stubborn}, "I have booked your table for Friday."
    [dialogue] = simulate(strategy=strategy, system=lambda *_: reply, goals=[goal], max_turns=6).dialogues
    assert dialogue.blame.party == "simulator"


def test_a_member_that_raises_or_writes_nothing_is_left_out():
    members = {"buggy": strategy_graph(("say", lambda state: 1 / 0)), "mute": fixed(""), "sound": fixed("Hello.")}
    turn = in_town(side_by_side(members), max_turns=1).turns[0]
    assert turn.text == "Hello."
    assert turn.details["failures"] == {"buggy": "ZeroDivisionError: division by zero", "mute": "It wrote nothing."}


@pytest.mark.parametrize(
    ("step", "told"), [(strategy_graph(), "wrap it in nested"), ([], "one an argument"), (reasoner, "so call it")]
)
def test_what_is_mistaken_for_a_node_is_named(step, told):
    with pytest.raises(InputError, match=told):
        strategy_graph(step)


def test_a_lone_note_is_one_line_of_the_prompt():
    async def advise(state):
        return {"notes": "Be very brief."}

    model = saying("A pizza. [END]")
    talk(model, strategy=strategy_graph(advise, turn_writer()))
    assert "Be very brief." in model.prompts[0].splitlines()
