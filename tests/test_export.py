"""`usergraph export`, against OpenAI's types and ConvLab's own loaders."""

import json
from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile

import pytest
from command import usergraph
from helpers import PIZZA, TEMPLATES, BotServer, completion
from openai.types.chat import ChatCompletionMessageParam, ChatCompletionToolParam
from pydantic import TypeAdapter

from usergraph import load_goals, simulate
from usergraph.inputs.transcript_files import read_recorded
from usergraph.multiwoz.install import convlab_root
from usergraph.multiwoz.runtime import import_isolated

PROMPT = "You work in a shop."
HISTORY = [{"user": "Hello."}, {"assistant": "Welcome."}]
GOALS = [
    {"id": "kept", "script": ["What of W1?"], "persona": "in a hurry", "description": "Ask about order W1."}
    | {"history": HISTORY, "expect": {"says": "paid"}},
    {"id": "lost", "script": ["And W2?"], "expect": {"says": "refunded"}},
]


def shopkeeper(path, body):
    status, answer = completion("It is paid.")
    if body["messages"][-1]["role"] == "user":
        functions = [{"name": "get_order", "arguments": json.dumps({"order": order})} for order in ("W1", "W9")]
        calls = [{"id": str(n), "type": "function", "function": function} for n, function in enumerate(functions)]
        answer["choices"][0]["message"] = {"role": "assistant", "content": None, "tool_calls": calls}
    return status, answer


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """The folder, and the last request that the bot's model got for the first goal."""
    folder = tmp_path_factory.mktemp("shop")
    (folder / "prompt.md").write_text(PROMPT)
    with BotServer(shopkeeper) as server:
        system = {"name": "openai:m", "base_url": server.url, "prompt_file": str(folder / "prompt.md")}
        simulate(system=system, environment="python:shop:shop", goals=GOALS, concurrency=1, out=folder / "run")
    return folder, server.requests[1].body


def exported(*arguments):
    done = usergraph("export", *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_bots_example_holds_what_its_model_was_sent(shop):
    folder, request = shop
    (example,) = map(json.loads, exported(folder / "run", "--format=openai", "--only-successful").splitlines())
    messages = example["messages"]
    validated = TypeAdapter(list[ChatCompletionMessageParam]).validate_python(messages)
    assert [call["type"] for message in validated for call in message.get("tool_calls", [])] == ["function"] * 2
    assert TypeAdapter(list[ChatCompletionToolParam]).validate_python(example["tools"]) == request["tools"]
    said = [
        [(each["role"], each["content"]) for each in side if each.get("content")]
        for side in (messages, request["messages"])
    ]
    assert said[0] == [*said[1], ("assistant", "It is paid.")]
    assert [message.get("weight") for message in messages if message["role"] == "assistant"] == [0, None, None, None]
    for asked, answered, order in zip(messages[4:8:2], messages[5:8:2], ("W1", "W9"), strict=True):
        (call,) = asked["tool_calls"]
        assert (call["id"], json.loads(call["function"]["arguments"])) == (answered["tool_call_id"], {"order": order})


def test_the_user_as_the_assistant_has_its_goal_and_none_of_the_bots_tools(shop):
    kept, lost = map(json.loads, exported(shop[0] / "run", "--format=openai", "--assistant=user").splitlines())
    prompt, *rest = kept["messages"]
    assert prompt["content"].endswith("Who you are: in a hurry\nAsk about order W1.")
    assert rest == [
        {"role": "assistant", "content": "Hello.", "weight": 0},
        {"role": "user", "content": "Welcome."},
        {"role": "assistant", "content": "What of W1?"},
    ]
    assert list(lost) == ["messages"]


def test_nothing_is_overwritten_unasked_and_no_input_at_all(shop, tmp_path):
    folder, mine = shop[0], tmp_path / "mine.jsonl"
    mine.write_text("mine")
    (tmp_path / "link").symlink_to(folder / "run" / "dialogues.jsonl")
    for out, *more in ([mine, "--fresh"], [tmp_path / "link", "--fresh"], [folder / "prompt.md", "--fresh"]):
        before = out.read_text()
        done = usergraph("export", folder / "run", "--format=openai", "--out", out, *more)
        assert (done.returncode, out.read_text()) == (2, before)
    for name, format_ in {"mine.jsonl": "openai", "all.json": "convlab", "data.zip": "convlab"}.items():
        (tmp_path / name).unlink(missing_ok=True)
        command = ["export", folder / "run", "--format", format_, "--out", tmp_path / name]
        assert [usergraph(*command, *more).returncode for more in ([], [], ["--fresh"])] == [0, 2, 0]
    assert [transcript.turns[-1].text for transcript in read_recorded(mine, "test")[0]] == ["It is paid."] * 2


def test_an_export_of_nothing_is_refused_and_leaves_no_file(tmp_path):
    stored = Path(__file__).parent / "stored" / "format-1"
    done = usergraph("export", stored, "--format=openai", "--only-successful", "--out", tmp_path / "out.jsonl")
    assert (done.returncode, "failed or not scored: 1" in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


@pytest.fixture(scope="module")
def loaders():
    """ConvLab's module, without the libraries that only its other functions need."""
    absent = {"convlab.util.file_util": {"cached_path": None}, "torch": {}}
    absent |= {"sentence_transformers": {"SentenceTransformer": None, "util": None}}
    absent |= {"convlab.util": {"__path__": [str(convlab_root() / "convlab" / "util")]}}
    with patch("usergraph.multiwoz.runtime._stand_ins", dict):
        return import_isolated({"it": "util.unified_datasets_util"}, absent).it


def shapes(dialogues):
    """The keys of each kind of thing, and how each slot's values are filed."""
    turns = [turn for dialogue in dialogues for turn in dialogue["turns"]]
    acts = [(kind, act) for turn in turns for kind, acts in turn["dialogue_acts"].items() for act in acts]
    keys = {(turn["speaker"], *turn) for turn in turns} | {(kind, *act) for kind, act in acts}
    keys |= {(domain, *sorted(slots)) for turn in turns for domain, slots in turn.get("state", {}).items()}
    return keys, {(act["domain"], act["slot"]): kind for kind, act in acts if kind != "binary"}


@pytest.fixture(scope="module")
def multiwoz(tmp_path_factory):
    folder = tmp_path_factory.mktemp("multiwoz")
    run = simulate(strategy="agenda", n=3, out=folder / "run")
    exported(folder / "run", "--format=convlab", "--out", folder / "data.zip")
    return run, folder / "data.zip"


def test_convlabs_loaders_read_it(multiwoz, loaders, monkeypatch):
    run, archive = multiwoz
    monkeypatch.setattr(loaders, "download_unified_datasets", lambda *_: archive)
    dataset, ontology = loaders.load_dataset("usergraph"), loaders.load_ontology("usergraph")
    said = [turn for dialogue in run.dialogues for turn in dialogue.turns if turn.speaker == "user"]
    samples = loaders.load_nlu_data(dataset)["train"]
    assert [sample["utterance"] for sample in samples] == [turn.text for turn in said]
    assert [sum(map(len, sample["dialogue_acts"].values())) for sample in samples] == [len({*t.acts}) for t in said]
    states = [sample["state"] for sample in loaders.load_dst_data(dataset)["train"]]
    assert len(states) == len(said)
    assert all({domain: dict.fromkeys(slots, "") for domain, slots in s.items()} == ontology["state"] for s in states)
    booked = [turn["booked"] for turn in loaders.load_policy_data(dataset)["train"]]
    references = {entry["reference"] for each in booked for made in each.values() for entry in made}
    assert references == {act.value for d in run.dialogues for t in d.turns for act in t.acts if act.slot == "ref"} - {
        ""
    }
    assert any("[(" in placeholder for placeholder in loaders.create_delex_data(dataset)[1])  # It checks each span.
    categorical = [act for sample in samples for act in sample["dialogue_acts"]["categorical"]]
    assert categorical
    for act in categorical:
        assert act["value"] in ontology["domains"][act["domain"]]["slots"][act["slot"]]["possible_values"]


def test_it_has_the_shape_of_convlabs_own_data(multiwoz, data):
    sample = json.loads((data / "multiwoz21" / "unified_sample.json").read_text())
    with ZipFile(multiwoz[1]) as archive:
        ours = json.loads(archive.read("data/dialogues.json"))
    (keys, kinds), (their_keys, their_kinds) = shapes(ours), shapes(sample)
    assert keys <= their_keys | {("non-categorical", "intent", "domain", "slot", "value")}
    assert {kinds[slot] == their_kinds[slot] for slot in kinds.keys() & their_kinds.keys()} == {True}
    assert ours[0].keys() >= sample[0].keys()


def test_goals_of_other_domains_come_back_as_they_were(tmp_path):
    table = {"domain": "table", "booking": {"day": "friday"}, "booking_fallback": {"day": "sunday"}}
    goal = PIZZA | {"tasks": [*PIZZA["tasks"], table]}
    simulate(strategy=TEMPLATES, system="python:helpers:echo", goals=[goal], max_turns=1, out=tmp_path / "run")
    (tmp_path / "out.json").write_text(exported(tmp_path / "run", "--format=convlab"))
    assert load_goals(tmp_path / "out.json")[0].tasks == load_goals([goal])[0].tasks
    first = json.loads((tmp_path / "out.json").read_text())[0]["turns"][0]
    (size,) = first["dialogue_acts"]["non-categorical"]
    assert (first["utterance"][size["start"] : size["end"]], first["state"]["pizza"]["size"]) == ("large", "large")
