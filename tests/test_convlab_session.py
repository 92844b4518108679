"""The simulated user in ConvLab's own session, evaluator and analyzer, imported apart from ours."""

import random
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from helpers import TEMPLATES, texts

from usergraph import InputError, simulate
from usergraph.interactive import ConvLabUser, SimulatedUser
from usergraph.multiwoz.bot import Conversation
from usergraph.multiwoz.runtime import convlab, drawing_from, import_isolated
from usergraph.multiwoz.tracker import as_unified
from usergraph.support.seeds import derive_seed
from usergraph.systems.bot import Session

MEAL = {
    "domain": "restaurant",
    "constraints": {"name": "the golden curry"},
    "booking": {"day": "friday", "people": "2", "time": "18:00"},
    "requests": ["postcode", "price range"],
}
RIDE = {"domain": "taxi", "constraints": {"departure": "ely", "destination": "kings college", "leave at": "10:00"}}
FLAGS = {
    "strategy": TEMPLATES,
    "system": "convlab",
    "goals": [{"id": "day", "tasks": [MEAL, RIDE | {"requests": ["car type"]}]}],
}
OLD_NAMES = {"postcode": "Post", "price range": "Price", "address": "Addr", "": "none"}


def in_old_names(acts):
    """What ConvLab downloads as `reverse_da`, for the slots of these goals. It knows unified names only."""
    grouped = {}
    for act in acts["categorical"]:
        slot = "Car" if (act["domain"], act["slot"]) == ("taxi", "type") else OLD_NAMES.get(act["slot"], act["slot"])
        grouped.setdefault(f"{act['domain']}-{act['intent']}", []).append([slot, act["value"] or "none"])
    return grouped


@pytest.fixture(scope="module")
def theirs():
    """The analyzer's plots, and the torch that it only seeds, are left out."""
    names = {
        "session": "dialog_agent.session",
        "evaluator": "evaluator.multiwoz_eval",
        "analyzer": "util.analysis_tool.analyzer",
    }
    plots = MagicMock(**{"pie.return_value": ([], [], [])})
    absent = {"matplotlib": {"pyplot": plots, "use": id}, "matplotlib.pyplot": {}, "torch": {"manual_seed": id}}
    loaded = import_isolated(names, absent)
    loaded.evaluator.reverse_da, loaded.evaluator.Database = in_old_names, convlab().evaluator.Database
    loaded.analyzer.random, loaded.analyzer.logging, loaded.analyzer.print = random, MagicMock(), print
    with drawing_from(random.Random(0)):
        yield loaded


class System:
    """ConvLab's rule bot as an agent, with the seed that a run gives it."""

    name = "sys"

    def __init__(self, spoil=str):
        self.spoil = spoil

    def init_session(self):
        self.bot = Conversation(Session(id="", seed=derive_seed(derive_seed(0, "day", 0), "system")))
        self.dst = SimpleNamespace(state={"belief_state": as_unified({})})

    def response(self, message):
        reply = self.bot.answer(message)
        self.dst.state["belief_state"] = as_unified(reply.state)
        return self.spoil(reply.reply)

    def state_return(self):
        return {"dst_state": self.dst.state}


def play(theirs, system, user):
    session = theirs.session.BiSession(system, user, evaluator=theirs.evaluator.MultiWozEvaluator())
    session.init_session(goal="day", trial=0)
    reply, is_over = "", False
    while not is_over:
        reply, _, is_over, _ = session.next_turn(reply)
    return session


def test_convlabs_session_plays_and_scores_what_a_run_does(theirs):
    (run,), user = simulate(**FLAGS).dialogues, ConvLabUser(SimulatedUser(**FLAGS))
    session = play(theirs, System(), user)
    assert [text for _, text in session.dialog_history] == texts(run)
    assert (session.evaluator.task_success(), session.evaluator.book_rate(), session.evaluator.inform_F1()[1]) == (
        1,
        1,
        1,
    )
    assert (run.scores["convlab"]["success"], user.score().success, user.get_reward()) == (1, True, 80)
    session = play(theirs, System(lambda _: "Sorry?"), user)
    assert (session.evaluator.task_success(), user.get_reward(), user.policy.policy.goal.task_complete()) == (
        0,
        -40,
        False,
    )


def test_convlabs_analyzer_runs(theirs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random.seed(0)
    analyzer = theirs.analyzer.Analyzer(ConvLabUser(SimulatedUser(**FLAGS)))
    complete, success, *_ = analyzer.comprehensive_analyze(System(), "rules", total_dialog=1)
    assert (complete, success) == (1, 1)
    assert "User: " in (tmp_path / "results" / "rules" / "log.txt").read_text()


def test_it_takes_convlabs_goals_and_refuses_acts():
    user = ConvLabUser(SimulatedUser(strategy=TEMPLATES, system="convlab", n=1))
    wanted = {"info": {"pricerange": "cheap"}, "book": {"stay": "2", "invalid": False}, "fail_book": {"stay": "3"}}
    user.init_session(goal=SimpleNamespace(domain_goals={"hotel": wanted}, domains=["hotel"]))
    user.response([])
    assert ["inform", "hotel", "price range", "cheap"] in user.get_out_da()
    assert (user.policy.get_goal()["hotel"]["book"], user.get_reward()) == ({"stay": "3"}, -1)
    with pytest.raises(InputError, match="NLG"):
        user.response([["request", "hotel", "area", ""]])
    with pytest.raises(InputError, match="a goal is"):
        user.init_session(goal=7)
