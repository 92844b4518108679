import json
import os
import subprocess
import time

import pytest
from command import COMMAND, ENVIRONMENT
from filelock import FileLock
from helpers import PIZZA, echo, saying, talk, texts, wanderer

from usergraph import InputError, load_run, simulate

WANDERING = {"strategy": "zero-shot", "model": "python:helpers:wanderer", "n": 24, "max_turns": 6}


def content(run):
    return [dialogue.model_dump(exclude={"seconds", "turn_seconds"}) for dialogue in run.dialogues]


def lines(folder):
    return (folder / "dialogues.jsonl").read_bytes().splitlines()


def short(out, **flags):
    defaults = {"strategy": "zero-shot", "model": saying("Bye."), "system": echo, "goals": [PIZZA], "trials": 3}
    return simulate(**defaults | flags, out=out)


@pytest.fixture(scope="module")
def one_by_one():
    return simulate(**WANDERING, concurrency=1)


def test_concurrency_changes_nothing_and_the_seed_everything(one_by_one):
    assert content(simulate(**WANDERING, concurrency=16)) == content(one_by_one)
    assert len({tuple(texts(dialogue)) for dialogue in one_by_one.dialogues}) > 16
    runs = [short(None, model=wanderer, trials=4, seed=seed).dialogues for seed in (0, 1)]
    assert len({tuple(texts(dialogue)) for run in runs for dialogue in run}) > 5


def test_the_agenda_user_repeats_at_any_concurrency():
    alone, together = (simulate(strategy="agenda", n=16, concurrency=concurrency) for concurrency in (1, 16))
    assert content(alone) == content(together)


def test_kill_9_and_resume_loses_none_and_repeats_none(one_by_one, tmp_path):
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in WANDERING.items() if key != "n"]
    command, environment = [COMMAND, "run", *flags, "-n24", f"--out={tmp_path}"], os.environ | ENVIRONMENT
    doomed = subprocess.Popen([*command, "--concurrency=2"], env=environment)
    while not (tmp_path / "dialogues.jsonl").exists() or len(lines(tmp_path)) < 5:
        assert doomed.poll() is None
        time.sleep(0.01)
    doomed.kill()
    doomed.wait()
    stored = len(load_run(tmp_path).dialogues)
    assert stored < 24
    resumed = subprocess.run(
        [*command, "--concurrency=16"], env=environment, capture_output=True, text=True, check=True
    )
    assert f"{stored} of 24 dialogues are already there" in resumed.stderr
    assert len(lines(tmp_path)) == 24
    assert content(load_run(tmp_path)) == content(one_by_one)
    assert json.loads((tmp_path / "summary.json").read_text()) | {"usage": 0} == one_by_one.summary | {"usage": 0}


@pytest.mark.parametrize(("cut", "rerun"), [(1, 0), (40, 1)])
def test_a_cut_last_line_is_mended(tmp_path, cut, rerun):
    short(tmp_path)
    file = tmp_path / "dialogues.jsonl"
    file.write_bytes(file.read_bytes()[:-cut])
    model = saying("Bye.")
    short(tmp_path, model=model, trials=4)
    assert (len(model.prompts), [json.loads(line)["id"] for line in lines(tmp_path)]) == (1 + rerun, ["pizza"] * 4)


def test_resuming_says_that_an_outages_failures_stay(tmp_path, capsys):
    def bot(message, session_id):
        return replies.pop()

    replies = ["Hello."]
    for _ in range(2):
        run = short(tmp_path, system=bot, model=saying("Bye. [END]"), concurrency=1)
    assert (run.summary["end_reasons"]["system_error"], len(lines(tmp_path))) == (2, 3)
    assert capsys.readouterr().err.count("no reply from the bot are kept: 2.") == 1


def test_the_simulators_errors_are_run_again_and_the_last_line_counts(tmp_path):
    first = short(tmp_path, model=saying("Bye.", ""), concurrency=1)
    assert (first.summary["scored"], first.summary["end_reasons"]["simulator_error"]) == (1, 2)
    second = short(tmp_path)
    assert (second.summary["end_reasons"], len(lines(tmp_path))) == ({"user_done": 3}, 5)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 1}, "seed was 0, now 1"),
        ({"trials": 2}, "trials was 3, now 2"),
        ({"set": {"strategy.level": 2}}, "strategy.level was not set, now 2"),
        ({"goals": [PIZZA | {"persona": "shy"}]}, "the contents of goals have changed"),
    ],
)
def test_a_different_run_is_refused_by_name_until_fresh(tmp_path, change, message):
    short(tmp_path)
    before = lines(tmp_path)
    with pytest.raises(InputError, match=message):
        short(tmp_path, **change)
    assert lines(tmp_path) == before
    assert short(tmp_path, **change, fresh=True).summary["requested"] == len(lines(tmp_path))


def test_bad_input_with_fresh_costs_nothing(tmp_path):
    short(tmp_path)
    with pytest.raises(InputError):
        short(tmp_path, fresh=True, model="nonsense")
    assert len(lines(tmp_path)) == 3


def test_a_second_run_on_the_same_folder_is_refused(tmp_path):
    with FileLock(tmp_path / ".lock"), pytest.raises(InputError, match="Another run is writing"):
        short(tmp_path)


def test_each_mean_has_its_own_denominator():
    def marks(dialogue):
        return {"success": dialogue.trial > 0, "book": [None, 0.5, 1.0][dialogue.trial], "note": "text"}

    scores = short(None, scorer=marks).summary["scores"]["marks"]
    found = [(scores[name]["mean"], scores[name]["n"]) for name in ("success", "book", "successful_turns")]
    assert (found, "note" in scores) == ([(2 / 3, 3), (0.75, 2), (2, 2)], False)


def test_a_newer_format_and_a_damaged_line_are_named(tmp_path):
    short(tmp_path)
    (tmp_path / "dialogues.jsonl").write_bytes(b"\n".join([b"{oops", *lines(tmp_path)]))
    with pytest.raises(InputError, match="line 1, is damaged"):
        load_run(tmp_path)
    (tmp_path / "run.json").write_text('{"format_version": 99}')
    with pytest.raises(InputError, match="newer usergraph"):
        load_run(tmp_path)


def test_two_scorers_of_one_name_are_both_kept():
    first, second = (lambda dialogue: {"n": 1}), (lambda dialogue: {"n": 2})
    scores = talk(saying("A pizza. [END]"), scorer=[first, second, first]).scores
    assert scores == {"<lambda>": {"n": 1}, "<lambda>_2": {"n": 2}}
