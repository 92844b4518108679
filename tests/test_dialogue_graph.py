import asyncio
import itertools
import threading

import pytest
from helpers import PIZZA, Scripted, broken, echo, saying, talk, texts
from langchain_core.tracers.run_collector import RunCollectorCallbackHandler
from langgraph.types import Command

from usergraph import dialogue_graph, simulate


def counting():
    numbers = itertools.count(1)
    return Scripted(script=lambda *_: f"This is line {next(numbers)}.", prompts=[])


def test_the_users_last_words_reach_the_bot():
    dialogue = talk(saying("CUSTOMER: A large one.\nASSISTANT: Sure", "Thanks! [END]"))
    assert texts(dialogue) == ["A large one.", "You said: A large one.", "Thanks!", "You said: Thanks!"]
    assert (dialogue.end_reason, dialogue.success, dialogue.blame.party) == ("user_done", False, "simulator")
    first = dialogue.turns[0]
    assert (first.raw, first.source, first.tokens.input_tokens) == (
        "CUSTOMER: A large one.\nASSISTANT: Sure",
        "model",
        10,
    )


def test_a_bare_end_marker_is_never_an_empty_message():
    dialogue = talk(saying("[END]"))
    assert (dialogue.turns[0].text, dialogue.turns[0].source, dialogue.end_reason) == (
        "Goodbye.",
        "template",
        "user_done",
    )


def test_an_empty_answer_is_asked_for_again_and_then_is_the_simulators_error():
    turn = talk(saying("", "Bye.")).turns[0]
    assert (turn.text, turn.source, turn.tokens.calls) == ("Bye.", "retry", 2)
    dialogue = talk(saying(""))
    assert (dialogue.end_reason, dialogue.turns) == ("simulator_error", [])


def test_max_turns_counts_the_users_turns():
    dialogue = talk(counting(), max_turns=40)
    assert (dialogue.end_reason, len(dialogue.turns)) == ("max_turns", 80)


def test_loops():
    assert len(talk(saying("Hello?")).turns) == 6
    replies = itertools.count()
    dialogue = talk(saying("I would like a pizza."), lambda m, s: f"Reply {next(replies)}")
    assert (dialogue.end_reason, len(dialogue.turns)) == ("loop", 8)
    assert talk(saying("Yes."), lambda m, s: f"Question {next(replies)}?", max_turns=6).end_reason == "max_turns"
    assert talk(saying(*["This.", "That."] * 9)).end_reason == "loop"


@pytest.mark.parametrize(
    ("answer", "end"),
    [
        ({"reply": "Bye", "ended": True}, "system_ended"),
        ({"reply": ["One moment.", "Passing you on."], "handover": True}, "handover"),
        (None, "system_error"),
        (42, "system_error"),
        ({"text": "Hi"}, "system_error"),
        ({"reply": 7}, "system_error"),
        ({"reply": "Hi", "state": {"odd": object()}}, "system_error"),
        ("half an emoji \ud83d", "system_error"),
        ("x" * 100_001, "system_error"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_the_bots_ways_to_end(answer, end, tmp_path):
    assert talk(counting(), lambda m, s: answer, out=tmp_path).end_reason == end


def test_a_bot_that_raises_stays_in_the_denominator():
    run = simulate(strategy="zero-shot", model=counting(), system=broken, goals=[PIZZA])
    assert run.dialogues[0].error == "RuntimeError: the database is down"
    assert (run.summary["scored"], run.summary["end_reasons"]) == (1, {"system_error": 1})


def test_a_bot_that_hangs_is_timed_out():
    released = threading.Event()
    dialogue = talk(counting(), {"name": lambda m, s: released.wait(), "timeout": 0.05})
    released.set()
    assert (dialogue.end_reason, dialogue.error) == ("system_error", "No reply within 0.05 s (system.timeout).")


def test_the_bot_may_open():
    async def greeter(message, session_id):
        return "Welcome!" if message is None else "Fine."

    model = saying("Bye.")
    assert texts(talk(model, {"name": greeter, "opens": True})) == ["Welcome!", "Bye.", "Fine."]
    assert model.prompts[0].endswith("ASSISTANT: Welcome!\nCUSTOMER:")


def test_neither_side_sees_the_others_insides():
    def bot(message, session_id, variables):
        return {"reply": f"{len(variables['account'])}", "state": {"inner": "cogs"}}

    model = saying("Hi", "Bye.")
    dialogue = talk(model, bot, PIZZA | {"variables": {"account": "test-7"}})
    assert (dialogue.turns[1].text, dialogue.turns[1].state) == ("6", {"inner": "cogs"})
    assert [("test-7" in prompt, "cogs" in prompt) for prompt in model.prompts] == [(False, False)] * 2


def test_a_secret_among_the_variables_reaches_the_bot_and_no_file(tmp_path):
    def bot(message, session_id, variables):
        raise PermissionError(f"{variables['auth_token']} has expired")

    dialogue = talk(saying("Hi"), bot, PIZZA | {"variables": {"auth_token": "open-sesame", "account": 7}}, out=tmp_path)
    assert dialogue.error == "PermissionError: [hidden] has expired"
    assert dialogue.goal.variables == {"auth_token": "[hidden]", "account": 7}
    assert not any("sesame" in file.read_text() for file in tmp_path.iterdir())


def test_a_failing_scorer_keeps_the_transcript():
    def ratio(dialogue):
        return {"value": 1 / 0}

    run = simulate(strategy="zero-shot", model=saying("Bye."), system=echo, goals=[PIZZA], scorer=ratio)
    assert "`ratio` failed: ZeroDivisionError" in run.dialogues[0].unscored_reason
    assert (len(run.dialogues[0].turns), run.summary["scored"]) == (2, 0)


def test_the_graph_runs_alone_with_the_bot_and_the_evaluator_as_tool_calls():
    graph = dialogue_graph(strategy="zero-shot", model=saying("Hi", "Bye."), system=echo, goals=[PIZZA])
    trace = RunCollectorCallbackHandler()
    result = asyncio.run(graph.ainvoke({"goal": PIZZA}, {"callbacks": [trace]}))
    assert texts(result["dialogue"], "user") == ["Hi", "Bye."]
    nodes = trace.traced_runs[0].child_runs
    tools = [(node.name, child.name) for node in nodes for child in node.child_runs if child.run_type == "tool"]
    assert tools == [("system", "send_to_bot"), ("system", "send_to_bot"), ("evaluate", "score_dialogue")]


def test_simulate_works_inside_a_running_loop_as_in_a_notebook():
    async def cell():
        return talk(saying("Bye."))

    assert asyncio.run(cell()).end_reason == "user_done"


@pytest.mark.parametrize("config", [None, {"configurable": {"thread_id": "mine"}}])
def test_the_graph_is_resumed_with_a_persons_replies(config):
    graph = dialogue_graph(strategy="zero-shot", model=saying("Hi", "Bye. [END]"), system="human", goals=[PIZZA])
    inputs = [{"goal": PIZZA}, Command(resume="Yes?"), Command(resume={"reply": "Ciao."}), {"goal": PIZZA}]
    first, second, last, anew = (asyncio.run(graph.ainvoke(given, config)) for given in inputs)
    assert [each["__interrupt__"][0].value["message"] for each in (first, second)] == ["Hi", "Bye."]
    assert (texts(last["dialogue"]), anew["dialogue"]) == (["Hi", "Yes?", "Bye.", "Ciao."], None)


def test_the_graph_repeats_a_dialogue_unless_it_is_given_another_trial():
    model = Scripted(script=lambda _, seed: f"Line {seed}. [END]", prompts=[])
    graph = dialogue_graph(strategy="zero-shot", model=model, system=echo, goals=[PIZZA])
    inputs = [{"goal": PIZZA}, {"goal": PIZZA, "trial": 1}, {"goal": PIZZA}]
    first, other, again = (texts(asyncio.run(graph.ainvoke(given))["dialogue"]) for given in inputs)
    assert first == again != other
