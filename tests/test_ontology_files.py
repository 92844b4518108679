import csv
import io

import pytest
from helpers import TEMPLATES, echo
from hypothesis import given
from hypothesis import strategies as st

from usergraph import InputError, load_goals, simulate
from usergraph.inputs import ontology_files
from usergraph.inputs.ontology_files import read_ontology
from usergraph.preparation import ontologies

ONTOLOGY = "domains:\n  cabin:\n    database: cabins.csv\n    slots:\n      view: {values: [lake]}\n"
ROWS = [{"name": "Otter, the Lodge", "view": "lake", "phone": "01555"}, {"name": "Piné", "view": "forest"}]


def read(folder, table, ontology=ONTOLOGY):
    (folder / "ontology.yaml").write_text(ontology)
    (folder / "cabins.csv").write_bytes(table.encode())
    return read_ontology(folder / "ontology.yaml")[1]["cabin"]


@pytest.mark.parametrize(
    "table",
    [
        'name,view,phone\n"Otter, the Lodge",lake,01555\nPiné,forest,\n',
        "\ufeffName;View;Phone\r\nOtter, the Lodge;lake;01555\r\n;;\r\nPiné;forest\r\n",
        "Our cabins\t\t\n\nNAME \t View\tphone\nOtter, the Lodge\t lake \t01555\nPiné\tforest\t\n",
        "sep=;\nname;view;phone;\nOtter, the Lodge;lake;01555;\nPiné;forest;;\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, table):
    assert read(tmp_path, table) == ROWS


@pytest.mark.parametrize(
    ("table", "ontology", "message"),
    [
        ("name,view\nOtter, the Lodge,lake\n", ONTOLOGY, "cabins.csv, row 2: it has more cells"),
        ("name,view,View\na,b,c\n", ONTOLOGY, "`view` is there twice"),
        ("Otter,lake\nPine,forest\n", ONTOLOGY, "should name the columns"),
        ("name,view\n", ONTOLOGY, "has no rows"),
        ("", ONTOLOGY.replace("values", "valus"), "domains.cabin.slots.view.valus: unknown key. Did you mean `values`"),
        ("", ONTOLOGY.replace("cabins.csv", "huts.csv"), "Cannot read"),
        ("", ONTOLOGY.replace("values: [lake]", "pattern: '('"), "not a regular expression"),
    ],
)
def test_a_wrong_file_is_refused_with_the_cause(tmp_path, table, ontology, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, table, ontology)


CELLS = st.text('ab01 ,;"\n|é', min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_whatever_a_spreadsheet_writes_is_read_back(tmp_path_factory, rows, separator):
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows([("name", "view"), *rows])
    assert read(tmp_path_factory.mktemp("t"), table.getvalue()) == [{"name": name, "view": view} for name, view in rows]


def test_figures_stay_as_their_country_writes_them(tmp_path):
    rows = read(tmp_path, "name;view;price\nOtter\xa0Lodge;lake;80,50\nPine Nook;forest;1.200\n")
    assert [(row["name"], row["price"]) for row in rows] == [("Otter Lodge", "80,50"), ("Pine Nook", "1.200")]


@pytest.mark.parametrize("row", ["Total,,80", ",,$"])
def test_a_row_that_is_no_entity_is_refused(tmp_path, row):
    with pytest.raises(InputError, match="a note or a total"):
        read(tmp_path, f"name,view,price\nOtter Lodge,lake,80\n{row}\n")


def service(name, slots, intent):
    listed = [{"name": f"{name}-{slot}", **({"possible_values": v} if v else {})} for slot, v in slots.items()]
    takes = {f"{name}-{slot}": "dontcare" for slot in slots if slot != "phone"}
    intents = [{"name": intent, "is_transactional": "book" in intent, "required_slots": [], "optional_slots": takes}]
    return {"service_name": name, "slots": listed, "intents": intents}


def test_a_schema_as_multiwoz_2_2_writes_it_has_the_slots_of_multiwozs_goals():
    slots = {"pricerange": ["cheap"], "parking": ["free", "no", "yes"], "bookstay": ["1", "2"], "phone": None}
    schema = [service("hotel", slots, "book_hotel"), service("bus", {"leaveat": None}, "find_bus")]
    ontology = read_ontology([*schema, service("taxi", {"type": None}, "book_taxi")])[0]
    assert {name: list(domain.slots) for name, domain in ontology.domains.items()} == {
        "hotel": ["price range", "parking", "stay", "phone"],
        "bus": ["leave at"],
        "taxi": ["car type"],
    }
    hotel = ontology.domains["hotel"]
    assert (hotel.booking, hotel.intents["book hotel"].optional) == (["stay"], ["price range", "parking", "stay"])
    assert (hotel.slots["parking"].kind, hotel.slots["phone"].informable) == ("boolean", False)
    assert ontology.slot("bus", "leave at").match == "at_least"


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ({"slots": [{"description": "where"}]}, r"services\[2\]\.slots\[1\]\.name: Field required"),
        ({"slots": [{"name": "bus-day", "possible_values": "monday"}]}, "possible_values: should be a valid list"),
        ({"slots": [{"name": "bus-days"}]}, "`find_bus` takes `bus-day`, which is not a slot. Did you mean `bus-days`"),
        ({"intents": [{"name": "find_bus"}]}, r"intents\[1\]\.is_transactional: Field required"),
        ({"service_name": None}, r"services\[2\]\.service_name"),
    ],
)
def test_a_faulty_schema_is_refused_with_the_place_of_its_fault(fault, complaint):
    with pytest.raises(InputError, match=complaint):
        read_ontology([service("taxi", {"type": None}, "book_taxi"), service("bus", {"day": None}, "find_bus") | fault])


def test_a_misspelt_key_of_an_intent_gets_the_intents_own():
    with pytest.raises(InputError, match="Did you mean `required`"):
        load_goals(ontology={"domains": {"pizza": {"intents": {"order": {"requird": ["size"]}}}}})


def test_a_run_reads_its_ontology_and_its_database_once(tmp_path, monkeypatch):
    (tmp_path / "o.yaml").write_text("domains: {pizza: {database: rows.csv, slots: {size: {}}}}")
    (tmp_path / "rows.csv").write_text("name,size\nRoma,large\nLido,small\n")
    read = []
    for module, name in (
        (ontologies, "read_document"),
        (ontology_files, "read_document"),
        (ontology_files, "read_rows"),
    ):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda path, *more, real=real: read.append(path.name) or real(path, *more))
    simulate(strategy=TEMPLATES, system=echo, ontology=tmp_path / "o.yaml", n=1, max_turns=1)
    assert read == ["o.yaml", "rows.csv"]
