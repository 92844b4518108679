import json
import sqlite3

import pytest
from helpers import chat_with

from usergraph import InputError, load_goals
from usergraph.agents.worksheet import knowledge, workbook
from usergraph.agents.worksheet.scales import find_scale

PLACES = """name,food,price,rating,class,opens
Saffron Gate,indian,100 euros,4.9,fancy,6 pm
Lime Leaf,thai,18 euros,4.2,plain,11:30
Elephant Steps,thai,"9,50 €",3.8,smart,9 am
Copper Tiffin,indian,18 euros,,plain,
Top Rated Wok,thai,on request,4.5,fancy,noon
Curry Corner,indian,24 euros,4.2,smart,17:00
"""
CHOSEN = {"table_name": "Lime Leaf", "table_day": "Friday"}


def sheet(tmp_path, file="places.csv", order=("plain", "smart", "fancy"), confirm=True):
    (tmp_path / "places.csv").write_text(PLACES)
    fields = {"place": "places", "day": "date"}
    table = {"description": "book a table", "action": "book", "confirm": confirm, "fields": fields}
    declared = {"knowledge": {"places": {"file": file, "order": {"class": order}}}, "worksheets": {"table": table}}
    (tmp_path / "sheet.yaml").write_text(json.dumps(declared))
    return {"name": f"worksheet:{tmp_path}/sheet.yaml", "actions": {"book": lambda place: None}}


def parsed_as(server, system, *forms):
    answers = list(forms)
    server.script = lambda _: json.dumps(answers.pop(0))
    return chat_with(system | {"model": {"name": "openai:m", "base_url": server.url}}, *map(str, range(len(forms))))


def ranked(column, first="lowest", **more):
    return {"ranking": {"column": f"table: {column}", "first": first, **more}}


def limited(column, test, **more):
    return {"limits": [{"column": f"table: {column}", "test": test, **more}]}


def picks(replies):
    return [reply.state.get("table", {}).get("name") for reply in replies]


def booked(replies):
    return [call["arguments"]["place"] for reply in replies for call in reply.tool_calls or []]


@pytest.mark.parametrize(
    "rising",
    [
        ["-3", "0", "9.5", "10", "1,200", "25000"],
        ["9,50 €", "18 euros", "EUR 100", "€1.200,50"],
        ["0.125 kg", "2kg", "10 kg"],
        ["1 night", "2 nights", "10 nights"],
        ["3.5/5", "4/5"],
        ["12:10 am", "9 am", "11:30", "noon", "6 pm"],
        ["9 February", "March 2", "10 March"],
        ["2026-12-30", "2027-01-02", "2027-02-01"],
        ["02/01/2027", "01/02/2027", "13/02/2027"],
        ["01/02/2027", "01/13/2027", "02/01/2027"],
        ["Monday", "Friday", "Sunday"],
    ],
)
def test_values_are_ordered_by_meaning(rising):
    sizes = list(map(find_scale("column", rising), rising))
    assert sizes == sorted(set(sizes))


@pytest.mark.parametrize(
    "cells",
    [
        ["18 euros", "$12"],
        ["90 minutes", "2 hours"],
        ["cheap", "expensive"],
        ["10-20 euros", "5 euros"],
        ["01632 960101", "01632 960102"],
        ["02/01/2027", "01/02/2027"],
        ["2 March", "1 March 2027"],
    ],
)
def test_a_column_without_one_scale_has_no_order(cells):
    assert find_scale("column", cells) is None


def test_a_model_ranks_and_the_pick_is_booked(tmp_path, server):
    another, thai = {"reply": "wants another offer"}, {"table_food": "thai"}
    forms = [ranked("price"), another, ranked("rating", "highest") | thai, ranked("class"), ranked("opens", "highest")]
    replies = parsed_as(server, sheet(tmp_path), *forms, {"table_day": "Friday"}, {"reply": "yes"})
    assert picks(replies)[:5] == ["Elephant Steps", "Lime Leaf", "Top Rated Wok", "Lime Leaf", "Top Rated Wok"]
    assert ("no price to compare for Top Rated Wok" in replies[0].text, booked(replies)) == (True, ["Top Rated Wok"])


def test_ties_and_empty_cells_are_told(tmp_path, server):
    among = ranked("price", among=["lime leaf", "Copper Tiffin"])
    forms = [among, ranked("price", count=2), ranked("rating", "highest", count=9), ranked("class")]
    pair, two, every, plain = parsed_as(server, sheet(tmp_path), *forms)
    assert ("Lime Leaf and Copper Tiffin tie for the lowest price" in pair.text, picks([pair])) == (True, [None])
    assert "Elephant Steps (9,50 €) and Lime Leaf (18 euros). Lime Leaf and Copper Tiffin tie." in two.text
    assert "Elephant Steps (3.8). I have no rating to compare for Copper Tiffin." in every.text
    assert "tie for the lowest class" in plain.text


def test_limits_hold_until_they_are_replaced_or_nothing_keeps_them(tmp_path, server):
    forms = [limited("price", "under", value="€20") | ranked("rating", "highest"), limited("price", "under")]
    forms += [limited("price", "under"), limited("price", "over", than="Curry Corner")]
    forms += [limited("price", "over", value="dontcare") | limited("opens", "at most", value="noon"), CHOSEN]
    replies = parsed_as(server, sheet(tmp_path), *forms)
    assert picks(replies)[:4] == ["Lime Leaf", "Elephant Steps", "Elephant Steps", "Saffron Gate"]
    assert ("no table whose price is under 9,50 €" in replies[2].text, picks(replies)[-1]) == (True, "Lime Leaf")


@pytest.mark.parametrize(
    ("form", "answer"),
    [
        (ranked("food"), "can't rank or compare by food"),
        (ranked("something else"), "can't rank or compare by that"),
        (ranked("price", among=["Lime Leaf", "Nowhere"]), "don't know Nowhere"),
        (limited("price", "under", value="$20"), "can't compare the price with $20"),
        (limited("price", "under", value="1 OR 1=1; DROP TABLE things"), "can't compare the price"),
        (limited("rating", "over", than="Copper Tiffin"), "no rating for Copper Tiffin"),
    ],
)
def test_what_cannot_be_compared_is_said_and_nothing_is_booked_instead(tmp_path, server, form, answer):
    wish = {"table_food": "thai"}
    replies = parsed_as(server, sheet(tmp_path, confirm=False), wish, form | {"table_day": "Friday"})
    assert (answer in replies[1].text, booked(replies)) == (True, [])


def test_a_ranking_in_mid_form_changes_the_choice_only_if_it_is_no_question(tmp_path, server):
    question = ranked("price", "highest") | {"browsing": True, "table_food": "indian", "reply": "yes"}
    yes = {"reply": "yes", "asks": ["table: opens"]}
    replies = parsed_as(server, sheet(tmp_path), CHOSEN, question, ranked("price") | {"reply": "yes"}, yes)
    assert "Saffron Gate has the highest price: 100 euros" in replies[1].text
    assert (picks(replies)[1], booked(replies[:3]), booked(replies)) == ("Lime Leaf", [], ["Elephant Steps"])


@pytest.mark.parametrize(
    ("line", "pick", "words"),
    [
        ("Book the cheapest on Friday", "Elephant Steps", "Shall I go ahead?"),
        ("The best rated Thai one, please", "Top Rated Wok", "highest rating: 4.5"),
        ("Indian food under 20 euros", "Copper Tiffin", "18 euros"),
        ("Something cheaper than Lime Leaf", "Elephant Steps", "9,50"),
        ("Which is cheaper, Saffron Gate or Curry Corner?", "Curry Corner", "Curry Corner (24 euros) and Saffron"),
        ("What are the top three?", "Saffron Gate", "(4.5) and Lime Leaf (4.2). Lime Leaf and Curry Corner tie."),
        ("Thai with a rating of at least 4.3", "Top Rated Wok", "4.5"),
        ("The one with the lowest class", "Lime Leaf", "tie"),
        ("A table at Top Rated Wok", "Top Rated Wok", "I have Top Rated Wok."),
        ("No, the cheapest", "Elephant Steps", "lowest price"),
        ("Not the cheapest", None, "can't rank"),
        ("The second cheapest", None, "can't rank"),
    ],
)
def test_the_rules_read_plain_rankings(tmp_path, line, pick, words):
    [reply] = chat_with(sheet(tmp_path) | {"reading": "rules"}, line)
    assert (picks([reply]), words in reply.text) == ([pick], True), reply.text


def test_a_comparative_in_free_text_is_no_ranking(tmp_path):
    (tmp_path / "offices.csv").write_text("name,phone\nRegistry,01632 960201")
    (tmp_path / "sheet.yaml").write_text("knowledge: {office: offices.csv}\nworksheets: {order: {fields: [reason]}}")
    system = {"name": f"worksheet:{tmp_path}/sheet.yaml", "reading": "rules"}
    assert chat_with(system, "An order, please", "Cheaper rent")[-1].state == {"order": {"reason": "Cheaper rent"}}


def test_a_sqlite_file_is_ranked_by_meaning_whatever_its_columns_are_called(tmp_path, server):
    with sqlite3.connect(tmp_path / "places.db") as connection:
        connection.execute('CREATE TABLE places (name, "pri""ce", class)')
        rows = [("Alpha", None, "plain"), ("Beta", "100", "plain"), ("Gamma", 20.5, None), ("Delta", "3", "smart")]
        connection.executemany("INSERT INTO places VALUES (?, ?, ?)", rows)
    [reply] = parsed_as(server, sheet(tmp_path, "places.db"), ranked('pri"ce', count=4))
    assert "Delta (3), Gamma (20.5) and Beta (100). I have no" in reply.text


def test_an_order_must_have_every_word_of_its_column(tmp_path):
    with pytest.raises(InputError, match="the `order` of `class` lacks `fancy`"):
        load_goals(sheet(tmp_path, order=["plain", "smart"])["name"])


def test_a_run_parses_each_file_once_and_sees_a_change(tmp_path, monkeypatch):
    read = []
    for module, name in ((workbook, "read_declaration"), (knowledge, "read_rows")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda path, *more, real=real: read.append(path.name) or real(path, *more))
    system = sheet(tmp_path) | {"reading": "rules"}
    load_goals(system["name"])
    assert (picks(chat_with(system, "The cheapest")), read) == (["Elephant Steps"], ["sheet.yaml", "places.csv"])
    (tmp_path / "places.csv").write_text(PLACES.replace("24 euros", "02 euros"))
    assert picks(chat_with(system, "The cheapest")) == ["Curry Corner"]


def test_a_small_set_of_words_is_searched_though_few_of_them_repeat(tmp_path):
    system = sheet(tmp_path) | {"reading": "rules"}
    more = "Bun Stop,greek,2 euros,,,\nOlive,tapas,3 euros,,,\nRye,irish,4 euros,,,"
    (tmp_path / "places.csv").write_text(PLACES + more)
    [reply] = chat_with(system, "What is the cheapest indian place?")
    assert "Copper Tiffin" in reply.text
