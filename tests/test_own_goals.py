"""Goals from spreadsheets, ontologies, prose and public corpora."""

import csv
import io
import json
import re

import pytest
from command import usergraph
from helpers import TEMPLATES, Scripted, saying, texts
from hypothesis import given
from hypothesis import strategies as st
from town import replying

from usergraph import InputError, load_goals, simulate
from usergraph.files.tables import read_table
from usergraph.inputs.goal_files import format_goals
from usergraph.reading.particulars import facts_in_prose, names_with_slots, shaped_values
from usergraph.values.shapes import as_amount, as_date, as_number, as_time

CLEAN = "id,domain,constraints.branch,booking.time,facts.pin,requests\na,visit,Old Town,12:15,01234,price\n"
VISIT = {"domain": "visit", "constraints": {"branch": "Old Town"}, "booking": {"time": "12:15"}, "requests": ["price"]}


def written(tmp_path, text, name="goals.csv"):
    (tmp_path / name).write_bytes(text.encode())
    return tmp_path / name


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("visit", "\uff56isit").replace("price", "price;"),
        CLEAN.replace("requests", "requests,Notes").replace("price", "price,ask Kim"),
        "Our goals,,,,,\n\n" + CLEAN + ",,,,,\n",
        "ID, Domain, Constraints.Branch, Booking Time, Facts: PIN, Request\na, Visit, Old Town, 12:15, 01234, Price",
        "id,domain,constraints,booking,facts,requests\na,visit,branch=Old Town,time: 12:15,pin=01234,price\n",
    ],
)
def test_a_spreadsheet_reads_the_same_however_it_was_saved(tmp_path, text):
    assert load_goals(written(tmp_path, text)) == load_goals([{"id": "a", "facts": {"pin": "01234"}, "tasks": [VISIT]}])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("booking", "boking"), r"goals\.csv, header: .*Did you mean `booking\.time`"),
        (CLEAN.replace("price", "price,phone"), "row 2: it has more cells than the header"),
        (CLEAN.replace("01234", "1.23E+15"), "row 2: 1.23E.15 is a number that was rounded"),
        (CLEAN.replace("Old Town", '"Old Town'), "a quote is never closed"),
        ('"', "a quote is never closed"),
        (CLEAN + "a,visit,Quay,,,\n", "row 3: it repeats row 2"),
    ],
)
def test_a_spreadsheet_that_is_in_doubt_is_refused_with_the_place(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load_goals(written(tmp_path, text))


@given(st.text(alphabet='ab1,;\t|"\n\r :='))
def test_any_table_is_read_or_refused(tmp_path_factory, text):
    try:
        rows = read_table(written(tmp_path_factory.getbasetemp(), text))
    except InputError as error:
        assert "goals.csv" in str(error)
    else:
        assert all(name and cell for row in rows.values() for name, cell in row.items())


CELLS = st.from_regex(r'[ab][ab1,;|":= ]{0,6}[ab]', fullmatch=True)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_a_table_is_read_back_as_it_was_written(tmp_path_factory, rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("id", "domain"), *rows])
    table = read_table(written(tmp_path_factory.getbasetemp(), text.getvalue()))
    assert table == {number: {"id": a, "domain": b} for number, (a, b) in enumerate(rows, start=2)}


@pytest.mark.parametrize("ontology", [None, {"domains": {"visit": {"slots": ["branch", "time", "price"]}}}])
def test_a_misspelt_slot_gets_the_place_and_the_nearest_name(tmp_path, ontology):
    tasks = [VISIT, VISIT, VISIT | {"constraints": {"brnach": "Quay"}}]
    file = written(tmp_path, json.dumps([{"id": n, "tasks": [task]} for n, task in enumerate(tasks)]), "goals.json")
    with pytest.raises(InputError, match=r"goals\.json, goal 3.*`brnach`\. Did you mean `branch`"):
        simulate(strategy=TEMPLATES, system=replying("Hm."), goals=file, ontology=ontology)


def test_goals_are_drawn_from_a_database_and_some_have_no_match(tmp_path):
    rows = [("Fern", "lake", "small"), ("Moss", "forest", "large"), ("Reed", "lake", "large")]
    written(tmp_path, "name,view,size,phone\n" + "".join(f"{','.join(row)},0155501001\n" for row in rows), "cabins.csv")
    slots = {"view": None, "size": None, "day": {"kind": "date"}, "phone": {"informable": False}}
    described = {"domains": {"cabin": {"database": "cabins.csv", "slots": slots}}}
    ontology = written(tmp_path, json.dumps(described), "cabins.json")
    goals = load_goals(ontology=ontology, n=60)

    def matches(wishes):
        return any({*wishes.values()} <= {*row} for row in rows)

    tasks = [goal.tasks[0] for goal in goals]
    assert all(matches(task.constraints | task.fallback) for task in tasks)
    assert all(matches(task.constraints) != bool(task.fallback) for task in tasks)
    assert 0 < sum(bool(task.fallback) for task in tasks) < 30
    assert usergraph("goals", "--ontology", ontology, "-n", 60, "--out", "g.yaml", cwd=tmp_path).returncode == 0
    assert load_goals(tmp_path / "g.yaml") == goals


def test_prose_is_given_tasks_once_and_they_can_be_corrected(tmp_path):
    values = [{"name": "size", "value": "large"}, {"name": "crust", "value": "thin"}]
    plan = json.dumps({"tasks": [{"domain": "pizza", "constraints": values, "requests": ["price"]}]})
    model, goals = saying(plan), [{"id": "p", "description": "Find out the price of a large pizza."}]
    flags = {"strategy": TEMPLATES, "model": model, "system": replying("It costs $9."), "goals": goals, "out": tmp_path}
    first = simulate(**flags).dialogues[0]
    assert first.success
    assert (first.goal.inferred, first.goal.tasks[0].constraints) == (True, {"size": "large"})
    stored = load_goals(tmp_path / "inferred-goals.yaml")
    assert stored == [first.goal]
    stored[0].tasks[0].requests.append("weight")
    (tmp_path / "inferred-goals.yaml").write_text(format_goals(stored, ".yaml"))
    assert "weight" in " ".join(texts(simulate(**flags, only="p").dialogues[0], "user"))
    assert len(model.prompts) == 1


def test_prose_that_the_model_makes_nothing_of_is_not_played():
    model = Scripted(script=lambda *_: "No idea.", prompts=[])
    run = simulate(strategy=TEMPLATES, model=model, system=replying("Hi."), goals=["Have a chat."])
    assert (run.summary["scored"], run.dialogues[0].turns) == (0, [])


@pytest.mark.parametrize("name", ["sgd/dev", "sgd/dev/dialogues_002.json", "multiwoz21/val.json.zip"])
def test_a_corpus_is_played_as_it_is(data, name):
    run = simulate(strategy=TEMPLATES, system=replying("Sorry?"), goals=data / name, n=3, max_turns=2)
    assert [(bool(d.goal.tasks), d.success) for d in run.dialogues] == [(True, False)] * 3


def test_goals_are_drawn_from_an_sgd_schema(data):
    goals = load_goals(ontology=data / "sgd" / "dev" / "schema.json", n=40)
    assert len({goal.tasks[0].domain for goal in goals}) > 5


@pytest.mark.parametrize(
    ("read", "text", "meant"),
    [
        (as_time, "quarter to 1 in the afternoon", "12:45"),
        (as_time, "12 a.m.", "00:00"),
        (as_time, "7", None),
        (as_amount, "nine hundred and fifty bucks", "950"),
        (as_amount, "£1,204.50", "1204.50"),
        (as_date, "Friday the 3rd of March", (None, 4, 3, 3, None)),
    ],
)
def test_values_are_known_by_their_shape(read, text, meant):
    assert read(text) == meant


@given(st.integers(0, 23), st.integers(0, 59))
def test_both_clocks_tell_the_same_time(hour, minute):
    assert as_time(f"{(hour - 1) % 12 + 1}:{minute:02}{'ap'[hour // 12]}m") == f"{hour:02}:{minute:02}"


@given(st.lists(st.sampled_from(["one", "hundred", "and", "a", "31st", "of", "may", "$", "9", "pm", "²", "٣", "."])))
def test_a_value_is_well_formed_and_read_only_from_the_whole_text(parts):
    text = " ".join(parts)
    for read, shape in ((as_amount, r"\d+(\.\d+)?"), (as_number, r"\d+"), (as_time, r"([01]\d|2[0-3]):[0-5]\d")):
        assert (value := read(text)) is None or re.fullmatch(shape, value), (read, value)
    assert as_date(text) is None or "31st" in parts or "may" in parts
    assert [read(f"{text} kayaks") for read in (as_amount, as_date, as_number, as_time)] == [None] * 4


@given(st.integers(1, 9), st.integers(2, 9), st.integers(1, 9))
def test_a_number_in_words_is_its_figure(hundreds, tens, units):
    digits = ["_", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
    decades = ["_", "_", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
    text, figure = f"{digits[hundreds]} hundred and {decades[tens]} {digits[units]}", f"{hundreds}{tens}{units}"
    assert (as_number(text), as_amount(f"{text} euros")) == (figure, figure)


def test_what_a_small_model_would_drop_from_prose_is_kept():
    prose = "You are Jo Park. Book 2 rooms at the Elm Court hotel in Bath on 3 May at 7 pm. Your PIN is 0423."
    assert facts_in_prose(prose) == {"name": "Jo Park", "pin": "0423"}
    assert dict(shaped_values(prose)) == {"day": "3 may", "time": "7 pm", "rooms": "2"}
    assert dict(shaped_values("Track parcel SB-39055.")) == {"parcel number": "SB-39055"}
    assert dict(names_with_slots(prose)).items() >= {"hotel": "Elm Court", "city": "Bath"}.items()
