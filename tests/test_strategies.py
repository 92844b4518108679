"""The calls that each strategy makes, seen by a recording model."""

import json
import shutil
from pathlib import Path

import pytest
from command import usergraph
from helpers import PIZZA, Scripted, saying, talk, texts

from usergraph import InputError, load_run
from usergraph.evaluation.metrics.consistency import consistency, ngram_similarities
from usergraph.graph import strategy_graph
from usergraph.graph.strategy import build_strategy
from usergraph.prompts.taxonomy import taxonomy_label

TRIP = {
    "tasks": [
        {"domain": "inn", "constraints": {"view": "sea"}, "booking": {"nights": 2}, "requests": ["phone"]},
        {"domain": "ferry", "constraints": {"port": "Oban"}},
    ]
}


def recording(script):
    return Scripted(script=script, prompts=[])


def test_cot_reasons_and_then_speaks_and_the_bot_hears_no_reasoning():
    model = saying("The size comes first.", "A large one, bye.")
    dialogue = talk(model, strategy="cot")
    reasoning, extraction = model.prompts
    assert ("size large" in reasoning, reasoning.endswith("Step by step:")) == (True, True)
    assert extraction.startswith(f"{reasoning} The size comes first.")
    assert extraction.endswith("CUSTOMER:")
    assert dialogue.turns[0].details == {"reasoning": "The size comes first."}
    assert texts(dialogue) == ["A large one, bye.", "You said: A large one, bye."]


def test_only_the_reasoning_is_capped(server):
    talk({"name": "openai:m", "base_url": server.url}, strategy={"name": "cot", "reasoning_tokens": 64})
    assert [request.get("max_tokens") for request in server.requests] == [64, None]


def test_consistency_scores_match_the_formula():
    # Five words in all. The pairs share 2, 1 and 0 of them, so the scores are (2+1)/5/2, (2+0)/5/2 and (1+0)/5/2.
    candidates = ["A large pizza.", "a LARGE one", "Pizza please"]
    assert consistency(ngram_similarities(candidates, 1)) == [0.3, 0.2, 0.1]
    # Four bigrams join them, of which the first two share one.
    assert consistency(ngram_similarities(candidates, 2)) == pytest.approx([4 / 18, 3 / 18, 1 / 18], abs=1e-6)


def test_self_consistency_runs_its_chains_side_by_side_and_keeps_the_most_typical():
    lines = iter(["Pizza please", "A large pizza.", "a large one"])
    model = recording(lambda prompt, seed: next(lines) if prompt.endswith("CUSTOMER:") else f"Thought {seed}")
    turn = talk(model, strategy="self-consistency", max_turns=1).turns[0]
    assert [prompt.endswith("Step by step:") for prompt in model.prompts] == [True] * 3 + [False] * 3
    assert (turn.text, turn.tokens.calls) == ("A large pizza.", 6)
    assert len({candidate["reasoning"] for candidate in turn.details["candidates"]}) == 3
    assert sorted(candidate["score"] for candidate in turn.details["candidates"]) == [0.1, 0.2, 0.3]


@pytest.mark.parametrize("temperature", [0, 0.5])
def test_self_consistency_warns_at_temperature_zero(server, capsys, temperature):
    talk({"name": "openai:m", "base_url": server.url, "temperature": temperature}, strategy="self-consistency")
    assert ("temperature 0" in capsys.readouterr().err) == (temperature == 0)


@pytest.mark.parametrize(("similarity", "chosen"), [("ngrams", {"member_1"}), ("embeddings", {"member_2", "member_3"})])
def test_an_ensemble_asks_each_member_and_survives_one_that_fails(similarity, chosen):
    lines = {"ann": "Is it raining outside?", "bob": "One big pizza", "cy": "A large margherita", "di": ""}
    model = recording(lambda prompt, _: lines[prompt.split("About you: ")[1].split("\n")[0]])
    members = [{"persona": name} for name in lines]
    turn = talk(model, strategy={"name": "ensemble", "members": members, "similarity": similarity}, max_turns=1).turns[
        0
    ]
    assert turn.details["chosen"] in chosen
    assert (list(turn.details["failures"]), turn.tokens.calls) == (["member_4"], 3 + 3)


def test_least_to_most_shows_one_more_subgoal_each_turn():
    model = saying(*(f"Line {number}" for number in range(5)))
    talk(model, goal=TRIP, strategy="least-to-most", max_turns=5)
    shown = [[word in prompt for word in ("sea", "2 nights", "phone", "Oban")] for prompt in model.prompts]
    assert shown == [[turn >= part for part in range(4)] for turn in range(5)]
    assert ["More requirements" in prompt for prompt in model.prompts] == [True, True, True, False, False]


def test_least_to_most_splits_prose_into_sentences_and_hands_its_options_on():
    model = saying("One", "Two")
    goal = {"description": "See Dr. Patel at 9 a.m. on Friday. Ask about parking."}
    talk(model, goal=goal, strategy={"name": "least-to-most", "role": "tourist"}, max_turns=2)
    assert ["on Friday." in prompt and "tourist" in prompt for prompt in model.prompts] == [True, True]
    assert ["parking" in prompt for prompt in model.prompts] == [False, True]


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("zero-shot", {"level": 1, "role": "none"}, "E=0,Le=0,R1=0 - R2=0,E=0,S=0,P=0,ON=0,De=0,R3=0"),
        ("zero-shot", {"level": 5}, "E=I,Le=2,R1=1 - R2=0,E=0,S=1,P=0,ON=1,De=0,R3=0"),
        ("few-shot", {"level": 2, "k": 3}, "E=I,Le=1,R1=1 - R2=0,E=0,S=0,P=0,ON=0,De=3,R3=1"),
        ("self-consistency", {"level": 4}, "E=I,Le=2,R1=1 - R2=1,E=1,S=0,P=0,ON=1,De=0,R3=0"),
        (
            "dst",
            {"inner": {"name": "least-to-most", "inner": "cot"}},
            "E=I,Le=2,R1=1 - R2=1,E=0,S=0,P=1,ON=0,De=0,R3=0",
        ),
    ],
)
def test_the_label_follows_from_the_configuration(name, options, expected):
    assert taxonomy_label(build_strategy(name, options).traits.features) == f"T=N,{expected}"


def test_the_strategies_command_lists_and_draws():
    listing = json.loads(usergraph("strategies", "--json").stdout)
    assert (len(listing), listing["agenda"]["taxonomy"]) == (10, None)
    assert "reason --> extract_utterance" in listing["cot"]["mermaid"]
    drawn = usergraph("strategies", "dst", "--set", "strategy.inner=few-shot", "--set", "strategy.inner.k=4").stdout
    assert all(part in drawn for part in ("De=4", "subgraph inner", "retrieve_shots", "check_goodbye"))


def test_a_wrong_option_deep_inside_says_where():
    with pytest.raises(InputError, match=r"inner: In the strategy's member_2: strategy\.kk: .*Did you mean `k`"):
        build_strategy("dst", {"inner": {"name": "ensemble", "members": ["cot", {"name": "few-shot", "kk": 1}]}})


def test_a_graph_of_ones_own_keeps_its_memory():
    def count(state):
        turn = state["memory"].get("turn", 0) + 1
        return {"utterance": f"Turn {turn}", "memory": {"turn": turn}, "gave_up": turn == 3}

    for strategy in (strategy_graph(count), {"name": "ensemble", "members": [strategy_graph(count)] * 2}):
        dialogue = talk(saying(""), strategy=strategy)
        assert (texts(dialogue, "user"), dialogue.end_reason) == (["Turn 1", "Turn 2", "Turn 3"], "user_gave_up")


def test_the_example_runs_from_outside_the_checkout_and_nests(server, tmp_path):
    example = Path(shutil.copy(Path(__file__).parents[1] / "examples" / "revise.py", tmp_path))
    assert len(example.read_text().splitlines()) < 40
    shot = {
        "goal": {"tasks": [{"domain": "pizza", "constraints": {"size": "small"}}]},
        "turns": [{"user": "Tiny one."}],
    }
    (tmp_path / "shots.json").write_text(json.dumps([shot]))
    (tmp_path / "goals.json").write_text(json.dumps([PIZZA]))
    server.script = lambda request: "{}" if "response_format" in request else "A large pizza."
    members = "[python:revise:revise, {name: few-shot, shots: shots.json}]"
    flags = [
        "--model=openai:m",
        f"--set=model.base_url={server.url}",
        "--system=python:helpers:echo",
        "--goals=goals.json",
    ]
    alone = usergraph("run", "--strategy=python:revise:revise", *flags, "--max-turns=1", "--out=a", cwd=tmp_path)
    nesting = ["--strategy=dst", "--set=strategy.inner=ensemble", f"--set=strategy.inner.members={members}"]
    together = usergraph("run", *nesting, *flags, "--max-turns=2", "--out=b", cwd=tmp_path)
    assert (alone.returncode, together.returncode) == (0, 0), alone.stderr + together.stderr
    assert load_run(tmp_path / "a").dialogues[0].turns[0].details.keys() == {"draft", "criticism"}
    run = load_run(tmp_path / "b")
    assert [turn.tokens.calls for turn in run.dialogues[0].turns[::2]] == [3 + 1, 1 + 3 + 1]
    assert run.record["taxonomy"].endswith("E=1,S=0,P=0,ON=0,De=2,R3=1")
    last_turn = [request["messages"][0]["content"] for request in server.requests[-4:]]
    assert all("Still to do" in prompt for prompt in last_turn)
    assert sum("Tiny one." in prompt for prompt in last_turn) == 1
