import importlib
import runpy
import shutil
import sys

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from helpers import EXAMPLES, PIZZA, TEMPLATES, saying, texts
from town import CABIN, COACH, WRITTEN, replying

from usergraph import InputError, SetupError, simulate
from usergraph.interactive import SimulatedUser
from usergraph.interactive.gym import DialogueEnv

ID = "usergraph.interactive.gym:usergraph/Dialogue-v0"
GOALS = [{"id": "stay", "tasks": [CABIN]}, {"id": "ride", "tasks": [COACH]}]
TOWN = {"strategy": TEMPLATES, "goals": GOALS, "ontology": WRITTEN}
REPLIES = ["Otter Lodge has a lake view.", "I have booked it for Friday.", "The phone is 0155501001.", "Goodbye."]


def episode(env, replies, **options):
    env.reset(options=options)
    return [env.step(reply) for reply in replies]


def by_model(*lines, goal=PIZZA, **flags):
    return DialogueEnv(strategy="zero-shot", model=saying(*lines), goals=[goal], **flags)


@pytest.mark.filterwarnings("error::UserWarning")
def test_gymnasiums_checker_passes():
    check_env(gymnasium.make(ID, **TOWN).unwrapped)


def test_an_episode_is_a_runs_dialogue_and_its_verdict_is_the_reward():
    run, env = simulate(system=replying(*REPLIES), only="stay", **TOWN).dialogues[0], DialogueEnv(**TOWN)
    *steps, last = episode(env, REPLIES, goal="stay", trial=0)
    assert [step[:4] for step in steps] == [(text, 0.0, False, False) for text in texts(run, "user")[1:]]
    assert steps[1][4]["reading"].outcomes[0].status == "done"
    assert (last[:4], last[4]["dialogue"].turns, last[4]["is_success"]) == (("", 1.0, True, False), run.turns, True)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step("Hello?")
    *_, last = episode(env, [REPLIES[0], {"reply": "I have booked it for Monday.", "ended": True}], goal="stay")
    assert (last[1:4], last[4]["blame"].party) == ((0.0, True, False), "system")


def test_the_seed_picks_the_goal_and_the_words():
    env = DialogueEnv(**TOWN)
    first, again = ([env.reset(seed=seed) for seed in range(6)] for _ in range(2))
    assert first == again
    assert ({info["goal_id"] for _, info in first}, len({text for text, _ in first}) > 2) == ({"stay", "ride"}, True)


def test_what_cuts_a_dialogue_off_truncates_it():
    ((_, reward, terminated, truncated, info),) = episode(by_model("A pizza.", max_turns=1), ["Yes?"])
    assert (reward, terminated, truncated, info["end_reason"]) == (0, False, True, "max_turns")
    ((_, reward, terminated, truncated, info),) = episode(by_model("A pizza.", ""), ["Yes?"])
    assert (reward, terminated, truncated, info["is_scored"]) == (0, False, True, False)
    assert episode(by_model("A pizza."), ["Yes?"] * 3)[-1][2:4] == (True, False)


def test_an_unscored_dialogue_earns_nothing_and_a_reported_call_counts():
    ((_, reward, terminated, _, info),) = episode(by_model("Bye. [END]", goal={"description": "Chat."}), ["Done!"])
    assert (reward, terminated, info["is_success"], info["is_scored"]) == (0, True, False, False)
    env = by_model("Cancel it. [END]", goal={"description": "Cancel.", "expect": {"tool_calls": ["cancel"]}})
    actions = [{"reply": "Done.", "tool_calls": calls, "state": {"step": 1}} for calls in (["cancel"], [])]
    assert [episode(env, [action])[0][1] for action in actions] == [1, 0]


def test_bad_input_costs_no_episode():
    env = by_model("A pizza, señor.", system={"name": "human", "opens": True}, render_mode="ansi")
    with pytest.raises(InputError, match="Did you mean `goal`"):
        env.reset(options={"gaol": "pizza"})
    assert env.reset()[0] == ""
    with pytest.raises(InputError, match="action"):
        env.step(3)
    assert env.step("Welcome!")[0] in env.observation_space
    assert env.render() == "bot   Welcome!\nuser  A pizza, señor."


@pytest.mark.parametrize(("mode", "options"), [("sync", {}), ("async", {"shared_memory": False})])
def test_vector_environments_play_what_single_ones_do(mode, options):
    user = SimulatedUser(**TOWN)
    expected = tuple(DialogueEnv(user).reset(seed=seed)[0] for seed in (5, 6))
    envs = gymnasium.make_vec(ID, 2, mode, options, user=user)
    try:
        assert envs.reset(seed=5)[0] == expected
        _, _, terminated, _, info = envs.step(("Go on.", {"reply": "No.", "ended": True}))
        assert (list(terminated), info["dialogue"][1].end_reason) == ([False, True], "system_ended")
        assert all(envs.step(("Go on.", "Ignored, as it starts anew."))[0])
    finally:
        envs.close()


def test_without_gymnasium_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    monkeypatch.delitem(sys.modules, "usergraph.interactive.gym")
    with pytest.raises(SetupError, match=r"usergraph\[gymnasium\]"):
        importlib.import_module("usergraph.interactive.gym")


def test_the_example_learns(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["train_policy.py"])
    runpy.run_path(shutil.copy(EXAMPLES / "research" / "train_policy.py", tmp_path))
    first, *_, last = map(float, capsys.readouterr().out.partition(":")[2].split())
    assert last > first + 0.4
