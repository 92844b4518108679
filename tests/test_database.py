"""Indexed look-ups find what a scan would, and a large database lies beside run.json."""

import csv
import json
import pickle
import random
import shutil

import pytest
from command import usergraph
from helpers import TEMPLATES
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz import process
from rapidfuzz.distance import OSA

from usergraph import Ontology, load_goals, load_run, simulate
from usergraph.agents.worksheet.declaration import Base
from usergraph.agents.worksheet.knowledge import Knowledge
from usergraph.language import derivation
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.ontology import Slot
from usergraph.values import index, mentions
from usergraph.values.comparing import same_value, satisfies, states_value
from usergraph.values.index import IndexedTable, as_listed
from usergraph.values.mentions import Spotter, values_in, with_values
from usergraph.values.options import Options
from usergraph.values.text import words

SPELLINGS = {
    "text": "The Oak|oak|Oak Inn|St. John's|Saint Johns|lake|lakeside|by the lake|Lake|7 pm|19:00|4 mins|4|!|the|top",
    "time": "09:00|9:00|9:00:00|9 am|9 pm|21:00|noon|12:00|quarter past 9|9:15|late|top|24:10",
    "number": "2|two|2.0|12|twelve|3.5|3,5|1.250|1,250|1.25|2.500|0|4 stars|top|luxury|5",
    "money": "£4.40|4.40 pounds|$4.40|4.4|£1.250|£1,250|-£4.40|1.200,50 €|€1,200.50|free|twelve euros|12|top",
    "date": "friday|Friday 2 April|2 April 2027|2027-04-02|02/04/2027|04/02/2027|15/04/2027|15-Apr-27|April 15"
    "|the 2nd|monday 2 april|tomorrow|today|tonight|soon|2 April 2028",
    "boolean": "yes|no|True|y|0|free",
    "phone": "01223 323737|01223323737|(01223) 323737|323737",
    "code": "RD-926|rd926|RD 926|AB12345|ab12345|AB-12345",
}
SYNONYMS = {"lake": ["lakeside", "by the lake"], "5": ["top", "luxury"], "21:00": ["late"], "The Oak": ["Oak Inn"]}


def drawn_slot(rng, kind):
    return Slot(
        kind=kind,
        match=rng.choice(["equal", "equal", "at_least", "at_most"]),
        values=rng.sample(SPELLINGS[kind].split("|"), 2),
        synonyms=dict(rng.sample(sorted(SYNONYMS.items()), rng.randint(0, 4))),
        date_order=rng.choice([None, "dmy", "mdy"]),
    )


@pytest.mark.parametrize("kind", SPELLINGS)
def test_a_look_up_finds_what_a_scan_does(kind):
    rng, values, sizes = random.Random(kind), SPELLINGS[kind].split("|"), set()
    rows = [
        {"id": str(number)} | {name: rng.choice(values) for name in ("a", "b") if rng.random() < 0.85}
        for number in range(45)
    ]
    table = IndexedTable(rows)
    for _ in range(15):
        slots = {name: drawn_slot(rng, kind) for name in ("a", "b")}
        for value in values:
            wishes = {"a": value, "b": rng.choice([DONT_CARE, DONT_CARE, rng.choice(values)]), "absent": value}
            slot, told, known = slots["a"], rng.choice([value, f"it is {value} or so"]), [r for r in rows if "a" in r]
            fitting = [
                row
                for row in rows
                if all(w == DONT_CARE or n not in row or satisfies(slots[n], row[n], w) for n, w in wishes.items())
            ]
            assert list(table.matching(wishes, slots)) == fitting, (slots, wishes)
            assert list(table.stated_by("a", slot, told)) == [
                row for row in known if states_value(slot, told, row["a"])
            ]
            assert list(table.with_value("a", slot, value)) == [
                row for row in known if same_value(slot, row["a"], value)
            ]
            assert list(table.with_cell("a", slot, value)) == [row for row in known if row["a"] == value]
            assert as_listed(slot, value) == next((each for each in slot.values if same_value(slot, each, value)), None)
            sizes.add(len(fitting))
    for value in values:
        assert list(table.with_code(value, slots)) == [row for row in rows if words(value) in map(words, row.values())]
    assert list(table.lacking("a")) == [row for row in rows if "a" not in row]
    assert len(sizes) > 3


def test_the_rows_that_meet_the_most_wishes_are_found():
    rng = random.Random(0)
    for _ in range(60):
        table = IndexedTable({"id": str(n)} | {name: rng.choice("xyz") for name in "abcd"} for n in range(8))
        wishes = [{name: "x"} for name in "abcd"[: rng.randint(0, 4)]]
        counts = [sum(wish.items() <= row.items() for wish in wishes) for row in table]
        best = table.all_rows().in_most(table.matching(wish, {}) for wish in wishes)
        assert list(best) == [row for row, count in zip(table, counts, strict=True) if count == max(counts)]


def test_a_table_is_sent_without_its_indexes():
    table = IndexedTable([{"view": "lake"}, {"view": "forest"}])
    table.build_indexes({})
    sent = pickle.loads(pickle.dumps(table))
    assert not vars(sent)
    assert list(sent.matching({"view": "Forest"}, {})) == [{"view": "forest"}]


def test_a_slip_is_corrected_as_by_a_scan_of_the_words():
    rng = random.Random(0)

    def word():
        return "".join(rng.choices("abc", k=rng.randint(4, 8)))

    listed = sorted({word() for _ in range(300)})
    spotter = Spotter(Ontology(domains={"d": {"slots": {"s": listed}}}))
    vocabulary, corrected = sorted([*listed, *(each + "s" for each in listed)]), 0
    for said in (word() for _ in range(1500)):
        near = process.extractOne(said, vocabulary, scorer=OSA.distance, score_cutoff=1)
        is_sure = near and near[0][0] == said[0] and min(len(said), len(near[0])) >= 6
        meant = (near[0] if is_sure else said).removesuffix("s")
        assert [found.readings["d", "s"] for found in spotter.find([said])] == [meant] * (meant in listed)
        corrected += meant != said
    assert corrected > 100


def test_more_values_for_one_dialogue_leave_the_ontology_as_it_was():
    ontology = Ontology(domains={"cabin": {"slots": {"view": ["lake"]}}})
    wider = with_values(ontology, [("cabin", "view", "lake glacier"), ("cabin", "absent", "x")])
    assert wider.slot("cabin", "view").values == ["lake", "lake glacier"]
    assert "lake" in wider.slot("cabin", "view").values
    assert values_in("a lake glaceir or a lake", "cabin", "view", wider) == ["lake glacier", "lake"]
    assert values_in("a lake glacier", "cabin", "view", ontology) == ["lake"]
    assert "lake glacier" not in ontology.slot("cabin", "view").values


def test_a_slots_values_can_still_be_changed():
    values = Slot(values=["lake"]).values
    assert "lake" in values
    values[0] = "forest"
    assert "lake" not in values
    values.append("lake")
    assert "lake" in values


@settings(max_examples=50)
@given(st.lists(st.sampled_from("aAbBcd")), st.sets(st.sampled_from("abce")))
def test_options_are_the_list_without_those_left_out(values, left_out):
    options, expected = Options.of(values).without(left_out), [v for v in values if v.lower() not in left_out]
    assert list(options) == expected
    assert {value for value in "aAbBcd" if value in options} == set(expected)


def test_two_ends_of_a_journey_are_compared_once_and_not_for_each_value(monkeypatch):
    calls, are_ends = [], derivation._are_ends
    monkeypatch.setattr(derivation, "_are_ends", lambda *slots: calls.append(1) or are_ends(*slots))
    rows = [{"origin": f"Ald{letter}", "destination": f"Brin{letter}"} for letter in "abcdefgh"]
    assert len(derivation.derive_ontology([], None, {"coach": rows}).slot("coach", "origin").values) == 16
    assert len(calls) == 4


VIEWS = ("lake", "forest", "glacier")
CABINS = [
    {"name": f"Cabin {''.join(chr(97 + int(d)) for d in f'{n:04}')}", "view": VIEWS[n % 3], "phone": f"015550{n:04}"}
    | dict.fromkeys(("roof", "floor", "heating", "door", "walls", "stairs", "porch"), "timber")
    for n in range(1200)
]
LAST = CABINS[-1]
GOALS = [
    {"id": name, "tasks": [{"domain": "cabin", "constraints": {"view": LAST["view"]}, "requests": ["phone"]}]}
    for name in ("true", "false")
]


def bot(message, session_id):
    bot.sessions.setdefault(session_id, LAST["phone"] if not bot.sessions else "0155500000")
    return f"{LAST['name']} has a {LAST['view']} view. Its phone is {bot.sessions[session_id]}."


def played(folder, **flags):
    bot.sessions = {}
    flags = {"ontology": folder / "ontology.json", "out": folder / "run", "concurrency": 1} | flags
    return simulate(strategy=TEMPLATES, system=bot, goals=GOALS, **flags)


def verdicts(folder):
    return {dialogue.id: dialogue.success for dialogue in load_run(folder).dialogues}


@pytest.fixture(scope="module")
def large_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    with (folder / "cabins.csv").open("w", newline="") as file:
        csv.writer(file).writerows([LAST.keys(), *(row.values() for row in CABINS)])
    slots = {"view": None, "phone": {"informable": False}}
    (folder / "ontology.json").write_text(
        json.dumps({"domains": {"cabin": {"database": "cabins.csv", "slots": slots}}})
    )
    played(folder)
    return folder


@pytest.fixture
def folder(large_run, tmp_path):
    return shutil.copytree(large_run, tmp_path / "copy")


def test_a_dialogue_compares_a_few_cells_and_builds_no_index(folder, monkeypatch):
    counts = dict.fromkeys(["satisfies", "states_value", "_Column", "Spotter"], 0)

    def count(module, name):
        original = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a: counts.update({name: counts[name] + 1}) or original(*a))

    for module, name in [(index, "satisfies"), (index, "states_value"), (index, "_Column"), (mentions, "Spotter")]:
        count(module, name)
    assert [dialogue.success for dialogue in played(folder, out=None).dialogues] == [False, True]
    assert (counts["_Column"], counts["Spotter"]) == (len(LAST), 1)
    assert 0 < counts["satisfies"] + counts["states_value"] < 60
    counts["satisfies"] = 0
    assert len(load_goals(ontology=folder / "ontology.json", n=10)) == 10
    assert counts["satisfies"] < len(CABINS)


def test_a_worksheet_finds_a_row_without_going_through_the_others(folder):
    base, steps = Knowledge(folder / "cabins.csv", Base(file="cabins.csv")), []
    base._connection.set_progress_handler(lambda: steps.append(1), 1)
    assert base.find({"view": LAST["view"], "name": LAST["name"].upper()}, 10) == [LAST]
    assert 0 < len(steps) < 100
    assert base.find({"view": "lake", "roof": "timber"}, 3) == CABINS[:9:3]


def test_a_large_database_lies_beside_the_record_and_gives_the_same_verdicts(folder):
    for name in ("run.json", "report.html", "summary.json"):
        assert CABINS[-2]["phone"] not in (folder / "run" / name).read_text()
    assert load_run(folder / "run").record["database"] == {"cabin": CABINS}
    (folder / "cabins.csv").unlink()
    assert usergraph("score", "run", "--out", "scored", cwd=folder).returncode == 0
    assert verdicts(folder / "scored") == verdicts(folder / "run") == {"true": True, "false": False}
    assert (folder / "scored/database.json.gz").read_bytes() == (folder / "run/database.json.gz").read_bytes()


@pytest.mark.parametrize(("content", "fault"), [(None, "is missing"), (b"\x1f\x8b", "is damaged")])
def test_without_its_database_a_run_opens_but_is_not_scored(folder, content, fault):
    (file := folder / "run/database.json.gz").unlink()
    if content:
        file.write_bytes(content)
    refused = usergraph("score", "run", cwd=folder)
    assert refused.returncode == 2
    assert f"database.json.gz {fault}" in " ".join(refused.stderr.split())
    assert verdicts(folder / "run") == {"true": True, "false": False}


def test_a_run_that_has_lost_its_database_is_scored_by_an_ontology_and_gets_it_back_by_resuming(folder):
    (folder / "run/database.json.gz").unlink()
    assert usergraph("score", "run", "--ontology", "ontology.json", "--out", "scored", cwd=folder).returncode == 0
    assert verdicts(folder / "scored") == {"true": True, "false": False}
    played(folder)
    assert not bot.sessions
    assert load_run(folder / "run").record["database"] == {"cabin": CABINS}


def test_an_older_run_with_the_database_inside_is_scored_and_resumed(folder):
    (folder / "run/run.json").write_text(json.dumps(load_run(folder / "run").record))
    (folder / "run/database.json.gz").unlink()
    assert usergraph("score", "run", "--out", "scored", cwd=folder).returncode == 0
    assert verdicts(folder / "scored") == {"true": True, "false": False}
    assert len(played(folder, trials=2).dialogues) == 4
    assert len(bot.sessions) == 2
