import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from usergraph import InputError
from usergraph.corpora.ontology_files import read_ontology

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


def test_figures_are_read_as_their_country_writes_them(tmp_path):
    rows = read(tmp_path, "name;view;price\nOtter\xa0Lodge;lake;80,50\nPine Nook;forest;1.200\n")
    assert [(row["name"], row["price"]) for row in rows] == [("Otter Lodge", "80.50"), ("Pine Nook", "1200")]


@pytest.mark.parametrize("row", ["Total,,80", ",,$"])
def test_a_row_that_is_no_entity_is_refused(tmp_path, row):
    with pytest.raises(InputError, match="a note or a total"):
        read(tmp_path, f"name,view,price\nOtter Lodge,lake,80\n{row}\n")
