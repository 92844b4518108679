import json
import random
import shutil
import sqlite3

import pytest
from command import usergraph
from helpers import EXAMPLES, TEMPLATES, chat_with
from hypothesis import given
from hypothesis import strategies as st

from usergraph import InputError, load_goals, simulate
from usergraph.agents.worksheet.predicates import parse_predicate
from usergraph.schema.ontology import Slot

RESTAURANT, TICKET = (f"worksheet:{EXAMPLES}/worksheets/{name}" for name in ("restaurant.yaml", "ticket.csv"))
BOOKING = "Book Lime Leaf on Friday at 7pm for 4 people, indoors, under the name Achebe."
BOOKED = {"restaurant": "Lime Leaf", "day": "friday", "time": "19:00", "people": 4, "seating": "indoors"}
BOOKED["guest_name"] = "Achebe"


def by_rules(sheet, **options):
    return {"name": sheet, "reading": "rules", **options}


def calls(replies, name="book_table"):
    return [call["arguments"] for reply in replies for call in reply.tool_calls or [] if call["name"] == name]


def written(tmp_path, fields, **more):
    (tmp_path / "sheet.yaml").write_text(json.dumps({"worksheets": {"order": {"fields": fields}, **more}}))
    return f"worksheet:{tmp_path}/sheet.yaml"


def test_several_requests_a_question_in_the_middle_and_a_changed_answer():
    lines = ["Thai food in the north please, for 4 people. What is the address?", "Friday", "What is the phone number?"]
    lines += ["7pm", "Actually make it Saturday", "No preference.", "Achebe", "Yes, but for 5 people", "Yes."]
    replies = chat_with(by_rules(RESTAURANT), *lines)
    assert all(words in replies[0].text for words in ("Lime Leaf", "12 Beacon Avenue", "day"))
    assert ("01632 960108" in replies[2].text, replies[2].text.endswith("time would you like?")) == (True, True)
    wanted = {key: value for key, value in BOOKED.items() if key != "seating"} | {"day": "saturday", "people": 5}
    assert (calls(replies[:-1]), calls(replies)) == ([], [wanted])


@pytest.mark.parametrize(
    "answer",
    [
        "Okay, one moment.",
        "Yes, if it is cheap.",
        "Okay, I will ask my wife.",
        "Please cancel that",
        "No.",
        "Okay, what is the phone number?",
        "Yes, wait, not yet.",
        "Great, bye.",
        "Is that right?",
        "Sure, at 8pm",
    ],
)
def test_only_a_plain_yes_confirms(answer):
    assert calls(chat_with(by_rules(RESTAURANT), BOOKING, answer)) == []


def test_an_action_fires_once_and_a_refusal_can_be_mended():
    lines = [
        BOOKING.replace("4 people", "14 people") + " The buffet.",
        "Yes",
        "Make it 4 people",
        "Yes",
        "Yes",
        BOOKING,
    ]
    replies = chat_with(by_rules(RESTAURANT), *lines)
    assert ("twelve at most" in replies[1].text, calls(replies[2:])) == (True, [BOOKED])


def test_no_action_fires_without_its_fields_and_a_yes_to_those_very_values():
    lines = ["Yes", "yes please", "no", "Friday", "Sunday at 1pm", "for 8 people", "2 people", "buffet", "terrace"]
    lines += ["I don't mind", "My name is Achebe", "Thai food", "in the south", "another one", "the address?", BOOKING]
    fired = 0
    for seed in range(15):
        said = random.Random(seed).choices(lines, [5, *[1] * 14, 2], k=14)
        replies = chat_with(by_rules(RESTAURANT), *said)
        for number, arguments in ((n, each) for n, reply in enumerate(replies) for each in calls([reply])):
            needed = BOOKED.keys() - {"seating"} | ({"menu"} if arguments["people"] > 6 else set())
            assert needed <= arguments.keys()
            assert (said[number].lower().startswith("yes"), replies[number - 1].text[-9:]) == (True, "go ahead?")
            assert all(str(value).lower() in replies[number - 1].text.lower() for value in arguments.values())
            fired += 1
    assert fired > 3


def test_a_question_about_another_thing_changes_nothing():
    replies = chat_with(by_rules(RESTAURANT), BOOKING, "What is the address of Jade Ferry?", "Yes")
    assert ("7 Lock Terrace" in replies[1].text, calls(replies)) == (True, [BOOKED])
    [_, both] = chat_with(by_rules(RESTAURANT), BOOKING, "What is the address, and can you make it Sunday?")
    assert ("12 Beacon Avenue" in both.text, both.state["restaurant"]["day"]) == (True, "sunday")


def test_two_forms_in_one_sentence_free_text_and_whole_numbers(tmp_path):
    repair = {"description": "book a repair", "fields": {"day": "date", "street": "str", "wheels": "int"}}
    sheet = written(tmp_path, {"style": ["road", "city"], "day": "date"}, repair=repair)
    lines = ["An order in city style on Friday and book a repair on Monday", "Hang on", "12 Mill Road", "2.5", "2"]
    wanted = {"day": "monday", "street": "12 Mill Road", "wheels": "2"}
    replies = chat_with(by_rules(sheet), *lines)
    assert replies[-1].state == {"order": {"style": "city", "day": "friday"}, "repair": wanted}
    assert "will not do" in replies[3].text


@pytest.mark.parametrize(
    ("answer", "address"),
    [
        ("I'd like it to 12 Mill Lane, please.", "12 Mill Lane"),
        ("Maybe I wasn't clear. Ideally to Flat 2, Rose Court, I think.", "Flat 2, Rose Court"),
        ("Please send it to 12 mill lane", "12 mill lane"),
        ("Change the day to 12 March", None),
    ],
)
def test_an_address_is_taken_out_of_its_sentence(tmp_path, answer, address):
    sheet = by_rules(written(tmp_path, {"day": "date", "address": "str", "size": "int"}))
    assert chat_with(sheet, "An order on Friday", answer)[-1].state["order"].get("address") == address
    assert chat_with(sheet, "An order to 4 High Street on Friday")[0].state["order"]["address"] == "4 High Street"


def test_other_words_ask_for_no_other_offer():
    lines = ["Thai food please", "Let me put it another way. For 4 people.", "Another one, please."]
    assert ["I have" in reply.text for reply in chat_with(by_rules(RESTAURANT), *lines)] == [True, False, True]


def test_a_nested_action_waits_for_a_yes_and_names_its_fields(tmp_path):
    payout = {"fields": {"amount": "money"}, "action": "pay"}
    sheet = written(tmp_path, {"payout": "payout", "agreed": "confirm"}, payout=payout)
    replies = chat_with(by_rules(sheet, actions={"pay": lambda amount: "Paid."}), "An order for 20 euros", "Yes")
    assert [calls([reply], "pay") for reply in replies] == [[], [{"amount": 20}]]
    with pytest.raises(InputError, match="has the parameter `sum_`"):
        chat_with(by_rules(sheet, actions={"pay": lambda sum_: None}), "Hello")


def test_a_changed_branch_drops_the_fields_of_the_old_one():
    lines = ["I have login trouble with the wifi on my laptop", "Sorry, it is about a test credit in history", "4"]
    replies = chat_with(by_rules(TICKET), *lines, "What is the phone number of the Registry?", "X123456", "S1234", "ok")
    assert ("01632 960201" in replies[3].text, "begins with an S" in replies[4].text) == (True, True)
    assert calls(replies, "submit_ticket") == [
        {"topic": "test credit", "exam": "history", "score": 4, "student_id": "S1234"}
    ]


@pytest.mark.parametrize("sheet", [RESTAURANT, TICKET])
def test_generated_goals_reach_every_field_and_action_and_are_met(sheet):
    run = simulate(strategy=TEMPLATES | {"changes_mind": True}, system=by_rules(sheet), seed=5)
    assert (run.summary["success"]["rate"], run.summary["unreached"]) == (1, {"fields": [], "actions": []})
    assert load_goals(sheet, n=30, seed=5)[:10] == load_goals(sheet, n=10, seed=5)


def test_the_run_lists_what_no_dialogue_reached(tmp_path):
    (tmp_path / "goals.yaml").write_text("- tasks: [{domain: office, constraints: {name: Registry}, requests: phone}]")
    flags = ["--set=system.reading=rules", "--set=strategy.phrasing=template", "--goals=goals.yaml", "--out=run"]
    done = usergraph("run", f"--system={TICKET}", *flags, "--min-success=1", cwd=tmp_path)
    assert (done.returncode, "ticket.device" in done.stdout, "submit_ticket" in done.stdout) == (0, True, True)
    assert "ticket.device" in (tmp_path / "run" / "report.html").read_text()


def test_a_hosted_model_parses_and_code_checks_what_it_gives(server):
    parsed = {"restaurant_name": "lime leaf", "restaurant_day": "Friday", "restaurant_time": "7 pm", "reply": "yes"}
    parsed |= {"restaurant_people": 4, "restaurant_guest_name": "Achebe", "asks": ["restaurant: phone"]}
    answers = [parsed | {"restaurant_seating": "on the roof"}, {"restaurant_seating": "indoors"}, {"reply": "yes"}]
    server.script = lambda _: json.dumps(answers.pop(0))
    replies = chat_with({"name": RESTAURANT, "model": {"name": "openai:m", "base_url": server.url}}, "a", "b", "c")
    assert all(words in replies[0].text for words in ("will not do for the seating", "01632 960108"))
    assert ([reply.tokens.calls for reply in replies], calls(replies[:2]), calls(replies)) == ([1] * 3, [], [BOOKED])


def test_the_local_model_settles_which_of_two_values_is_meant():
    replies = chat_with(RESTAURANT, "A table at Lime Leaf on Friday", "Monday is busy. Tuesday it is.")
    assert (replies[0].tokens, replies[1].tokens.calls) == (None, 1)
    assert replies[1].state["restaurant"]["day"] in ("monday", "tuesday")


def test_a_sqlite_file_is_only_read_and_words_stay_values(tmp_path):
    with sqlite3.connect(file := tmp_path / "shop.db") as connection:
        connection.execute('CREATE TABLE "my cakes" (Cake, "fl""avour", price)')
        rows = [("Mum's Best", "lemon", "4 euros"), ("x'); DROP TABLE cakes; --", "lemon", "5 euros")]
        connection.executemany('INSERT INTO "my cakes" VALUES (?, ?, ?)', rows)
    (tmp_path / "sheet.yaml").write_text("knowledge: {cakes: shop.db}\nworksheets: {order: {fields: {cake: cakes}}}")
    before = file.read_bytes()
    replies = chat_with(by_rules(f"worksheet:{tmp_path}/sheet.yaml"), "What is the price of Mum's Best?", "lemon")
    assert ("4 euros" in replies[0].text, file.read_bytes()) == (True, before)


def test_a_table_as_a_spreadsheet_saves_it_is_the_same_worksheet(tmp_path):
    shutil.copytree(EXAMPLES / "worksheets", tmp_path, dirs_exist_ok=True)
    text = (tmp_path / "ticket.csv").read_text().replace(",", "\t").replace("TRUE", "x").replace("Don't", "DON\u2019T")
    (tmp_path / "ticket.csv").write_text("Ticket form\n\n" + text.replace("\n", "\n\n"), "utf-8-sig", newline="\r\n")
    assert load_goals(f"worksheet:{tmp_path}/ticket.csv") == load_goals(TICKET)


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"a": "integr"}, "Did you mean `integer`"),
        ({"a": "enum"}, "needs its values"),
        ({"a": {"requird": True}}, "Did you mean `required`"),
        ({"a": {"required": True, "dont_ask": True}}, "never asked for"),
        ({"a": {"action": "pay"}}, "`pay` is not registered"),
        ({"a": {"predicate": "b"}, "b": "text"}, "no field `b` comes before it"),
        ({"a": ["red"], "b": {"predicate": "a == 'rde'"}}, "Did you mean `red`"),
        ({"a": ["red"], "b": {"predicate": "a = 'red'"}}, "cannot be read"),
        ({"a": "text", "b": {"predicate": "__import__('os').getpid()"}}, "is not a field"),
        ({"a": "text", "b": {"predicate": "not " * 100 + "a"}}, "deeper than the limit"),
        ({"a": "loop"}, "inside itself"),
    ],
)
def test_a_faulty_worksheet_is_refused_by_its_cause(tmp_path, fields, complaint):
    with pytest.raises(InputError, match=complaint):
        chat_with(by_rules(written(tmp_path, fields, loop={"fields": {"again": "loop"}})), "Hello")


def test_a_branch_behind_many_conditions_gets_a_goal(tmp_path):
    fields = {"size": {"type": "int", "required": True}}
    for n in range(6):
        predicate = f"self.f{n - 1} == 'v{n - 1}c'" if n else "size > 40"
        fields[f"f{n}"] = {"values": [f"v{n}{letter}" for letter in "abc"], "required": True, "predicate": predicate}
    assert any("f5" in goal.tasks[0].booking for goal in load_goals(written(tmp_path, fields)))


COMPARISON = st.builds(
    "{} {} {}".format, st.sampled_from("ab"), st.sampled_from(["==", "!=", "<", ">="]), st.integers(0, 3)
)


def slots(path):
    return {path[0]: Slot(kind="number")}


@given(
    st.lists(st.lists(st.tuples(st.booleans(), COMPARISON), min_size=1, max_size=3), min_size=1, max_size=3),
    st.integers(0, 3),
)
def test_a_predicate_means_what_it_says(clauses, a):
    def truth(comparison):
        name, sign, bound = comparison.split()
        gap = {"a": a, "b": 2}[name] - int(bound)
        return {"==": gap == 0, "!=": gap != 0, "<": gap < 0, ">=": gap >= 0}[sign]

    text = " or ".join(" and ".join(f"{'not ' * is_denied}({each})" for is_denied, each in part) for part in clauses)
    expected = any(all(truth(each) != is_denied for is_denied, each in part) for part in clauses)
    assert parse_predicate(text, slots).holds({"a": str(a), "b": "2"}) == expected


@given(st.lists(st.sampled_from([*"a()[].,'\"1-<\0", "==", " in ", " is ", "None", " not ", " and ", "lambda:"])))
def test_any_text_is_a_predicate_or_a_clear_error(pieces):
    try:
        assert parse_predicate("".join(pieces), slots).holds({"a": "1"}) in (True, False)
    except InputError as error:
        assert str(error).endswith((".", "?"))
