"""A language model as the reader, and a reader of one's own."""

import json
from pathlib import Path

import pytest
from command import usergraph
from helpers import TEMPLATES, Scripted, replaying, saying, talk
from town import replying, scored_lines

from usergraph import InputError, load_run
from usergraph.reading import Outcome, Reading

HERE = Path(__file__).parent
RECORDED = json.loads((HERE / "recorded" / "reader.json").read_text())
TERMIN = {"tasks": [{"domain": "Termin", "intent": "verschieben", "booking": {"Tag": "Montag"}}]}
LOCKER = {"tasks": [{"domain": "locker", "intent": "rent", "booking": {"fee": "$15"}}]}


def noting(status, quote, **values):
    """A model that gives this outcome, and each slot's `(value, quote)`."""
    stated = [{"task": 0, "slot": s, "value": v, "quote": q, "role": "stated"} for s, (v, q) in values.items()]
    notes = {"outcomes": [{"task": 0, "status": status, "quote": quote}], "values": stated}
    return saying(json.dumps({"customer": {}, "assistant": notes}))


class Trusting:
    name = "trusting/1"

    async def read(self, request):
        turns = request.turns[request.start :]
        return [Reading(outcomes=[Outcome(status="done", quote=t.text)] * (t.speaker == "system")) for t in turns]


def test_a_large_models_verdicts_agree_with_the_bots_log_and_are_stored(tmp_path):
    played = RECORDED["dialogues"]
    transcripts = [{"id": each["id"], "trial": trial, "turns": each["turns"]} for trial, each in enumerate(played)]
    (tmp_path / "t.json").write_text(json.dumps(transcripts))
    with replaying(RECORDED["answers"]) as model:
        reader = ("--reader=openai:large", f"--set=reader.base_url={model.url}")
        goals = HERE.parent / "benchmarks" / "bots" / "car_hire.yaml"
        done = usergraph("score", "t.json", "--goals", goals, *reader, "--out=run", cwd=tmp_path)
        calls = len(model.requests)
        for flags in (reader, ()):
            assert usergraph("score", "run", *flags, cwd=tmp_path).returncode == 0, done.stderr
    dialogues = sorted(load_run(tmp_path / "run").dialogues, key=lambda dialogue: dialogue.trial)
    verdicts = [dialogue.success or dialogue.blame.party for dialogue in dialogues]
    assert verdicts == [each["truth"] == "correct" or "system" for each in played]
    assert calls == len(model.requests) == sum(len(each["turns"]) // 2 for each in played)


NOTATIONS = {
    "Montag": ("date", "Monday"),
    "Freitag": ("date", "Friday"),
    "月曜日": ("date", "Monday"),
    "月曜": ("date", "Monday"),
    "火曜日": ("date", "Tuesday"),
    "三台": ("number", "3"),
    "3": ("number", "3"),
    "4": ("number", "4"),
    "9時半": ("time", "09:30"),
    "09:30": ("time", "09:30"),
    "21:30": ("time", "21:30"),
}


def with_notations(model):
    """`model`, which also writes the values of `NOTATIONS` in standard notation."""

    def script(prompt, seed):
        asked = [pair for value, pair in NOTATIONS.items() if f'"value": "{value}"}}' in prompt]
        return json.dumps({"kind": asked[0][0], "standard": asked[0][1]}) if asked else model.script(prompt, seed)

    return Scripted(script=script, prompts=[])


@pytest.mark.parametrize(
    ("wanted", "booked", "success"),
    [
        ("三台", "3", True),
        ("三台", "4", False),
        ("9時半", "09:30", True),
        ("9時半", "21:30", False),
        ("月曜日", "月曜", True),
        ("月曜日", "火曜日", False),
    ],
)
def test_values_in_another_language_are_compared_by_their_standard_notation(wanted, booked, success):
    goal = {"language": "ja", "tasks": [{"domain": "自転車", "intent": "予約", "booking": {"内容": wanted}}]}
    model = with_notations(noting("done", "予約しました", 内容=(booked, booked)))
    assert scored_lines(["お願いします。", f"{booked}で予約しました。"], goal, model).success is success
    assert not [prompt for prompt in model.prompts if f'"{wanted}"' in prompt and f'"{booked}"' in prompt]


@pytest.mark.parametrize(("day", "success"), [("Montag", True), ("Freitag", False)])
def test_it_reads_any_language(day, success):
    model = with_notations(noting("done", "wurde verschoben", Tag=(day, day)))
    lines = ["Bitte verschieben Sie meinen Termin auf Montag.", f"Ihr Termin wurde verschoben, und zwar auf {day}."]
    assert scored_lines(lines, TERMIN, model).success is success


def test_a_quote_that_is_not_in_the_reply_is_no_evidence():
    model = noting("done", "It is rented", fee=("$15", "$15"))
    assert scored_lines(["Rent me a locker for $15.", "That is $15."], LOCKER, model).success is None


def test_the_model_cannot_mend_a_wrong_value():
    model = noting("done", "It is rented", fee=("$15", "$51"))
    assert scored_lines(["Rent me a locker for $15.", "It is rented for $51."], LOCKER, model).success is False


def test_the_model_is_told_no_wanted_value_no_expectation_and_no_secret():
    model, goal = noting("unclear", "Hm"), {"variables": {"api_key": "key-27182818"}, "expect": {"says": ["padlock"]}}
    scored_lines(["A locker, please.", "Hm, key-27182818."], LOCKER | goal, model)
    assert '"fee": "money"' in model.prompts[0]
    assert not [word for word in ("15", "padlock", "27182818") if word in model.prompts[0]]


def test_a_reader_that_fails_costs_no_transcript():
    dialogue = talk(saying("A locker. [END]"), replying("Done."), LOCKER, reader=saying("I am a teapot."))
    assert (dialogue.success, len(dialogue.turns)) == (None, 2)
    assert "The reader failed" in dialogue.unscored_reason


def test_a_reader_of_ones_own_decides():
    goal = {"description": "Rent a locker.", "expect": {"outcome": "done"}}
    dialogue = talk(saying("A locker. [END]"), replying("Hm."), goal, reader="python:test_model_reader:Trusting")
    assert (dialogue.success, dialogue.turns[1].reading.reader) == (True, "trusting/1")


def test_what_is_no_reader_is_refused():
    with pytest.raises(InputError, match="not a reader"):
        talk(None, goal=LOCKER, strategy=TEMPLATES, reader="locl")
