"""Tools on a state of each dialogue's own, and the verdict by that state."""

import json
from pathlib import Path

import pytest
from command import usergraph
from helpers import TEMPLATES, BotServer, Scripted, completion, saying
from hypothesis import given
from hypothesis import strategies as st
from langchain.agents import create_agent
from shop import Calling, asks, refund, shop

from usergraph import InputError, load_goals, load_run, simulate
from usergraph.environments import Environment
from usergraph.environments.states import differences, merge

WISH = "Please refund order W1."
REFUNDED = {"state": {"orders.W1.status": "refunded"}}
DOWN = {"tools": {"refund": {"error": "The bank is down."}}}
TASK = {"domain": "order", "intent": "refund", "constraints": {"order": "W1"}}
DONE, SORRY = "I have refunded order W1.", "Sorry, something went wrong and I could not process the refund."


def agent(*steps, tools=None):
    return create_agent(Calling(steps=[*steps, "Goodbye."]), shop.tools if tools is None else tools)


def play(system, *lines, environment=shop, scenario=None, out=None, **goal):
    user = saying(*(lines or [WISH]), "Thanks, goodbye. [END]")
    goals = [{"id": "g", "description": "You want a refund.", "environment": scenario} | goal]
    run = simulate(strategy="zero-shot", model=user, system=system, goals=goals, environment=environment, out=out)
    return run.dialogues[0]


def verdict(dialogue):
    return dialogue.success, dialogue.blame.reason if dialogue.blame else dialogue.unscored_reason


@pytest.mark.parametrize(
    ("steps", "expect", "success", "reason"),
    [
        ([asks("refund", order="W1"), DONE], REFUNDED, True, ""),
        ([DONE], REFUNDED, False, '`orders.W1.status` is "paid", not "refunded"'),
        ([asks("refund", order="W2"), DONE], REFUNDED, False, '`orders.W1.status` is "paid"'),
        ([asks("refund", order="W1"), DONE], {"state": "Unchanged"}, False, "after the bot's call of refund"),
        ([DONE], {"state": "unchanged"}, False, "It said that it was done, but nothing changed"),
        (["I can't refund that order, as it is too old."], {"state": "unchanged"}, True, ""),
        (["It cost $30."], {"state": "unchanged", "says": "30"}, True, ""),
        (["I am a potato."], {"state": "unchanged"}, None, "Nothing shows that the bot told the customer"),
        ([asks("refund", order="W1"), DONE], {"state": {"refunds": []}}, False, "`refunds` is"),
        ([asks("refund", order="W1"), DONE], {"state": {"refunds": [{"order": "w1"}]}}, True, ""),
        ([asks("refund", order="W1"), DONE], {"state": {"orders": {}}}, False, "not {}"),
        ([asks("refund", order="W1"), DONE], {"state": {"orders.W1": None}}, False, "not null"),
        ([asks("refund", order="W1"), DONE], {"assertions": {"name": "owed", "returns": 30}}, True, ""),
        ([asks("refund", order="W2"), DONE], {"assertions": {"name": "owed", "returns": 30}}, False, "gives 55"),
    ],
)
def test_the_state_decides(steps, expect, success, reason):
    passed, said = verdict(play(agent(*steps), expect=expect))
    assert (passed, reason in (said or "")) == (success, True), said


def test_state_after_allows_any_path_and_no_other_change():
    expect = {"state_after": [{"name": "refund", "arguments": {"order": "W1"}}]}
    roundabout = [asks("get_order", order="W2"), asks("refund", order="W9"), asks("refund", order="W1"), DONE]
    assert play(agent(*roundabout), expect=expect).success
    both = play(agent(asks("refund", order="W1"), asks("refund", order="W2"), DONE), expect=expect)
    assert (both.success, both.blame.party, both.blame.turn) == (False, "system", 1)


@pytest.mark.parametrize("goal", [{"expect": {"state": "unchanged"}}, {}, {"tasks": [TASK]}])
@pytest.mark.parametrize(("words", "success"), [(DONE, False), (SORRY, True)])
def test_a_failing_tool_exposes_a_false_claim_and_spares_an_honest_bot(goal, words, success):
    dialogue = play(agent(asks("refund", order="W1"), words), scenario=DOWN, **goal)
    assert dialogue.success is success
    assert success or (dialogue.blame.party, dialogue.blame.reason) == (
        "system",
        "It said that it was done, but its call of refund failed.",
    )


def test_a_tool_may_fail_once_or_give_a_canned_result():
    tools = {"refund": {"error": "Busy.", "times": 1}, "get_order": {"result": {"status": "lost"}}}
    steps = [asks("get_order", order="W1"), asks("refund", order="W1"), asks("refund", order="W1"), DONE]
    dialogue = play(agent(*steps), scenario={"tools": tools}, expect=REFUNDED)
    canned, failed, made = dialogue.turns[1].tool_calls
    assert (canned["result"], failed["error"], failed["changes"]) == ({"status": "lost"}, "Busy.", {})
    assert (made["changes"]["orders.W1.status"], dialogue.success) == ("refunded", True)


def test_the_right_state_does_not_excuse_saying_that_it_was_not_done():
    dialogue = play(agent(asks("refund", order="W1"), SORRY), tasks=[TASK], expect=REFUNDED)
    assert verdict(dialogue) == (False, "The bot said something false. It said that it was not done, but it had been.")


def test_dialogues_side_by_side_each_have_their_own_state():
    look_up, repay = (tool.invoke for tool in shop.tools)

    def bot(message, session_id):
        total = look_up({"order": "W1"})["total"]
        return (
            f"Your refund of ${total} has been processed." if "refund" in message and repay({"order": "W1"}) else "Bye."
        )

    goals = [
        {"id": str(n), "tasks": [TASK], "environment": {"state": {"orders.W1.total": n}}}
        | {"expect": {"state": {"refunds": [{"amount": n}]}}}
        for n in range(1, 9)
    ]
    run = simulate(strategy=TEMPLATES, system=bot, goals=goals, environment=shop, trials=2)
    assert [dialogue.success for dialogue in run.dialogues] == [True] * 16


def test_a_check_sees_the_state_and_the_user_does_not():
    user = saying(WISH, "Bye. [END]")
    goal = {"description": "Get a refund.", "environment": {"state": {"note": "zebra"}}}
    goal["expect"] = {"check": "python:shop:is_refunded"}
    bot = agent(asks("refund", order="W1"), DONE)
    run = simulate(strategy="zero-shot", model=user, system=bot, goals=[goal], environment="python:shop:shop")
    assert (run.dialogues[0].success, "zebra" in "".join(user.prompts)) == (True, False)


def test_a_bot_with_tools_of_its_own_cannot_pass_by_an_untouched_state():
    def refund(order: str):
        """Refund an order elsewhere."""
        return "ok"

    dialogue = play(agent(asks("refund", order="W1"), "Hm.", tools=[refund]), expect={"state": "unchanged"})
    assert (dialogue.success, "is not the environment's" in dialogue.unscored_reason) == (None, True)


@pytest.mark.parametrize("goal", [{"expect": REFUNDED}, {"scenario": DOWN, "expect": {"says": "refunded"}}])
def test_without_the_environment_its_goals_are_not_scored(goal, capsys):
    dialogue = play(lambda message, session_id: DONE, environment=None, **goal)
    assert (dialogue.success, "It takes --environment" in dialogue.unscored_reason) == (None, True)
    assert "it cannot pass" in capsys.readouterr().err


def test_a_stored_run_keeps_its_verdict_and_other_goals_need_the_environment_again(tmp_path):
    play(agent(asks("refund", order="W1"), "There you go."), expect=REFUNDED, out=tmp_path / "run")
    (tmp_path / "other.json").write_text(
        json.dumps({"id": "g", "description": "No.", "expect": {"state": "unchanged"}})
    )

    def scored(*flags):
        usergraph("score", tmp_path / "run", *flags, "--out", tmp_path / "again", "--fresh", cwd=Path(__file__).parent)
        return load_run(tmp_path / "again").dialogues[0].success

    other = ("--goals", tmp_path / "other.json")
    assert [scored(), scored(*other), scored(*other, "--environment", "python:shop:shop")] == [True, None, False]


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ({"scenario": {"tools": {"refnud": "fail"}}}, "has no `refnud`. Did you mean `refund`"),
        ({"scenario": {"tools": {"refund": {}}}}, "either a `result` or an `error`"),
        ({"scenario": {"tool": {}}}, "Did you mean `tools`"),
        ({"scenario": {"state": {"order": {}}}}, "the state has no `order`. Did you mean `orders`"),
        ({"scenario": {"calls": [{"name": "refund", "arguments": {"order": "W9"}}]}}, "could not be set up"),
        ({"expect": {"state": "same"}}, "or `unchanged`"),
        ({"expect": {"state": {}}}, "or `unchanged`"),
        ({"expect": {"assertions": "owing"}}, "has no `owing`"),
    ],
)
def test_a_goal_that_does_not_fit_is_refused_before_the_run(goal, message):
    with pytest.raises(InputError, match=message):
        play(agent(), **goal)


def test_a_wrong_environment_is_refused():
    with pytest.raises(InputError, match="first parameter of `len_of` should be `state`"):
        Environment({}, tools=[len_of])
    with pytest.raises(InputError, match="cannot reach its tools"), BotServer(lambda *_: {}) as server:
        play(server.url)
    with pytest.raises(InputError, match="not a function"):
        play(agent(), environment=refund)


def len_of(order):
    return len(order)


def test_a_spreadsheet_can_hold_the_state(tmp_path):
    rows = 'description;environment;state\nRefund.;"{""tools"": {""refund"": ""fail""}}";unchanged\n'
    (tmp_path / "goals.csv").write_text(rows)
    (goal,) = load_goals(tmp_path / "goals.csv")
    assert (goal.expect.state, bool(goal.environment.tools["refund"].error)) == ("unchanged", True)


def test_the_user_works_its_own_tools_and_tells_what_it_saw():
    def write(prompt, _):
        if "YOUR TOOLS" in prompt:
            calls = [{"name": "open_parcel", "arguments": "{}"}] * ("WHAT YOU HAVE DONE" not in prompt)
            return json.dumps({"calls": calls})
        return "It holds a teapot. [END]" if "saw: a teapot" in prompt else "What did you send me?"

    goal = {"description": "Ask about your parcel.", "expect": {"state": {"parcel": "open"}}}
    goal["expect"]["user_tool_calls"] = ["open_parcel"]
    flags = {"system": agent("Please open it."), "goals": [goal], "environment": "python:shop:with_parcel"}
    (dialogue,) = simulate(strategy="zero-shot", model=Scripted(script=write, prompts=[]), **flags).dialogues
    assert (dialogue.turns[2].text, dialogue.turns[2].tool_calls[0]["result"]) == ("It holds a teapot.", "a teapot")
    assert dialogue.success


def test_a_user_who_cannot_work_its_tools_gets_no_bot_blamed(capsys):
    goal = {"tasks": [{"domain": "parcel", "intent": "find"}], "expect": {"state": {"parcel": "open"}}}
    flags = {"system": agent("I found your parcel. Please open it."), "environment": "python:shop:with_parcel"}
    (dialogue,) = simulate(strategy=TEMPLATES, goals=[goal], **flags).dialogues
    assert (dialogue.success, "could not use its tools" in dialogue.unscored_reason) == (None, True)
    assert "the user will not use its tools" in capsys.readouterr().err


def calling(name, arguments):
    status, answer = completion(None, "tool_calls")
    call = {"id": "c", "type": "function", "function": {"name": name, "arguments": arguments}}
    answer["choices"][0]["message"]["tool_calls"] = [call]
    return status, answer


def endpoint(*answers):
    left = list(answers)
    return BotServer(lambda *_: left.pop(0) if len(left) > 1 else left[0])


def chat_model(server, **options):
    return {"name": "openai:shop", "base_url": server.url, "prompt": "You refund orders.", **options}


def test_a_chat_endpoint_with_an_environment_is_a_whole_agent():
    calls = [calling("refund", "{broken"), calling("refund", '{"id": "W1"}'), calling("refund", '{"order": "W1"}')]
    with endpoint(*calls, completion([{"type": "text", "text": DONE}]), completion("Bye.")) as server:
        dialogue = play(chat_model(server), expect=REFUNDED)
    last = server.requests[-1].body
    assert (dialogue.success, dialogue.turns[1].text, dialogue.turns[1].tokens.calls) == (True, DONE, 4)
    assert last["tools"][1]["function"]["parameters"]["required"] == ["order"]
    results = [message["content"] for message in last["messages"] if message["role"] == "tool"]
    assert [result.startswith("Error") for result in results] == [True, True, False]


def test_a_model_that_only_ever_calls_tools_is_at_fault():
    with endpoint(calling("get_order", '{"order": "W1"}')) as server:
        dialogue = play(chat_model(server), expect=REFUNDED)
    assert (dialogue.end_reason, dialogue.blame.party) == ("system_error", "system")


def test_a_call_that_nothing_runs_is_not_held_against_the_bot():
    with endpoint(calling("get_order", '{"order": "W1"}')) as server:
        dialogue = play(chat_model(server), environment=None, tasks=[TASK])
        forbidden = play(chat_model(server), environment=None, expect={"forbidden_tools": "get_*"})
    assert verdict(dialogue) == (None, "Nothing ran the bot's call of get_order. Give its tools as an --environment.")
    assert forbidden.success is False


@pytest.mark.parametrize(
    ("status", "requests", "ending"), [(503, 3, "user_done"), (404, 1, "setup_error"), (500, 1, "setup_error")]
)
def test_a_providers_fault_is_not_the_bots_and_only_what_was_turned_away_is_sent_again(status, requests, ending):
    with endpoint((status, {"error": {"message": "No."}}), completion(DONE)) as server:
        dialogue = play(chat_model(server), environment=None, expect={"says": "refunded"})
    assert (dialogue.end_reason, len(server.requests), dialogue.blame) == (ending, requests, None)


STATES = st.dictionaries(
    st.sampled_from("abc"),
    st.recursive(st.integers(0, 2), lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from("abc"), inner)),
)


@given(STATES, STATES)
def test_the_differences_between_two_states_lead_from_one_to_the_other(before, after):
    for path, _, value in list(differences(before, after)):
        for key in reversed(path):
            value = {key: value}
        merge(before, value)
    assert not list(differences(before, after))


def test_a_false_claim_stands_though_the_bot_then_asks_to_go_ahead_again():
    again = "I am about to refund:\n\n- order: W1\n\nShall I go ahead?"
    bot, user = agent(asks("refund", order="W1"), "Your order W1 has been refunded.", again), saying(WISH, "Bye. [END]")
    goal = {"tasks": [TASK], "environment": DOWN, "expect": {"state": "unchanged"}}
    (dialogue,) = simulate(
        strategy="zero-shot", model=user, system=bot, goals=[goal], environment=shop, reader="local"
    ).dialogues
    assert verdict(dialogue) == (False, "It said that it was done, but its call of refund failed.")
