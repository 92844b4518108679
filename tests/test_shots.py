import io
import json
import re
import zipfile

import pytest
from command import usergraph
from helpers import PIZZA, Server, echo, saying, talk
from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings
from langchain_core.retrievers import BaseRetriever
from langchain_core.vectorstores import InMemoryVectorStore

from usergraph import Goal, InputError, simulate
from usergraph.inputs.transcript_files import read_transcripts
from usergraph.retrievers import FaissRetriever, JaccardRetriever, RandomRetriever, shot_documents
from usergraph.retrievers.jaccard import goal_shape, jaccard


def shot(name, description, domain, *slots):
    goal = {"description": description, "tasks": [{"domain": domain, "constraints": dict.fromkeys(slots, name)}]}
    return {"id": name, "goal": goal, "turns": [{"speaker": "user", "text": f"I am {name}. " + "la " * 40}]}


SHOTS = [
    shot("bus", "Catch a coach to the airport.", "bus", "size", "price"),
    shot("topping", "Order a calzone with mushrooms.", "pizza", "size", "topping"),
    shot("pizza", "Get a big pizza.", "pizza", "size", "price"),
    shot("twin", "Ask what a margherita costs.", "pizza", "size", "price"),
]


@pytest.fixture
def shots(tmp_path):
    (tmp_path / "shots.jsonl").write_text("\n".join(map(json.dumps, SHOTS)))
    return tmp_path / "shots.jsonl"


def ids(retriever, query="", **arguments):
    return [document.id for document in retriever.invoke(query, **arguments)]


def test_jaccard_is_domains_times_slots():
    one = Goal(tasks=[{"domain": "a", "constraints": {"x": 1, "y": 1}}, {"domain": "b", "requests": ["z"]}])
    other = Goal(tasks=[{"domain": "a", "constraints": {"x": 2}, "booking": {"w": 2}, "requests": ["z", "v"]}])
    assert jaccard(goal_shape(one), goal_shape(other)) == pytest.approx(1 / 2 * 2 / 5)
    assert jaccard(goal_shape(one), goal_shape(one)) == 1


def test_no_retriever_gives_a_goal_its_own_dialogue(shots):
    assert ids(JaccardRetriever.from_source(shots, k=3), goal=Goal(**PIZZA)) == ["twin", "topping", "bus"]
    renamed = Goal(id="other", tasks=SHOTS[3]["goal"]["tasks"])
    for kind in (JaccardRetriever, RandomRetriever, FaissRetriever):
        assert sorted(ids(kind.from_source(shots, k=9), "pizza", goal=renamed)) == ["bus", "pizza", "topping"]


def test_random_shots_follow_the_seed(shots):
    retriever = RandomRetriever.from_source(shots)
    assert ids(retriever, "x", seed=1) == ids(retriever, "x", seed=1)
    assert len({tuple(ids(retriever, "x", seed=seed)) for seed in range(20)}) > 5


def test_faiss_goes_by_meaning_and_builds_its_index_once(shots, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("USERGRAPH_CACHE", str(tmp_path / "cache"))
    for _ in range(2):
        assert ids(FaissRetriever.from_source(shots, k=1), "I need transport to my flight.") == ["bus"]
    assert capsys.readouterr().err.count("Goals: 4 of 4") == 1
    assert [file.name for file in (tmp_path / "cache").glob("*/*")] == ["index.faiss"]


def test_few_shot_makes_one_call_with_the_same_shots_each_turn(shots):
    model = saying("One", "Bye.")
    dialogue = talk(model, strategy={"name": "few-shot", "shots": shots, "retriever": "random"})
    first, second = (prompt.partition("### REQUIREMENTS")[0] for prompt in model.prompts)
    assert (first == second, first.count("### EXAMPLE")) == (True, 2)
    assert [f"CUSTOMER: I am {name}." in first for name in dialogue.turns[0].details["shots"]] == [True, True]


def test_overflow_drops_shots_whole_before_any_turn(shots, server):
    server.script = lambda request: f"Line {len(server.requests)} " + "la " * 20
    model = {"name": "openai:m", "base_url": server.url, "context_window": 560}
    talk(model, strategy={"name": "few-shot", "shots": shots}, max_turns=8)
    prompts = [request["messages"][0]["content"] for request in server.requests]
    kept = [(prompt.count("### EXAMPLE"), "Line 1 " in prompt) for prompt in prompts[1:]]
    assert list(dict.fromkeys(kept)) == [(2, True), (1, True), (0, True), (0, False)]
    assert all(p.count("### EXAMPLE") == p.count("la " * 39) and "size large" in p for p in prompts)


def test_any_langchain_retriever_will_do():
    class Fixed(BaseRetriever):
        def _get_relevant_documents(self, query):
            return [Document(f"Like: {query}", metadata={"turns": [{"speaker": "user", "text": "Ahoy"}]})]

    model = saying("Bye.")
    talk(model, strategy={"name": "few-shot", "retriever": Fixed()})
    assert "Like: You are looking for a pizza" in model.prompts[0]
    assert "CUSTOMER: Ahoy" in model.prompts[0]


def test_changed_shots_are_a_different_run(shots, tmp_path):
    talk(saying("Bye."), strategy={"name": "few-shot", "shots": shots}, out=tmp_path / "run")
    shots.write_text(json.dumps(SHOTS[0]))
    with pytest.raises(InputError, match="contents of the strategy's files"):
        talk(saying("Bye."), strategy={"name": "few-shot", "shots": shots}, out=tmp_path / "run")


def test_an_earlier_runs_successes(tmp_path):
    def odd(dialogue):
        return {"success": dialogue.id == "b"}

    goals = [{"id": name, "description": "A pizza."} for name in "abc"]
    simulate(strategy="zero-shot", model=saying("Bye."), system=echo, goals=goals, scorer=odd, out=tmp_path)
    assert [transcript.goal.id for transcript in read_transcripts(str(tmp_path))] == ["b"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.yaml", "\ufeff- Turns:\r\n  - Customer: Hi\r\n  - Bot: 12:15\r\n-\r\n"),
        (
            "a.json",
            '[[{"role": "system", "content": "Be nice"}, {"role": "user", "content": "Hi"},'
            ' {"role": "assistant", "content": "12:15"}]]',
        ),
        ("a.jsonl", '\n{"turns": [{"speaker": "USER", "text": "Hi"}, {"speaker": "system", "text": "12:15"}]}\n\n'),
    ],
)
def test_ones_own_transcripts(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    ((goal, turns, *_),) = read_transcripts(str(tmp_path / name))
    assert (goal.description, [(turn.speaker, turn.text) for turn in turns]) == (
        "Hi",
        [("user", "Hi"), ("system", "12:15")],
    )


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '[{"turns": [{"speaker": "narrator", "text": "x"}]}]', "dialogue 1: a turn needs a `speaker`"),
        ("a.json", '{"x": {"log": 3}}', "it needs `turns`"),
        ("a.json", "7", "it needs `turns`"),
        ("a.json", "[]", "holds no dialogues"),
        ("a.zip", "text", "as a zip of JSON"),
    ],
)
def test_bad_shots_are_explained(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        read_transcripts(str(tmp_path / name))


def test_the_public_corpora(data):
    original = read_transcripts(str(data / "multiwoz21" / "val.json.zip"))
    assert len(original) == 999
    assert not any("<span" in t.goal.description or " ." in t.turns[0].text[-2:] for t in original)
    assert any(task.fallback for t in original for task in t.goal.tasks)
    assert not any("invalid" in dict(task.values()) for t in original for task in t.goal.tasks)
    unified = read_transcripts(str(data / "multiwoz21" / "unified_sample.json"))
    task = unified[0].goal.tasks[0]
    assert (len(unified), task.booking["stay"], task.booking_fallback) == (10, "3", {"stay": "2"})
    sgd = read_transcripts(str(data / "sgd" / "dev"))
    assert (len(sgd), sgd[0].goal.tasks[0].domain, sgd[0].goal.tasks[0].intent) == (256, "ride sharing", "get ride")


class Hub(Server):
    """Serves one file as the Hugging Face hub does, or nothing."""

    content = None

    def respond(self, path, headers, body):
        if self.content and path == "/datasets/ConvLab/multiwoz21/resolve/main/data.zip":
            return 200, self.content, {"ETag": '"abc"', "X-Repo-Commit": "a" * 40}
        return 404, {}


def test_the_default_shots_come_from_the_hubs_training_split_or_it_says_what_else_will_do(server, tmp_path):
    def dialogue(split):
        goal = {"description": "Eat.", "inform": {"hotel": {"area": "north"}}, "request": {}}
        turns = [{"speaker": "user", "utterance": f"From the {split} split"}]
        return {"dataset": "multiwoz21", "data_split": split, "dialogue_id": split, "goal": goal, "turns": turns}

    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writing:
        writing.writestr("data/ontology.json", "{}")
        writing.writestr("data/dialogues.json", json.dumps([dialogue("test"), dialogue("train")]))
    flags = ["prompt", "--strategy=few-shot", "--model=openai:m", f"--set=model.base_url={server.url}"]
    with Hub() as hub:
        environment = {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)}
        missing = usergraph(*flags, env=environment)
        hub.content = archive.getvalue()
        found = usergraph(*flags, env=environment)
    assert missing.returncode == 3
    assert "cannot be reached" in missing.stderr
    assert "strategy.shots=PATH" in missing.stderr
    assert ("From the train split" in found.stdout, "test split" in found.stdout) == (True, False)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_vector_store_holds_shots_and_never_gives_a_goal_its_own(shots):
    from langchain_community.vectorstores import FAISS

    class Words(Embeddings):
        def embed_documents(self, texts):
            return list(map(self.embed_query, texts))

        def embed_query(self, text):
            return [weight * (word in text) for word, weight in (("pizza", 1.0), ("coach", 2.0), ("margherita", 3.0))]

    documents = shot_documents(shots)
    assert all(isinstance(value, str) for document in documents for value in document.metadata.values())
    store = FAISS.from_documents([*documents, *[documents[2]] * 3], Words())
    for retriever in (store, store.as_retriever(search_kwargs={"k": 7})):
        model = saying("Bye.")
        turn = talk(model, goal=SHOTS[2]["goal"], strategy={"name": "few-shot", "retriever": retriever}).turns[0]
        assert turn.details["shots"] == ["topping", "bus"]
        assert re.findall(r"CUSTOMER: I am (\w+)", model.prompts[0]) == ["topping", "bus"]
    broken = FAISS.from_documents([Document("Get a pizza.", metadata={"turns": ["Hi"]})], Words())
    wrong = [(broken, r"metadata\.turns\[1\]"), (InMemoryVectorStore(Words()), "is empty"), ("fais", "mean `faiss`")]
    for retriever, message in [*wrong, ("python:helpers:echo", "retriever or vector store, not function")]:
        with pytest.raises(InputError, match=message):
            talk(saying("Bye."), strategy={"name": "few-shot", "retriever": retriever})
