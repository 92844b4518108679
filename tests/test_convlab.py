import asyncio
import logging
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from command import usergraph
from helpers import TEMPLATES, Scripted, Server, saying, serving, talk, texts

from usergraph import Act, InputError, SetupError, Turn, load_goals, simulate
from usergraph.experiments.experiment_file import read_cells
from usergraph.multiwoz.bot import ConvLabBot
from usergraph.multiwoz.damd_network import DamdDialogue, load_damd
from usergraph.multiwoz.damd_text import delexicalise, tokenise
from usergraph.multiwoz.database import database
from usergraph.multiwoz.goals import to_convlab
from usergraph.multiwoz.runtime import convlab, drawing_from
from usergraph.schema.goal import Reference
from usergraph.systems.bot import BotError, Session
from usergraph.systems.parts import bot_modules_of
from usergraph.systems.specs import build_bot

DINNER = {
    "tasks": [
        {
            "domain": "restaurant",
            "constraints": {"food": "Korean"},
            "booking": {"day": "friday", "time": "18:30", "people": 4},
            "requests": ["phone"],
        }
    ]
}
LINES = ["I want Korean food.", "What's their phone number?", "Book a table for 4 people on Friday at 18:30.", "Bye."]


def test_a_good_dialogue_gets_full_marks():
    dialogue = talk(saying(*LINES), "convlab", DINNER)
    assert "01223308681" in texts(dialogue, "system")[1]
    assert dialogue.turns[5].state == {
        "restaurant": {"food": "korean", "time": "18:30", "day": "friday", "people": "4"}
    }
    assert dialogue.scores["convlab"].items() >= {"complete": 1, "success": 1, "book": 1, "recall": 1}.items()
    assert dialogue.success


@pytest.mark.parametrize(
    ("index", "line", "expected"),
    [
        (0, "I want Thai food.", {"complete": 1, "success": 0, "book": 0}),
        (1, "Nice.", {"complete": 0, "success": 0, "recall": 0}),
        (2, "Book a table for 4 people on Monday at 18:30.", {"complete": 1, "success": 0, "book": 1}),
    ],
)
def test_one_wrong_line_loses_its_mark(index, line, expected):
    lines = [*LINES[:index], line, *LINES[index + 1 :]]
    assert talk(saying(*lines), "convlab", DINNER).scores["convlab"].items() >= expected.items()


def test_a_bot_that_volunteers_no_state_is_tracked_by_rules():
    said = iter(texts(talk(saying(*LINES), "convlab", DINNER), "system"))
    scores = talk(saying(*LINES), lambda m, s: next(said), DINNER, scorer="convlab").scores["convlab"]
    assert (scores["success"], scores["state_from"]) == (1, "rule_dst")


def test_the_agenda_user_mostly_succeeds_and_leaves_no_trace(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    handlers = list(logging.root.handlers)
    run = simulate(strategy="agenda", n=60, seed=3)
    assert run.summary["scores"]["convlab"]["success"]["mean"] >= 0.8
    assert (run.summary["scored"], run.summary["usage"]["calls"]) == (60, 0)
    assert (list(tmp_path.iterdir()), capsys.readouterr().out) == ([], "")
    assert logging.root.handlers == handlers
    assert "convlab" not in sys.modules


def test_the_agenda_user_gives_up_when_nothing_matches():
    goal = {
        "tasks": [{"domain": "restaurant", "constraints": {"food": "korean", "area": "north"}, "requests": ["phone"]}]
    }
    assert talk(None, {"name": "convlab", "opens": True}, goal, strategy="agenda").end_reason == "user_gave_up"


def test_generated_goals_can_be_met_and_a_longer_list_starts_the_same():
    goals, database = load_goals("multiwoz", n=150, seed=5), convlab().policy.Database()
    assert goals[:20] == load_goals("multiwoz", n=20, seed=5)
    assert goals[0].tasks != load_goals("multiwoz", n=1, seed=6)[0].tasks
    assert any("fail_info" in wanted for goal in goals for wanted in to_convlab(goal).values())
    for goal in goals:
        for domain, wanted in to_convlab(goal).items():
            if domain != "taxi":
                assert database.query(domain, wanted["info"].items())
            if "fail_info" in wanted:
                assert not database.query(domain, wanted["fail_info"].items())
    rides = [(goal, goal.tasks[-1].constraints) for goal in goals if len(goal.tasks) == 3]
    assert rides
    for goal, ride in rides:
        assert [ride["departure"], ride["destination"]] == [
            Reference.model_validate({"from": f"{task.domain}.name"}) for task in goal.tasks[:2]
        ]


def test_a_goal_that_convlab_cannot_score_is_refused_first():
    with pytest.raises(InputError, match=r"no constraint or request `pricerange`\. Did you mean `price range`"):
        talk(saying("Hi"), "convlab", {"tasks": [{"domain": "hotel", "constraints": {"pricerange": "cheap"}}]})


def test_without_the_network_the_first_use_says_what_to_do(tmp_path):
    with Server() as empty_index:
        done = usergraph("goals", env={"USERGRAPH_CACHE": str(tmp_path), "UV_DEFAULT_INDEX": empty_index.url})
    assert done.returncode == 3
    assert "first use needs the network" in done.stderr
    assert "Traceback" not in done.stderr


def test_an_interrupted_install_and_two_at_once(tmp_path):
    command = [sys.executable, "-c", "import usergraph; print(usergraph.load_goals(n=1)[0].id)"]
    options = {"env": os.environ | {"USERGRAPH_CACHE": str(tmp_path)}, "text": True, "start_new_session": True}
    doomed = subprocess.Popen(command, **options)
    while not list(tmp_path.glob("*.partial-*/*")):
        assert doomed.poll() is None
        time.sleep(0.02)
    os.killpg(doomed.pid, 9)
    doomed.wait()
    pair = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options) for _ in range(2)]
    outputs = [process.communicate(timeout=300) for process in pair]
    assert [out for out, _ in outputs] == ["multiwoz-0-1\n"] * 2
    assert sum("(once): done" in err for _, err in outputs) == 1
    assert not list(tmp_path.glob("*.partial-*"))


def test_damd_keeps_each_dialogues_state_apart():
    foods = {"korean": "I want Korean food.", "italian": "I am looking for an Italian restaurant."}
    model = Scripted(script=lambda prompt, _: foods["korean" if "korean" in prompt.lower() else "italian"], prompts=[])
    goals = [{"id": food, "tasks": [{"domain": "restaurant", "constraints": {"food": food}}]} for food in foods]
    run = simulate(strategy="zero-shot", model=model, system="convlab:damd", goals=goals, max_turns=2)
    assert [d.turns[-1].state["restaurant"]["food"] for d in run.dialogues] == ["italian", "korean"]


def test_a_convlab_agent_is_served_over_http():
    with serving("serve_convlab.py", "convlab_agent:build", cwd=Path(__file__).parent) as url:
        foods = ["korean", "turkish"]
        goals = [{"id": food, "tasks": [{"domain": "restaurant", "constraints": {"food": food}}]} for food in foods]
        run = simulate(strategy=TEMPLATES, system=url, goals=goals)
    assert [d.turns[1].state["restaurant"]["food"] for d in run.dialogues] == foods
    assert all(dialogue.success for dialogue in run.dialogues)


def replies(system, *messages, session="one", **options):
    bot = build_bot(system, options) if isinstance(system, str) else system
    return [asyncio.run(bot.reply(message, Session(id=session, seed=0))) for message in messages]


@pytest.mark.parametrize(
    "spaced",
    [
        "I 'm leaving at 11:45 , is n't that ok ?",
        "Is the 4-star one at King 's College 4.40 pounds ?",
        "I ca n't come at 5pm , or 9 a.m. ( sorry ! )",
    ],
)
def test_damd_gets_text_as_the_corpus_has_it(spaced):
    written = spaced.replace(" '", "'").replace(" n't", "n't").replace(" ,", ",").replace(" ?", "?")
    assert tokenise(written.replace("( ", "(").replace(" ! )", "!)")) == tokenise(spaced) == spaced


def test_damd_hears_a_value_before_a_full_stop():
    (reply,) = replies("convlab:damd", "I need a train on sunday. I need a train leaving after 11:45.")
    assert reply.state == {"train": {"leave at": "11:45", "day": "sunday"}}


def test_damds_state_is_spelt_as_goals_are():
    said = replies("convlab:damd", "I need a guesthouse.", "I don't care about the area of the hotel.")
    assert said[-1].state == {"hotel": {"type": "guesthouse", "area": "dontcare"}}


def test_damd_has_a_reference_for_a_place_that_no_search_has_found():
    reader = load_damd().agent.reader
    with drawing_from(random.Random(0)):
        told = [
            reader.restore("[value_reference]", ["hotel"], {"hotel": {"name": row["name"]}})
            for row in reader.db.dbs["hotel"]
        ]
    assert told == [f"{index:08}" for index in range(33)]


def test_damd_says_the_same_when_its_decoders_run_to_their_end(monkeypatch):
    def said():
        with drawing_from(random.Random(0)):
            dialogue = DamdDialogue()
            return [(dialogue.respond(line), dialogue.state) for line in LINES[:2]]

    quick, model = said(), load_damd().agent.m
    monkeypatch.setattr(model, "decoders", {name: getattr(model, f"{name}_decoder") for name in model.decoders})
    assert said() == quick


def test_damds_tracker_reads_another_bots_reply_as_one_of_its_own():
    acts = [Act("inform", "hotel", *pair) for pair in [("name", "arbury lodge guesthouse"), ("type", "guesthouse")]]
    told = delexicalise("Arbury Lodge Guesthouse is a guest house, isn't it?", acts)
    assert told == "[value_name] is a [value_type] , is n't it ?"


def test_without_an_nlu_the_policy_hears_damds_state_but_no_request():
    with_nlu, without = (replies("convlab", *LINES[:2], dst="damd", nlu=nlu) for nlu in (None, "none"))
    assert with_nlu[0].state == without[0].state == {"restaurant": {"food": "korean"}}
    assert ("01223308681" in with_nlu[1].reply, "01223308681" in without[1].reply) == (True, False)


def test_damds_policy_goes_by_the_trackers_state_and_not_its_own():
    class Thai:
        def predict(self, utterance, context):
            return [["inform", "restaurant", "food", "thai"]]

    said = replies("convlab", *LINES[:2], nlu=Thai, policy="damd")
    assert next(row["phone"] for row in database()["restaurant"] if row["food"] == "thai") in said[1].reply


def test_the_corpus_templates_word_the_same_acts_otherwise():
    acts = [Act("inform", "hotel", "phone", "01223315702"), Act("inform", "hotel", "postcode", "cb12dp")]
    manual, auto = (ConvLabBot(nlg=nlg).say(acts) for nlg in ("manual", "auto_manual"))
    assert manual != auto
    assert all(act.value in text for act in acts for text in (manual, auto))


def rule_dst():
    return convlab().tracker.RuleDST()


def test_convlabs_own_tracker_plugs_in_as_ones_own():
    own = talk(saying(*LINES), {"name": "convlab", "dst": "python:test_convlab:rule_dst"}, DINNER)
    assert own.turns == talk(saying(*LINES), "convlab", DINNER).turns


def test_ones_own_modules_get_the_unified_format():
    seen = []

    class Nlu:
        def predict(self, utterance, context):
            seen.append(context)
            return [["inform", "hotel", "book people", 2], ["request", "taxi", "type", ""]]

    class Policy:
        def predict(self, state):
            seen.append(state)
            return [["book", "hotel", "", ""], ["inform", "hotel", "ref", "00000007"]]

    class Nlg:
        def generate(self, action):
            seen.append(action)
            return "Booked."

    said = replies("convlab", "Two.", "Thanks.", nlu=Nlu, policy=Policy, nlg=Nlg)
    assert (said[0].reply, said[0].state) == ("Booked.", {"hotel": {"people": "2"}})
    context, state, action = seen[3:]
    assert context == ["Two.", "Booked."]
    assert action == state["system_action"] == [["book", "hotel", "", ""], ["inform", "hotel", "ref", "00000007"]]
    assert state["user_action"] == [["inform", "hotel", "book people", "2"], ["request", "taxi", "type", ""]]
    assert (state["belief_state"]["hotel"]["book people"], state["request_state"]) == ("2", {"taxi": {"type": 0}})
    assert (state["history"][-2:], list(state["booked"])) == ([["sys", "Booked."], ["user", "Thanks."]], ["hotel"])


def test_ones_own_nlg_is_told_what_the_rule_policy_booked():
    said = replies("convlab", LINES[0], LINES[2], nlg=SimpleNamespace(generate=str))
    assert said[1].reply.startswith("[['book', 'restaurant', '', ''], ['inform', 'restaurant', 'ref', '000000")


@pytest.mark.parametrize("domain", ["hotel", "train"])
@pytest.mark.parametrize("intent", ["book", "offerbook", "nobook"])
def test_the_templates_have_words_for_ones_own_policys_bookings(intent, domain):
    assert replies("convlab", "Hi.", policy=SimpleNamespace(predict=lambda _: [[intent, domain, "", ""]]))[0].reply


class Foods:
    """A tracker that reads words, with a slot that the rule policy does not know."""

    def init_session(self):
        self.state = {"belief_state": {"restaurant": {"food": "", "mood": "jolly"}}}

    def update(self, text):
        if "phone" in text:
            self.state["user_action"] = [["request", "restaurant", "phone", ""]]
        else:
            self.state["belief_state"]["restaurant"]["food"] = text
        return self.state


@pytest.mark.parametrize("given", [Foods, Foods()])
def test_each_dialogue_has_its_own_copy_of_a_module(given):
    bot = ConvLabBot(nlu="none", dst=given)
    replies(bot, "korean")
    replies(bot, "thai", session="other")
    assert "01223308681" in replies(bot, "phone")[0].reply


def test_components_scores_the_modules_that_were_chosen():
    parts = bot_modules_of(ConvLabBot(nlu="none", dst=Foods, nlg=SimpleNamespace(generate=lambda acts: acts[0][3])))
    turns = [Turn(speaker=s, text=t) for s, t in [("user", "thai"), ("system", "Yes?"), ("user", "phone")]]
    assert [parts.track(each)["restaurant"]["food"] for each in (turns[:1], turns, turns[2:] + turns)] == ["thai"] * 3
    assert "food" not in parts.track(turns[2:])["restaurant"]
    assert (parts.understand, parts.say([Act("inform", "hotel", "area", "east")])) == (None, "east")
    assert bot_modules_of(ConvLabBot(policy="damd")).say is None


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"dst": "rules"}, InputError, r"system\.dst: `rules` is not .* Did you mean `rule`"),
        ({"nlg": "auto"}, InputError, "Use `auto_manual`"),
        ({"nlu": "none"}, InputError, "needs a tracker that reads words"),
        ({"nlg": "none"}, InputError, "needs a policy that writes words"),
        ({"policy": "damd", "nlg": "manual"}, InputError, "writes its own words"),
        ({"policy": "python:test_convlab:absent"}, InputError, r"system\.policy: Cannot load"),
        ({"policy": Foods}, SetupError, "should have a method `predict`; Foods has none"),
        ({"nlg": lambda acts: ""}, SetupError, r"system\.nlg: the module could not be made"),
        ({"dst": SimpleNamespace(update=lambda _: None)}, BotError, "should give a dict with `belief_state`"),
        ({"policy": SimpleNamespace(predict=lambda _: [["bye"]])}, BotError, "should give a list of .intent"),
        ({"policy": SimpleNamespace(predict=lambda _: []), "nlg": "none"}, BotError, "gave acts"),
    ],
)
def test_a_module_that_cannot_work_is_named(options, error, message):
    with pytest.raises(error, match=message):
        replies("convlab", "Hello.", **options)


def test_the_experiment_of_modules_names_only_bots_that_exist():
    cells = read_cells(Path(__file__).parents[1] / "examples" / "experiments" / "modules.yaml", {}, {})
    assert len([build_bot(cell.system.target, cell.system.options) for cell in cells.values()]) == 6
