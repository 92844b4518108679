"""Tables as people type and save them: cells as typed, marks for no value, and Excel's workbooks."""

import csv
import io
import json
import re
import shutil
import zipfile
from datetime import date, datetime, time, timedelta
from pathlib import Path

import pytest
from helpers import TEMPLATES
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook
from openpyxl.utils.datetime import MAC_EPOCH

from usergraph import InputError, load_goals, simulate
from usergraph.agents.worksheet.declaration import Base
from usergraph.agents.worksheet.knowledge import open_knowledge
from usergraph.corpora.ratings import read_items, read_ratings
from usergraph.files import tables, xlsx
from usergraph.files.tables import read_table
from usergraph.inputs import ontology_files
from usergraph.inputs.human_scores import read_human_scores
from usergraph.inputs.ontology_files import read_ontology, read_rows
from usergraph.inputs.transcript_files import read_recorded
from usergraph.schema.ontology import Domain, Slot
from usergraph.values.comparing import compare_values, states_value
from usergraph.values.phrases import says
from usergraph.values.text import word_spans, words

WORKSHEETS = Path(__file__).parents[1] / "examples" / "worksheets"
MONEY, NUMBER = Slot(kind="money"), Slot(kind="number")


def saved(path, rows):
    """`rows` as CSV, or as a workbook: there they may be several sheets, and a cell a value with its format."""
    if path.suffix == ".csv":
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=";").writerows(rows)
    else:
        workbook(rows).save(path)
    return path


def workbook(sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in (sheets if isinstance(sheets, dict) else {"Sheet1": sheets}).items():
        sheet = book.create_sheet(title)
        for number, row in enumerate(rows, start=1):
            for column, cell in enumerate(row, start=1):
                value, number_format = cell if isinstance(cell, tuple) else (cell, "General")
                sheet.cell(number, column, value).number_format = number_format
    return book


def played(tmp_path, reply, task, rows=None, first=None, **options):
    """The dialogue of a one-row goal sheet with a bot that has one reply, after any `first` one."""
    goals = saved(tmp_path / "goals.csv", [["domain", *task], ["cabin", *task.values()]])
    if rows:
        options["ontology"] = {"domains": {"cabin": {"database": str(saved(tmp_path / "cabins.csv", rows))}}}
    replies = iter([first or reply])
    run = simulate(
        system=lambda message, session_id: next(replies, reply), goals=goals, strategy=TEMPLATES, max_turns=3, **options
    )
    return run.dialogues[0]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_cell_stays_as_typed(tmp_path, suffix):
    cells = {
        "version": "1.250",
        "sizes": "8,10",
        "film": "True",
        "agent": "007",
        "lap": "12:15:00",
        "firm": "\uff21\uff22",
    }
    header = [f"{group}.{name}" for group in ("constraints", "variables") for name in cells]
    path = saved(tmp_path / f"goals{suffix}", [["domain", *header], ["cinema", *cells.values(), *cells.values()]])
    (goal,) = load_goals(path)
    assert goal.tasks[0].constraints == goal.variables == cells
    assert read_rows(saved(tmp_path / f"rows{suffix}", [cells, cells.values()]), Domain()) == [cells]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(*[st.text("019.,:- TRUEtrue", min_size=1).map(str.strip).filter(bool)] * 2), min_size=1))
def test_no_cell_depends_on_another(tmp_path_factory, rows):
    path = saved(tmp_path_factory.getbasetemp() / "typed.csv", [("a", "b"), *rows])
    assert [(row["a"], row["b"]) for row in read_table(path).values()] == rows


@pytest.mark.parametrize(
    ("slot", "heard", "cell", "is_same"),
    [
        (MONEY, "€8.10", "8,10", True),
        (MONEY, "€810", "8,10", False),
        (MONEY, "€1,250.50", "1.250,50", True),
        (MONEY, "€1250", "1\xa0250", True),
        (MONEY, "€1.250", "1.250", True),
        (MONEY, "€1,250", "1.250", None),
        (MONEY, "€1.25", "1.250", None),
        (MONEY, "€1.30", "1.250", False),
        (NUMBER, "8.1", "8,10", True),
        (NUMBER, "1.25", "1.250", None),
        (NUMBER, "1.375", "1.3750", True),
        (NUMBER, "0.25", "0.250", True),
        (NUMBER, "1234.5671", "1234.5672", False),
        (Slot(), "810", "8,10", False),
        (Slot(), "1250 kg", "1.250 kg", None),
        (Slot(), "AB12", "\uff21\uff22\uff11\uff12", True),
        (Slot(), "yes", "True", False),
        (Slot(kind="money", match="at_most"), "1.250", "100", None),
        (Slot(kind="money", match="at_most"), "1.250", "2000", True),
        (Slot(kind="money", match="at_most"), "1.250", "1", False),
        (Slot(kind="time"), "6:30 pm", "18:30:00", True),
        (Slot(kind="time"), "18:30", "6:30:00 PM", True),
        (Slot(kind="time"), "6:30 am", "18:30:00", False),
        (Slot(kind="boolean"), "yes", "TRUE", True),
        (Slot(kind="boolean"), "yes", "WAHR", True),
        (Slot(kind="boolean"), "no", "✓", False),
        *(
            (Slot(kind="date"), "15 April 2027", cell, True)
            for cell in ("15-Apr-27", "15.04.27", "2027-04-15 00:00:00")
        ),
        (Slot(kind="date"), "15 April 2028", "15-Apr-27", False),
    ],
)
def test_a_comparison_reads_the_cell(slot, heard, cell, is_same):
    assert compare_values(slot, heard, cell) is is_same


def test_figures_are_heard_in_a_sentence_as_they_are_in_a_cell():
    text = "It is 1.250,50 € for 8,10,12 at 9:30:00 sharp"
    heard = [text[start:end] for start, end in word_spans(text, words(text))]
    assert heard == ["It", "is", "1.250,50", "€", "for", "8", ",", "10", ",", "12", "at", "9:30:00", "sharp"]
    assert says("That is 8.10, at 12:15.", "8,10") and says("That is 8.10, at 12:15.", "12:15:00")
    assert not says("That is 810.", "8,10") and not states_value(Slot(), "1.25", "1.250")


@pytest.mark.parametrize(
    ("cell", "told", "success"), [("8,10", "€8.10", True), ("8,10", "€810", False), ("1.250", "€1.250", True)]
)
def test_a_price_is_checked_as_the_database_means_it(tmp_path, cell, told, success):
    rows = [["name", "view", "price"], ["Otter Lodge", "lake", cell], ["Pine Nook", "forest", "9,90"]]
    task = {"constraints.view": "lake", "requests": "price"}
    assert played(tmp_path, f"Otter Lodge has a lake view. It costs {told}.", task, rows).success is success


@pytest.mark.parametrize(
    ("column", "cell", "told", "success"),
    [
        ("amount", "8,10", "€8.10", True),
        ("amount", "8,10", "€10", False),
        ("amount", "1.250", "€1.250", True),
        ("amount", "1.250", "€1,250", None),
        ("time", "18:30:00", "6:30 pm", True),
        ("time", "18:30:00", "7:30 pm", False),
    ],
)
def test_a_goals_cell_is_said_as_typed_and_checked_by_its_meaning(tmp_path, column, cell, told, success):
    dialogue = played(
        tmp_path,
        f"I have booked the cabin. The {column} is {told}.",
        {f"booking.{column}": cell},
        first=f"What is the {column}?",
    )
    assert cell in dialogue.turns[2].text
    assert dialogue.success is success


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("price", "1.250", "The price 1.250 could be 1.25 or 1250"),
        ("date", "03/04/2027", "03/04/2027 could be either of two dates"),
        ("date", "46492", "The date 46492 looks like a spreadsheet's count of days"),
    ],
)
def test_what_a_database_leaves_open_is_told(tmp_path, capsys, column, cell, message):
    played(tmp_path, "Hello.", {"constraints.view": "lake"}, [["name", "view", column], ["Otter Lodge", "lake", cell]])
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("cell", "wanted", "order", "success"),
    [
        ("15/04/2027", "2027-04-15", None, True),
        ("15/04/2027", "15 April", None, True),
        ("15/04/2027", "2027-04-16", None, False),
        ("03/04/2027", "2027-04-03", "dmy", True),
        ("03/04/2027", "2027-04-03", "mdy", False),
    ],
)
def test_a_databases_dates_match_goals(tmp_path, cell, wanted, order, success):
    rows = [["name", "free", "view"], ["Otter Lodge", cell, "lake"], ["Pine Nook", "n/a", "forest"]]
    dialogue = played(tmp_path, "I have Otter Lodge.", {"constraints.free": wanted}, rows, date_order=order)
    assert dialogue.success is success


def test_a_bot_is_not_blamed_where_the_database_has_no_value(tmp_path):
    rows = [["name", "view", "phone"], ["Otter Lodge", "lake", "#N/A"], ["Pine Nook", "forest", "0155501002"]]
    task = {"constraints.view": "lake", "requests": "phone"}
    assert played(tmp_path, "Otter Lodge has a lake view. Its phone is 0155501001.", task, rows).success is True


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_marks_mean_no_value_and_names_do_not(tmp_path, suffix):
    marks = ["n/a", "N/A", "NA", "NaN", "nan", "#N/A", "NULL", "null", "-", "\N{EM DASH}", "<NA>", "\\N"]
    values = ["Nan", "Null", "None", "none", "Na", "0", "unknown"]
    path = saved(tmp_path / f"rows{suffix}", [["name", "host"], *(["Hut", cell] for cell in marks + values)])
    assert [row.get("host") for row in read_rows(path, Domain())] == [None] * len(marks) + values


def test_a_mark_is_a_value_among_codes_or_where_the_ontology_lists_it(tmp_path):
    path = tmp_path / "rows.json"
    path.write_text('[{"region": "NA", "grade": "-", "fee": NaN}, {"region": "EU", "grade": "n/a", "fee": "NA"}]')
    domain = Domain(slots={"region": {}, "fee": {}, "grade": ["+", "-"]})
    assert read_rows(path, domain) == [{"region": "NA", "grade": "-"}, {"region": "EU"}]


def test_a_goal_sheets_marks_are_empty_cells_but_for_what_goes_to_the_bot_or_is_forbidden(tmp_path, capsys):
    header = ["domain", "constraints.area", "constraints", "outcome", "never_says", "variables.plan", "backed"]
    rows = [header, ["hut", "NA", "region=NA", "n/a", "NaN", "null", "WAHR"], ["inn", "-", "", "-", "-", "-", "FALSE"]]
    hut, inn = load_goals(saved(tmp_path / "goals.csv", rows))
    assert (hut.tasks[0].constraints, inn.tasks[0].constraints) == ({"region": "NA"}, {})
    assert hut.expect.model_dump(exclude_defaults=True) == {"never_says": ["NaN"], "backed": True}
    assert inn.expect.model_dump(exclude_defaults=True) == {"backed": False}
    assert (hut.variables, inn.variables) == ({"plan": "null"}, {"plan": "-"})
    assert "write `area=NA` under `constraints`" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (4915112345678, "General", "4915112345678"),
        (True, "General", "TRUE"),
        (7, "000", "007"),
        (7, "@", "7"),
        (1234, "00000", "01234"),
        (155501001, r"\(000\)\ 000\-0000", "(015) 550-1001"),
        (123456789, r"0#\.##\.##\.##\.##", "01.23.45.67.89"),
        (2.675, "0.00", "2.68"),
        (2.5, "0.##", "2.5"),
        (0.125, "0.0%", "12.5%"),
        (0.07, "0%", "7%"),
        (1250.5, '"$"#,##0.00', "$1,250.50"),
        (8.1, r"#,##0.00\ [$€-407]", "8.10 €"),
        (-20, '"$"#,##0.00_);[Red]("$"#,##0.00)', "-$20.00"),
        (0, '_("$"* #,##0.00_);_("$"* (#,##0.00);_("$"* "-"??_);_(@_)', "$0.00"),
        (0, '0.00;-0.00;"free"', "free"),
        (3, '0 "days"', "3 days"),
        (12500, '0.0,"k"', "12.5k"),
        (1.5, "# ?/?", "1.5"),
        (date(2027, 4, 3), "mm-dd-yy", "2027-04-03"),
        (date(2027, 4, 15), "dd/mm/yyyy", "15/04/2027"),
        (date(2027, 4, 15), "d-mmm-yy", "15-Apr-27"),
        (date(2027, 4, 15), r"[$-F800]dddd\,\ mmmm\ dd\,\ yyyy", "Thursday, April 15, 2027"),
        (datetime(2027, 4, 15, 9, 5), "yyyy-mm-dd hh:mm;@", "2027-04-15 09:05"),
        (time(18, 30), "h:mm AM/PM", "6:30 PM"),
        (time(0, 5, 7), "mm:ss", "05:07"),
        (timedelta(hours=26, minutes=5), "[h]:mm", "26:05"),
    ],
)
def test_a_workbooks_cell_is_read_as_the_sheet_shows_it(tmp_path, value, number_format, text):
    assert read_table(saved(tmp_path / "t.xlsx", [["cell"], [(value, number_format)]])) == {2: {"cell": text}}


def test_dates_count_from_the_workbooks_own_epoch(tmp_path):
    book = workbook([["day"], [(date(2027, 4, 15), "d mmmm yyyy")]])
    book.epoch = MAC_EPOCH
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx") == {2: {"day": "15 April 2027"}}


def rewritten(path, old, new):
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as before, zipfile.ZipFile(path, "w") as after:
        for name in before.namelist():
            after.writestr(name, old.sub(new, before.read(name)) if "worksheets/" in name else before.read(name))
    return path


def test_a_formula_gives_its_stored_value(tmp_path):
    path = saved(tmp_path / "t.xlsx", [["name", "price", "note"], ["Hut", ("=4*2", "0.00"), '=""']])
    with pytest.raises(InputError, match="sheet `Sheet1`, cell B2: its formula has no stored value"):
        read_table(path)
    rewritten(path, re.compile(rb"(4\*2</f>)<v ?(?:/>|></v>)"), rb"\1<v>8</v>")
    assert read_table(rewritten(path, re.compile(b'r="C2"'), b'r="C2" t="str"')) == {
        2: {"name": "Hut", "price": "8.00"}
    }


def test_a_merged_cell_holds_for_all_that_it_covers_but_a_title_is_no_header(tmp_path):
    book = workbook(
        [["Our cabins"], ["name", "view", "summer", "winter"], ["Hut", "lake", "shut"], ["Inn", None, 8, 9]]
    )
    for area in ("A1:D1", "B3:B4", "C3:D3"):
        book.active.merge_cells(area)
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx") == {
        3: {"name": "Hut", "view": "lake", "summer": "shut", "winter": "shut"},
        4: {"name": "Inn", "view": "lake", "summer": "8", "winter": "9"},
    }


def test_one_workbook_holds_the_goals_and_each_domains_rows(tmp_path, capsys):
    sheets = {"Cabins": [["name"], ["Hut"]], "Goals": [["description"], ["Rent a hut"]], "boat": [["name"], ["Ark"]]}
    path = saved(tmp_path / "all.xlsx", sheets)
    assert [goal.description for goal in load_goals(path)] == ["Rent a hut"]
    assert "reading the sheet `Goals`, and not `Cabins`, `boat`" in capsys.readouterr().err
    database = read_ontology({"domains": {name: {"database": str(path)} for name in ("cabin", "boat")}})[1]
    assert database == {"cabin": [{"name": "Hut"}], "boat": [{"name": "Ark"}]}
    with pytest.raises(InputError, match=r"several sheets: `Cabins`, `Goals`, `boat`\. Name the one to read `bike`"):
        read_ontology({"domains": {"bike": {"database": str(path)}}})


def test_hidden_and_empty_sheets_and_notes_do_not_count(tmp_path):
    book = workbook({"Empty": [], "Read me": [["Ask Kim"]], "Ours": [["name"], ["Hut"]], "Lists": [["view"], ["lake"]]})
    book["Lists"].sheet_state = "hidden"
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx") == {2: {"name": "Hut"}}


def test_a_worksheet_in_a_workbook_is_the_one_in_csv(tmp_path):
    shutil.copy(WORKSHEETS / "offices.csv", tmp_path)
    rows = csv.reader((WORKSHEETS / "ticket.csv").read_text().splitlines())
    typed = [[{"TRUE": True, "FALSE": False, "": "-"}.get(cell, cell) for cell in row] for row in rows]
    path = saved(tmp_path / "ticket.xlsx", typed)
    assert load_goals(f"worksheet:{path}") == load_goals(f"worksheet:{WORKSHEETS}/ticket.csv")


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_our_own_columns_take_the_numbers_that_spreadsheets_write(tmp_path, suffix):
    scores = saved(tmp_path / f"s{suffix}", [["bot", "score"], ["a", "4,5"], ["a", "n/a"], ["b", 3]])
    assert read_human_scores(scores) == {"a": 4.5, "b": 3}
    films = [["id", "title", "genres"], [1, "True", "Drama"], [2, "Up", "n/a"], [3, "Us", "Horror"], [4, "It", "War"]]
    items = read_items(saved(tmp_path / f"i{suffix}", films))
    rated = [["user", "item", "rating"], [7, 1, "4,5"], [7, 2, 3], [7, 3, 1], [7, 4, "NaN"]]
    assert read_ratings(saved(tmp_path / f"r{suffix}", rated), items) == {
        "7": {("True", ("drama",)): 4.5, ("Up", ()): 3, ("Us", ("horror",)): 1}
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.xls", b"", r"\.xls files cannot be read. Save it as \.xlsx"),
        ("t.ods", b"", r"\.ods files cannot be read"),
        ("t.xlsx", bytes.fromhex("d0cf11e0a1b11ae1"), "has a password"),
        ("t.xlsx", b"id,domain\n", "is damaged, or is no Excel workbook"),
        ("t.xlsx", None, "Cannot read .*: No such file"),
        ("t.xlsx", [["id"], [4111111111111111]], "cell A2: a number keeps only 15 digits"),
        ("t.xlsx", [["id"], [(10**9, "yyyy")]], "cell A2: 1000000000 is formatted as a date"),
        ("t.xlsx", [["id", "domain"], ["a", "#REF!"]], "row 2: #REF! is a spreadsheet's error"),
        ("t.xlsx", [["id", "domain"], ["a", "b", "c"]], "row 2: .* Give each column a heading"),
        ("t.csv", b"id,domain\na,b\x00\n", "line 2: it has a NUL"),
    ],
)
def test_a_table_that_cannot_be_read_is_refused_with_the_fix(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content) if isinstance(content, bytes) else saved(tmp_path / name, content)
    for read in (load_goals, lambda path: read_rows(path, Domain())):
        with pytest.raises(InputError, match=message):
            read(tmp_path / name)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json"])
def test_the_limit_on_rows_is_exact(tmp_path, monkeypatch, suffix):
    for module in (tables, ontology_files):
        monkeypatch.setattr(module, "MOST_ROWS", 3)

    def rows_of(count):
        path, rows = tmp_path / f"t{suffix}", [{"name": f"Hut {n}", "view": "lake"} for n in range(count)]
        is_table = suffix != ".json"
        saved(path, [["Title"], rows[0], *map(dict.values, rows)]) if is_table else path.write_text(json.dumps(rows))
        return read_rows(path, Domain())

    assert len(rows_of(3)) == 3
    with pytest.raises(InputError, match="more than the limit of 3 rows"):
        rows_of(4)


def test_a_workbook_that_unpacks_to_too_much_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "MOST_UNPACKED_BYTES", 1_000_000)
    with pytest.raises(InputError, match="unpacks to more than the limit of 1 MB"):
        read_table(
            saved(
                tmp_path / "t.xlsx", [[f"{n}" * 30_000] for n in range(9)] + [[f"{n}" * 15_000] for n in range(10, 50)]
            )
        )


def test_an_exported_transcript_loses_its_colour_codes_and_its_nans(tmp_path):
    turns = [{"speaker": "user", "text": "Hi"}, {"speaker": "bot", "text": "\x1b[32msecret\x1b[0m\x00"}]
    path, nan = tmp_path / "t.json", float("nan")
    path.write_text(json.dumps({"goal": nan, "trial": nan, "end_reason": "n/a", "turns": turns}))
    (found,) = read_recorded(path, "train")[0]
    assert (found.goal.description, found.trial, found.end_reason, found.turns[1].text) == ("Hi", None, None, "secret")
    path.write_text(json.dumps({"turns": [turns[0], {"speaker": "bot", "text": nan}]}))
    with pytest.raises(InputError, match="One of `bot` has no text"):
        read_recorded(path, "train")


@pytest.mark.parametrize(
    ("cell", "task", "reply", "advice"),
    [
        ("1.250", {"constraints.view": "lake", "requests": "price"}, "It costs €1,250.", "could be 1.25 or 1250"),
        ("1.250", {"constraints.price": "1250"}, "", "could be 1.25 or 1250"),
        ("03/04/2027", {"constraints.date": "2027-04-03"}, "", "--date-order"),
    ],
)
def test_a_check_that_hangs_on_an_ambiguous_cell_is_not_scored(tmp_path, cell, task, reply, advice):
    rows = [["name", "view", "date" if "/" in cell else "price"], ["Otter Lodge", "lake", cell]]
    dialogue = played(tmp_path, f"Otter Lodge has a lake view. {reply}", task, rows)
    assert dialogue.success is None
    assert any(advice in check.reason for check in dialogue.checks if check.passed is None)


@pytest.mark.parametrize(("offer", "success"), [("Otter Lodge", True), ("Pine Nook", False)])
def test_true_and_false_are_a_yes_and_a_no_in_a_column_of_them(tmp_path, offer, success):
    rows = [["name", "parking"], ["Otter Lodge", "TRUE"], ["Pine Nook", "FALSE"]]
    dialogue = played(tmp_path, f"I have {offer}.", {"constraints.parking": "True"}, rows)
    assert "parking" in dialogue.turns[0].text and "true" not in dialogue.turns[0].text.lower()
    assert dialogue.success is success


def test_a_film_called_true_is_asked_for_by_that_name(tmp_path):
    assert "True" in played(tmp_path, "Goodbye.", {"constraints.film": "True"}).turns[0].text


def test_a_knowledge_base_may_be_a_sheet_with_true_and_false(tmp_path):
    saved(tmp_path / "all.xlsx", {"Notes": [["x"]], "Huts": [["name", "parking"], ["Otter", True], ["Pine", False]]})
    base = open_knowledge(Base(file="all.xlsx", table="huts"), tmp_path)
    assert [row["name"] for row in base.find({"parking": "no"}, 5)] == ["Pine"]


@pytest.mark.parametrize("cell", ["TRUE", "FALSE"])
@pytest.mark.parametrize(
    ("recap", "has"),
    [("Parking: no.", False), ("**Parking:** FALSE", False), ("Parking: yes.", True)],
)
def test_a_recaps_yes_or_no_is_held_against_the_cell(tmp_path, cell, recap, has):
    dialogue = played(tmp_path, f"Your cabin is booked. {recap}", {"booking.parking": cell})
    assert dialogue.success is (has == (cell == "TRUE"))


def test_commas_in_a_forbidden_phrase_get_a_notice(tmp_path, capsys):
    (file := tmp_path / "goals.csv").write_text('domain,requests,never_says\npizza,price,"refund, discount"\n')
    assert load_goals(file)[0].expect.never_says == ["refund, discount"]
    assert "taken as one phrase" in capsys.readouterr().err
