import json
import re

import pytest
from command import usergraph
from helpers import Scripted, saying, texts
from town import CABIN, COACH, WRITTEN, replying

from usergraph import simulate
from usergraph.values.text import words

HELPFUL = ["Otter Lodge has a lake view.", "I have booked it.", "The phone is 0155501001.", "Goodbye."]
ONTOLOGY = json.loads(json.dumps(WRITTEN))
ONTOLOGY["domains"]["cabin"]["slots"]["name"] = {"values": ["Otter Lodge", "Pine Nook"]}


def play(*replies, tasks=(CABIN,), model=None, goal=None, max_turns=20, **options):
    strategy = {"name": "grounded", "phrasing": "model" if model else "template", **options}
    goals = [{"id": "g", "tasks": list(tasks), **(goal or {})}]
    bot = replying(*replies)
    run = simulate(strategy=strategy, model=model, system=bot, goals=goals, ontology=ONTOLOGY, max_turns=max_turns)
    return run.dialogues[0]


def moves(dialogue):
    return [turn.details["move"] for turn in dialogue.turns if turn.speaker == "user"]


def test_a_goal_is_followed_to_its_end():
    done = play(*HELPFUL)
    assert moves(done) == ["open", "book", "request", "goodbye"]
    assert (done.success, done.end_reason) == (True, "user_done")


@pytest.mark.parametrize(
    ("reply", "move", "said"),
    [
        ("Pine Nook has a forest view.", "correct", "lake"),
        ("There is no such cabin.", "fallback", "forest"),
        ("For how many people?", "answer", "2 people"),
        ("Do you want a sauna?", "answer", "sauna"),
        ("What is your member number?", "answer", "A-204"),
        ("I did not understand.", "open", "lake"),
    ],
)
def test_the_next_move_follows_from_the_reply(reply, move, said):
    task = CABIN | {"fallback": {"view": "forest"}}
    done = play(reply, tasks=[task], goal={"facts": {"member number": "A-204"}}, max_turns=2)
    assert moves(done)[1] == move
    assert said in done.turns[2].text


def test_a_refused_booking_falls_back():
    done = play(
        HELPFUL[0], "I cannot book that.", *HELPFUL[1:], tasks=[CABIN | {"booking_fallback": {"day": "monday"}}]
    )
    assert "Monday" in done.turns[4].text
    assert done.success


@pytest.mark.parametrize(("options", "turns"), [({}, 6), ({"impatient": True}, 3), ({"patience": 0}, 2)])
def test_the_user_gives_up_when_its_patience_is_spent(options, turns):
    done = play("I did not understand.", **options)
    assert (len(moves(done)), done.end_reason, done.blame.party) == (turns, "user_gave_up", "system")


def test_what_one_task_taught_is_used_in_the_next():
    coach = COACH | {"constraints": {"origin": "aldport", "destination": {"from": "cabin.name"}}}
    done = play(*HELPFUL[:3], "There is a coach from Aldport.", "The fare is 9 euros.", "Bye.", tasks=[CABIN, coach])
    assert "to Otter Lodge" in done.turns[6].text
    assert done.success


def test_a_bad_draft_is_written_again_and_never_sent():
    done = play("Hm.", model=saying("I need a cabin with a forest view.", "Any cabin by the lake?"), max_turns=1)
    turn = done.turns[0]
    assert (turn.source, turn.tokens.calls) == ("retry", 2)
    assert turn.text.lower().endswith("any cabin by the lake?")
    assert "adds view forest" in turn.details["rejected"][0]["problems"]


def test_a_model_that_never_complies_costs_only_the_wording():
    done = play(*HELPFUL, model=saying("How can I help you today?"), tries=2)
    assert {(turn.source, turn.tokens.calls) for turn in done.turns[::2]} == {("template", 2)}
    assert done.success


def test_the_model_sees_the_move_and_the_persona_and_not_the_rest_of_the_goal():
    model = saying("Any cabin by the lake?")
    play("Hm.", model=model, goal={"persona": "A retired sailor."}, max_turns=1)
    assert "A retired sailor." in model.prompts[0]
    assert "lake" in model.prompts[0]
    assert "friday" not in model.prompts[0].lower()


def test_a_chat_model_may_write_out_the_whole_list():
    def whole_list(prompt, _):
        return "\n".join(re.findall(r"(?m)^\d\. .+", prompt)) + "\n5. Any cabin by the lake?"

    turn = play("Hm.", model=Scripted(script=whole_list, prompts=[]), max_turns=1).turns[0]
    assert (turn.source, turn.details["copied"]) == ("model", False)
    assert turn.text.lower().endswith("any cabin by the lake?")


def test_a_model_can_read_a_reply_that_the_rules_cannot():
    task, idiom = CABIN | {"fallback": {"view": "forest"}}, "You are out of luck there."
    outcome = {"task": 0, "status": "unavailable", "quote": "out of luck"}
    reader = saying(json.dumps({"customer": {}, "assistant": {"outcomes": [outcome]}}))
    assert moves(play(idiom, tasks=[task], max_turns=2))[1] == "book"
    done = play(idiom, tasks=[task], max_turns=2, model=reader, phrasing="template", reading="model")
    assert moves(done)[1] == "fallback"


def test_difficult_users_differ_in_their_words_and_keep_the_goal():
    def length(dialogue):
        return len(words(" ".join(texts(dialogue, "user"))))

    plain, terse, typos = play(*HELPFUL), play(*HELPFUL, terse=True), play(*HELPFUL, typos=True)
    fickle = play("Try Pine Nook.", *HELPFUL, changes_mind=True, terse=True, typos=True)
    hasty = play(" ".join(HELPFUL[:3]), "Bye.", all_at_once=True)
    assert length(terse) < length(plain) * 0.7
    assert texts(typos) != texts(plain)
    assert moves(fickle)[:2] == ["open", "change"]
    assert moves(hasty) == ["open", "goodbye"]
    assert [(d.success, d.slips) for d in (terse, typos, fickle, hasty)] == [(True, [])] * 4


def test_it_nests():
    strategy = {"name": "ensemble", "members": [{"name": "grounded", "phrasing": "template"}] * 2}
    goals = [{"tasks": [CABIN]}]
    run = simulate(strategy=strategy, model=saying(""), system=replying(*HELPFUL), goals=goals, ontology=ONTOLOGY)
    assert run.summary["success"]["rate"] == 1


def test_it_needs_no_convlab_and_can_be_played_against(tmp_path):
    (tmp_path / "goals.json").write_text(json.dumps([{"tasks": [CABIN]}]))
    (tmp_path / "ontology.json").write_text(json.dumps(ONTOLOGY))
    flags = ["--goals=goals.json", "--ontology=ontology.json", "--set=strategy.phrasing=template", "--json"]
    cache = {"USERGRAPH_CACHE": str(tmp_path / "cache")}
    done = usergraph("chat", *flags, cwd=tmp_path, env=cache, input="\n".join(HELPFUL) + "\n")
    assert json.loads(done.stdout)["success"]["rate"] == 1
    assert "msgpack" not in done.stderr
    assert not (tmp_path / "cache").exists()


def test_by_template_it_does_nearly_as_well_as_convlabs_own_user():
    agenda, grounded = (
        simulate(strategy=s, n=40).summary for s in ("agenda", {"name": "grounded", "phrasing": "template"})
    )
    assert (
        grounded["scores"]["convlab"]["success"]["mean"] >= 0.8 * agenda["scores"]["convlab"]["success"]["mean"] > 0.5
    )
    assert grounded["blame"].get("simulator", 0) <= 2


def test_the_local_model_phrases_most_turns_and_seldom_slips():
    """Its text differs from run to run, and one dialogue in a hundred has a slip."""
    run = simulate(goals={"name": "multiwoz", "max_domains": 1}, n=3, seed=5)
    sources = [turn.source for dialogue in run.dialogues for turn in dialogue.turns[::2]]
    assert sources.count("template") < len(sources) / 3
    assert sum(not dialogue.slips for dialogue in run.dialogues) >= 2
