import random
from collections import Counter

import pytest
from command import usergraph
from helpers import EXAMPLES, Scripted, texts

from usergraph import Act, InputError, Turn, load_run, simulate
from usergraph.corpora.ratings import CatalogueItem, read_items
from usergraph.nodes.recommender.interaction import ActionOutcome, InteractionModel, action_outcomes
from usergraph.nodes.recommender.replies import parse_recommender_reply
from usergraph.nodes.recommender.taste import Taste
from usergraph.reading.titles import Titles

MOVIES = EXAMPLES / "movies"
USER = {"name": "recommender", "dialogues": MOVIES / "dialogues.json", "ratings": MOVIES / "ratings.csv"}
TITLES = Titles(read_items(MOVIES / "movies.csv").values())


@pytest.fixture(autouse=True)
def examples_at_hand(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES.parent)


def against(bot, n=1, **options):
    system = f"python:examples.movies.bot:{bot}" if isinstance(bot, str) else bot
    return simulate(strategy=USER | options.pop("strategy", {}), system=system, n=n, **options)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Try the matrix (1999) or Airplane! (1980).", ["The Matrix (1999)", "Airplane! (1980)"]),
        ('How about Moon, or "heat"?', ["Moon (2009)", "Heat (1995)"]),
        ("Speed is not the thing. Get out the popcorn.", []),
    ],
)
def test_titles_are_told_from_everyday_words(text, found):
    assert [item.title for item in TITLES.read(text)[0]] == found


def test_labels_are_read_despite_typos():
    pairs = [("user", "Non-disclose"), ("system", "Clairfy"), ("user", "..."), ("user", "Note-dislike")]
    pairs += [("system", "Fail"), ("system", "Show"), ("user", "Refien")]
    read = action_outcomes([Turn(speaker=speaker, text="", acts=[Act(label)]) for speaker, label in pairs])
    assert read == [("disclose", "request"), ("note", "fail"), ("reveal", "answer")]


def test_cir6_follows_the_action_and_qrfa_the_agents_reply():
    asked = [ActionOutcome("disclose", "request"), ActionOutcome("reveal", "answer"), ActionOutcome("note", "answer")]
    told, rng = [ActionOutcome("disclose", "answer"), ActionOutcome("note", "answer")], random.Random(0)

    def after(kind, answer):
        return Counter(
            InteractionModel([asked, told], kind).draw(ActionOutcome("disclose", answer), rng) for _ in range(200)
        )

    assert after("cir6", "request").keys() == after("cir6", "answer").keys() == {"reveal", "note"}
    assert (after("qrfa", "request").keys(), after("qrfa", "answer").keys()) == ({"reveal"}, {"note", "complete"})


def test_a_knowledge_graph_infers_from_attributes_and_single_items_do_not():
    rated = {CatalogueItem(f"{genre} {n}", (genre,)): stars for genre, stars in (("a", 5), ("b", 1)) for n in range(3)}
    unseen = {genres: [CatalogueItem(f"new {n}", tuple(genres)) for n in range(20)] for genres in ("a", "b", "ab")}
    pkg, single = Taste("1", rated, "pkg"), Taste("1", rated, "single")
    assert [set(map(pkg.likes, items)) for items in unseen.values()] == [{True}, {False}, {False}]
    assert (set(map(single.likes, unseen["a"])), pkg.opinions[False][0]) == ({True, False}, "b")


@pytest.mark.parametrize("options", [{}, {"interaction": "qrfa", "preferences": "single"}])
def test_one_person_never_holds_two_opinions_of_a_thing(options):
    goals, opinions = [{"description": "A film.", "facts": {"user": 3}}], set()
    for dialogue in against("at_random", goals=goals, trials=30, strategy=options).dialogues:
        for turn in (t for t in dialogue.turns[::2] if t.details["action"] in ("disclose", "reveal", "note")):
            items, attributes, rest = TITLES.read(turn.text)
            opinions |= {(thing, any(no in rest for no in ("n't", "not ", "no "))) for thing in (*items, *attributes)}
    assert len(opinions) == len(dict(opinions)) > 10
    assert set(dict(opinions).values()) == {True, False}


def test_a_recommender_that_listens_is_ranked_above_one_that_does_not():
    good, bad = (against(bot, 30).summary["scores"]["recommender"] for bot in ("personalised", "at_random"))
    assert (good["reward"]["mean"] > bad["reward"]["mean"], good["liked"]["low"] > bad["liked"]["high"]) == (True, True)


def test_reward_and_success_rate_are_as_defined():
    def deaf_to_questions(message, session_id):
        return "Sorry, I don't understand." if "?" in message else "What else do you enjoy?"

    dialogues = against(deaf_to_questions, 5, max_turns=6).dialogues
    assert {"?" in turn.text for dialogue in dialogues for turn in dialogue.turns[::2]} == {True, False}
    for dialogue in dialogues:
        tried = [(turn.details["action"], "?" not in turn.text) for turn in dialogue.turns[::2]]
        fitting = [action for action, is_heard in tried if is_heard and action not in ("inquire", "navigate")]
        reward = max(20 - 4 * len(dict(tried).keys() - set(fitting)) - len(tried), 0)
        assert dialogue.scores["recommender"] == {
            "reward": reward,
            "success_rate": len(fitting) / len(tried),
            "liked": None,
        }
        assert (dialogue.success, dialogue.blame.party) == (False, "system")


def test_a_models_wording_is_used_only_if_it_says_the_same():
    def write(prompt, seed):
        example = prompt.split("\n1. ")[1].partition("\n")[0]
        return f"Well, please: {example}" if seed % 3 else "I would hate Psycho (1960) and I need a comedy."

    said = texts(
        against("popular", strategy={"phrasing": "model"}, model=Scripted(script=write, prompts=[])).dialogues[0]
    )
    assert (any(text.startswith("Well") for text in said), any("hate" in text for text in said)) == (True, False)


def test_the_verdict_survives_scoring_again_without_the_ratings(tmp_path):
    first = against("at_random", 6, max_turns=3, out=tmp_path / "a")
    assert usergraph("score", tmp_path / "a", "--out", tmp_path / "b").returncode == 0
    verdicts = [dialogue.success for dialogue in first.dialogues]
    assert ([dialogue.success for dialogue in load_run(tmp_path / "b").dialogues], set(verdicts)) == (
        verdicts,
        {True, False},
    )


def test_ratings_as_a_spreadsheet_saves_them_and_faulty_ones(tmp_path):
    text, options = (
        (MOVIES / "ratings.csv").read_text(),
        {"ratings": tmp_path / "r.csv", "items": MOVIES / "movies.csv"},
    )
    options["ratings"].write_text(text.upper().replace(",", ";").replace("\n", ",0\n").replace("G,0", "G"), "utf-8-sig")
    assert texts(against("popular", strategy=options).dialogues[0]) == texts(against("popular").dialogues[0])
    for wrong, complaint in ((text + "1,2,good", "row 98"), (text.replace("rating", "mark"), "needs a column")):
        options["ratings"].write_text(wrong)
        with pytest.raises(InputError, match=complaint):
            against("popular", strategy=options)
    with pytest.raises(InputError, match=r"strategy\.dialogues"):
        simulate(strategy="recommender", system="python:helpers:echo")


def test_a_title_that_the_bot_lacks_is_no_recommendation():
    offer = parse_recommender_reply("Sorry, I don't have Psycho or Alien, but try Moon.", "navigate", [], TITLES)
    assert [item.title for item in offer.offers] == ["Moon (2009)"]
