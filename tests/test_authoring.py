"""Goals from a policy, from tool schemas and from transcripts."""

import json

import pytest
from command import usergraph
from helpers import BotServer, completion

from usergraph import load_goals

POLICY = "# Returns\n\nAn order can be returned within **30 days**. Be kind.\n"
RULE = {"name": "Return window", "quote": "returned within 30 days"}
CASE = {"side": "within", "description": "It came 30 days ago.", "opening": "A refund, please.", "domain": "order"}
CASE |= {"intent": "refund", "details": [{"name": "order", "value": "W1"}], "outcome": "done"}
BEYOND = CASE | {"side": "beyond", "outcome": "refused", "says": ["30 days"]}
SCHEMA = {"type": "object", "properties": {"order": {}, "user_id": {}}, "required": ["order", "user_id"]}
CALL = {"tool_calls": [{"name": "refund", "arguments": '{"order": "W1"}'}]}


def written(tmp_path, name, content, *answers, flags=()):
    """The command's result, its goals, and the prompts of a model that gives these answers and then the last again."""
    left, file = list(answers), tmp_path / name
    file.write_text(content if isinstance(content, str) else json.dumps(content))
    with BotServer(lambda *_: completion(json.dumps(left.pop(0) if left[1:] else left[0]))) as server:
        model = ("--model", "openai:large", "--set", f"model.base_url={server.url}") if answers else ()
        done = usergraph("goals", "--from", file, *model, *flags, "--out", tmp_path / "goals.yaml")
    goals = load_goals(tmp_path / "goals.yaml") if (tmp_path / "goals.yaml").exists() else []
    return done, goals, [request.body["messages"][-1]["content"] for request in server.requests]


def test_each_rule_has_its_quote_and_goals_on_both_sides(tmp_path):
    rules = {"rules": [RULE, {"name": "made up", "quote": "Gifts are final."}]}
    done, goals, prompts = written(tmp_path, "policy.md", POLICY, rules, rules, {"cases": [CASE, BEYOND]})
    assert [(goal.id, goal.rules, goal.expect.outcome) for goal in goals] == [
        ("return-window-within", ["return-window"], "done"),
        ("return-window-beyond", ["return-window"], "refused"),
    ]
    assert "return-window: returned within **30 days" in (tmp_path / "goals.yaml").read_text()
    assert ("Gifts are final" in prompts[1], "A rule is left out" in done.stderr) == (True, True)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"outcome": None, "never_says": ["sorry"]}, "A bot that did nothing would pass"),
        ({"says": ["we regret to inform you"]}, "need not have the words"),
        ({"forbidden_tools": ["wire_money"]}, "no tool `wire_money`"),
        ({"tool_calls": [{"name": "refund", "arguments": '{"id": "W1"}'}]}, "no argument `id`"),
        ({"facts": [{"name": "order", "value": "W999"}], "details": []}, "`W999` is not in the data"),
        ({"records": [{"name": "ordres.W1", "value": "1"}]}, "the state has no `ordres.W1`"),
    ],
)
def test_a_goal_that_cannot_be_scored_goes_back_once_and_is_then_left_out(tmp_path, fault, reason):
    answers, flags = ({"rules": [RULE]}, {"cases": [CASE | fault, BEYOND]}), ("--environment", "python:shop:shop")
    done, goals, prompts = written(tmp_path, "policy.md", POLICY, *answers, flags=flags)
    assert ([goal.tags for goal in goals], len(prompts)) == ([["beyond"]], 3)
    assert (reason in prompts[2], reason in done.stderr, '"W2"' in prompts[1]) == (True, True, True)


@pytest.mark.parametrize(
    "tools",
    [
        [{"type": "function", "function": {"name": "refund", "parameters": SCHEMA}}],
        [{"name": "refund", "input_schema": SCHEMA}],
        {"tools": [{"name": "refund", "inputSchema": SCHEMA}]},
    ],
)
def test_a_tool_gets_a_goal_and_one_for_each_argument_that_the_customer_gives(tmp_path, tools):
    _, goals, _ = written(tmp_path, "tools.json", tools, {"cases": [CASE]}, {"cases": [CASE | CALL]})
    assert [(goal.id, goal.withhold) for goal in goals] == [("refund", []), ("refund-without-order", ["order"])]
    assert all(goal.expect.tool_calls[0].arguments == {"order": "W1"} for goal in goals)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("policy.md", POLICY, "a large --model"),
        ("policy.txt", " ", "is empty"),
        ("policy.pdf", "%PDF", "plain text"),
        ("odd.json", [{"a": 1}], "Tool schemas need"),
    ],
)
def test_what_cannot_be_written_from_is_refused(tmp_path, name, content, message):
    done, goals, _ = written(tmp_path, name, content)
    assert (done.returncode, message in done.stderr, goals) == (2, True, [])


PEOPLE = [("Dana Reyes", "415-555-2671", "48 Larch Road"), ("omar haddad", "+44 7700 900123", "Rose Cottage")] * 2


def assert_nobody_is_in(tmp_path):
    text = (tmp_path / "goals.yaml").read_text().lower()
    assert [part for part in ("dana", "reyes", "haddad", "2671", "900123", "larch", "rose") if part in text] == []


def test_transcripts_with_calls_are_merged_and_lose_their_people(tmp_path):
    def chat(said, name, **arguments):
        call = {"name": name, "arguments": arguments}
        return [{"role": "user", "content": said}, {"role": "assistant", "content": "Done.", "tool_calls": [call]}]

    chats = [chat("Cancel order 88213.", "cancel_order", order_id=88213, reason="unknown")]
    for who, phone, home in PEOPLE:
        said = f"A large pizza to {home}. This is {who}, on {phone}."
        chats.append(chat(said, "deliver_pizza", size="large", to=home, note=who, callback=phone))
    _, goals, _ = written(tmp_path, "chats.json", chats)
    assert [goal.id for goal in goals] == ["deliver-pizza-x4", "cancel-order-x1"]
    assert (goals[0].tasks[0].booking["size"], [*goals[1].tasks[0].booking]) == ("large", ["order id"])
    assert goals[1].tasks[0].booking["order id"] != "88213"
    assert_nobody_is_in(tmp_path)


@pytest.mark.parametrize("reader", ["rules", "local"])
def test_a_reader_finds_the_last_value_that_the_customer_gave(tmp_path, reader):
    slots = {"day": {}, "area": ["terrace", "window"], "name": {}, "phone": {}, "address": {}}
    (tmp_path / "ontology.json").write_text(json.dumps({"domains": {"table": {"slots": slots}, "taxi": {}}}))
    chats = [
        [
            {"user": "I'd like to book a table on Monday, on the terrace."},
            {"bot": "What is your name and phone number?"},
            {"user": f"My name is {who}, and my phone is {phone}. Actually, make it Friday."},
            {"bot": f"Please confirm: a table on Friday on the terrace, for {who}. Shall I go ahead?"},
            {"user": "Yes."},
            {"bot": "Your table is booked."},
        ]
        for who, phone, _ in PEOPLE[:1]
    ]
    _, (goal,), _ = written(
        tmp_path, "chats.json", chats, flags=("--ontology", tmp_path / "ontology.json", "--reader", reader)
    )
    values = dict(goal.tasks[0].values())
    assert (goal.tasks[0].domain, values["day"], values["area"]) == ("table", "Friday", "terrace")
    assert_nobody_is_in(tmp_path)


def test_a_model_sees_no_contact_details_and_the_goal_has_stand_ins(tmp_path):
    chats = [[{"user": "Rent me a bike on 2027-04-03. Call 646 555 0119, or write to dana@reyes.org."}]]
    plan = {"tasks": [{"domain": "bike", "intent": "rent", "booking": [{"name": "date", "value": "2027-04-03"}]}]}
    _, (goal,), (prompt,) = written(tmp_path, "chats.json", chats, plan)
    assert ("646" in prompt, "reyes" in prompt, goal.tasks[0].booking) == (False, False, {"date": "2027-04-03"})
    assert goal.facts == {"email": "alex@example.com", "phone": "202-555-0100"}
