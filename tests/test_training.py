"""`usergraph train`, on the real networks. The language model has two layers of the real one's, to be quick."""

import json
import random

import pytest
import torch
import transformers
from helpers import TEMPLATES, chat_with

from usergraph import InputError, simulate
from usergraph.cli.train import TrainablePart, train
from usergraph.corpora.sgd import sgd_ontology
from usergraph.experiments.components import score_components
from usergraph.preparation.settings import make_settings
from usergraph.reading import Outcome, Question, Reading, Value
from usergraph.schema.ontology import Ontology
from usergraph.support.threads import run_coroutine
from usergraph.training import blackboard, loop, user
from usergraph.training.adapters import Recipe, with_adapter
from usergraph.training.blackboard import BASE, training_sequences
from usergraph.training.folder import AdapterFolder
from usergraph.training.language_model import Span, load_causal_model, pack, pack_loss
from usergraph.training.reader import fitting, from_run
from usergraph.training.reader.from_run import examples_in
from usergraph.training.user import keeps_details

SLOTS = [{"name": name, "possible_values": []} for name in ("destination", "fare")]
INTENT = {"name": "GetRide", "required_slots": ["destination"], "optional_slots": {}, "is_transactional": True}
SCHEMA = [{"service_name": "Rides_1", "slots": SLOTS, "intents": [INTENT]}]


def turn(speaker, utterance, *acts, **more):
    actions = [{"act": act, "slot": slot, "values": values, "canonical_values": values} for act, slot, *values in acts]
    return {"speaker": speaker, "utterance": utterance, "frames": [{"service": "Rides_1", "actions": actions, **more}]}


def state(*asked):
    return {"active_intent": "GetRide", "requested_slots": [*asked], "slot_values": {"destination": ["pier", "Pier 9"]}}


CALL = {"service_call": {"method": "GetRide", "parameters": {"destination": "Pier 9"}}}
RIDE = {
    "dialogue_id": "1",
    "services": ["Rides_1"],
    "turns": [
        turn("USER", "To Pier 9.", ("INFORM", "destination", "Pier 9"), state=state()),
        turn("SYSTEM", "Booked.", ("NOTIFY_SUCCESS", ""), **CALL, service_results=[{"fare": "14"}]),
        turn("USER", "How much?", ("REQUEST", "fare"), state=state("fare")),
        turn("SYSTEM", "It is $14.", ("INFORM", "fare", "$14")),
    ],
}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    transformers.AutoModelForCausalLM.from_pretrained(BASE, num_hidden_layers=2).save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(BASE).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def corpus(tmp_path):
    (folder := tmp_path / "sgd").mkdir()
    (folder / "schema.json").write_text(json.dumps(SCHEMA))
    (folder / "dialogues_001.json").write_text(json.dumps([RIDE]))
    return folder


def test_texts_in_a_tree_have_the_loss_that_each_has_alone(small):
    texts = [[Span(f"The sky is {colour}, and"), Span(" so is the sea", True)] for colour in ("blue", "dark grey")]
    stock, losses = transformers.AutoModelForCausalLM.from_pretrained(small, dtype=torch.float32), []
    for alone in (pack([text], small) for text in texts):
        ids = torch.tensor([alone.tokens])
        losses.append(stock(ids, labels=ids.masked_fill(torch.arange(ids.shape[1]) < ids.shape[1] - 4, -100)).loss)
    both = pack(texts, small)
    assert both.tokens.count(both.tokens[0]) == 1
    assert pack_loss(load_causal_model(small), both).item() == pytest.approx(sum(losses).item() / 2, rel=1e-4)


def test_a_training_that_is_stopped_resumes_to_the_same_weights(tmp_path, small):
    packs = [pack([[Span("Count:"), Span(f" {n} and {n + 1}", True)]], small) for n in range(4)]

    def run(name, stop_at=None):
        job, recipe, seen = loop.TrainingJob(AdapterFolder(tmp_path / name)), Recipe("all-linear"), []
        network = with_adapter(load_causal_model(small), recipe)

        def loss_of(packed):
            if len(seen) == stop_at:
                raise KeyboardInterrupt
            seen.append(packed)
            return pack_loss(network, packed)

        assert not job.folder.is_finished(job.fingerprint(small, packs))
        loop.train_adapter(network, packs, loss_of, recipe, job)
        return seen, (tmp_path / name / "adapter_model.safetensors").read_bytes()

    with pytest.raises(KeyboardInterrupt):
        run("stopped", stop_at=2)
    assert run("stopped") == (packs[2:], run("whole")[1])
    assert sorted(file.name for file in (tmp_path / "stopped").iterdir()) == [
        "adapter_config.json",
        "adapter_model.safetensors",
        "training.json",
    ]


def test_a_folder_is_replaced_only_if_it_is_a_trainings_and_that_is_asked_for(tmp_path):
    AdapterFolder(tmp_path / "ours").is_finished({"data": "a"})
    with pytest.raises(InputError, match="other data"):
        AdapterFolder(tmp_path / "ours").is_finished({"data": "b"})
    assert not AdapterFolder(tmp_path / "ours", fresh=True).is_finished({"data": "b"})
    (tmp_path / "training.json").write_text('{"mine": 1}')
    with pytest.raises(InputError, match="did not write"):
        AdapterFolder(tmp_path, fresh=True).is_finished({"data": "b"})
    assert (tmp_path / "training.json").read_text() == '{"mine": 1}'


def test_a_turns_sequence_has_its_state_call_results_action_and_response():
    always = type("Always", (random.Random,), {"random": lambda self: 0.2})()
    _, booking, asking = training_sequences(RIDE, Ontology.model_validate(sgd_ontology(SCHEMA)), ["ride"], always)
    given = ["".join(span.text for span in text).partition("acts:")[2] for text in (booking, asking)]
    assert "sets: destination=Pier 9\n" in given[0]
    assert "call: get ride\nresults: 1 found; fare=14\naction: notify_success\nresponse: Booked.\n" in given[0]
    assert given[1].startswith(" request\nintent: get ride\nsets: none\nasks: fare\nstate: destination=Pier 9\n")
    assert given[1].endswith("call: none\nresults: fare=14\naction: inform fare=$14\nresponse: It is $14.\n")
    assert not any("fare=14" in span.text for span in asking if span.is_target)


def test_a_tuned_blackboard_does_what_it_was_taught(tmp_path, corpus, small, monkeypatch):
    monkeypatch.setattr(blackboard, "_TURNS_ANSWERED", 1)
    monkeypatch.setattr(blackboard, "RECIPE", Recipe("all-linear", learning_rate=5e-3))
    train(TrainablePart.BLACKBOARD, corpus, tmp_path / "board", model=f"hf:{small}", epochs=50)
    system = {"name": "blackboard", "adapter": str(tmp_path / "board")}
    found = run_coroutine(score_components(corpus, make_settings({"system": system}), generates_history=True))
    measures = ("joint_goal_accuracy", "joint_parameter_accuracy", "joint_action_accuracy")
    assert [found[name]["rate"] for name in measures] == [1, 1, 1]
    [reply] = chat_with(system, "To Pier 9.", ontology=sgd_ontology(SCHEMA))
    assert reply.tool_calls == [{"name": "get ride", "arguments": {"destination": "Pier 9"}}]


def test_a_tuned_user_talks_like_its_transcripts(tmp_path, small, monkeypatch):
    goal = {"description": "Order a pizza."}
    (file := tmp_path / "chats.json").write_text(json.dumps([{"goal": goal, "turns": [{"user": "yo pizza plz"}]}]))
    monkeypatch.setattr(user, "RECIPE", Recipe("all-linear", learning_rate=5e-3))
    train(TrainablePart.USER, file, tmp_path / "user", model=f"hf:{small}", epochs=12)
    model = {"name": f"hf:{small}", "temperature": 0, "adapter": str(tmp_path / "user")}
    run = simulate(strategy="zero-shot", model=model, system=lambda *_: "Hello.", goals=[goal], max_turns=1)
    assert run.dialogues[0].turns[0].text == "yo pizza plz"
    assert not (tmp_path / "user" / "plain-wordings.json").exists()


@pytest.mark.parametrize(
    ("wording", "is_kept"),
    [("I need a table for 2 tonight.", True), ("I need a table for 4 tonight.", False), ("2, please.", False)],
)
def test_a_plain_wording_is_kept_only_with_the_messages_details(wording, is_kept):
    assert keeps_details("need table 2 tonight plz", wording) is is_kept


class Teacher:
    name = "teacher/1"

    async def read(self, request):
        read = Reading(
            outcomes=[Outcome(status="put_off", task=0, quote="Zorbled for Ann")],
            values=[Value(slot="holder", value="Ann", role="result", task=0, domain="card", quote="Ann")],
            questions=[Question(kind="open", task=0, quote="Which Annual pass is it?")],
        )
        return [read if turn.speaker == "system" else Reading() for turn in request.turns[request.start :]]


def read_run(out, reader):
    goal = {"tasks": [{"domain": "card", "intent": "freeze", "constraints": {"holder": "Ann"}}]}
    reply = "**Zorbled** for Ann. Which Annual pass is it?"
    return simulate(strategy=TEMPLATES, system=lambda *_: reply, goals=[goal], reader=reader, max_turns=1, out=out)


def test_a_stored_reading_labels_the_reply(tmp_path):
    run = read_run(tmp_path / "run", Teacher())
    [example] = examples_in(run.dialogues[0], Ontology.model_validate(run.record["ontology"]))
    spans = {(span.label, example.query.lines[0].text[span.start : span.end], span.start) for span in example.spans}
    assert example.outcomes == ("put_off",)
    assert spans == {
        ("evidence", "Zorbled for Ann", 0),
        ("stated", "Ann", 12),
        ("open", "Which Annual pass is it?", 17),
    }


def test_a_tuned_reader_learns_a_wording_that_local_does_not_know(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "_BATCH", 1)
    monkeypatch.setattr(from_run, "_GENERAL_EXAMPLES_FOR_EACH", 0)
    read_run(tmp_path / "run", Teacher())
    train(TrainablePart.READER, tmp_path / "run", tmp_path / "reader", epochs=8)
    readers = ("local", {"name": "local", "adapter": str(tmp_path / "reader")})
    readings = (read_run(None, reader).dialogues[0].turns[1].reading for reader in readers)
    assert [any(outcome.status == "put_off" for outcome in each.outcomes) for each in readings] == [False, True]


@pytest.mark.parametrize(
    ("what", "data", "options", "told"),
    [
        ("reader", "run", {}, "nothing to teach"),
        ("blackboard", "run", {}, "schema.json"),
        ("user", "run", {"model": "openai:gpt"}, "runs here"),
        ("user", "missing.json", {}, "does not exist"),
        ("user", "run", {"epochs": 0}, "above 0"),
    ],
)
def test_bad_input_is_named(tmp_path, what, data, options, told):
    read_run(tmp_path / "run", "rules")
    with pytest.raises(InputError, match=told):
        train(TrainablePart(what), tmp_path / data, tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()
