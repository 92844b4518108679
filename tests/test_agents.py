"""LangChain runnables and LangGraph agents as the bot."""

import json

import pytest
from helpers import Scripted, saying, talk, texts
from langchain_core.messages import AIMessage
from langchain_core.prompts import ChatPromptTemplate, MessagesPlaceholder
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import interrupt

from usergraph import load_goals, simulate


def agent(speak, tools=()):
    graph = StateGraph(MessagesState).add_node("speak", lambda state: {"messages": [speak(state["messages"])]})
    graph.add_node("tools", ToolNode(tools, handle_tool_errors=True)).add_edge(START, "speak")
    return graph.add_conditional_edges("speak", tools_condition).add_edge("tools", "speak")


@pytest.mark.parametrize("checkpointer", [None, InMemorySaver()])
def test_a_graph_remembers_each_dialogue_apart(checkpointer):
    bot = agent(lambda messages: AIMessage(f"I count {len(messages)}.")).compile(checkpointer=checkpointer)
    model = Scripted(script=lambda _, seed: f"Pizza {seed}.", prompts=[])
    run = simulate(strategy="zero-shot", model=model, system=bot, goals=["Get a pizza."], trials=3, max_turns=2)
    assert [texts(dialogue, "system") for dialogue in run.dialogues] == [["I count 1.", "I count 3."]] * 3


def test_an_interrupt_is_a_question_to_the_customer():
    bot = agent(lambda _: AIMessage(f"You said {interrupt('Sure?')}")).compile(checkpointer=InMemorySaver())
    assert texts(talk(saying("A pizza.", "Yes."), bot, max_turns=2), "system") == ["Sure?", "You said Yes."]


def test_a_chain_gets_the_message_and_the_history():
    prompt = ChatPromptTemplate([MessagesPlaceholder("history"), ("human", "{input}")])
    chain = prompt | RunnableLambda(lambda value: " / ".join(message.text for message in value.messages))
    assert texts(talk(saying("One.", "Two."), chain, max_turns=2), "system") == ["One.", "One. / One. / Two."]


def test_all_of_tau2s_retail_tasks_load(data):
    goals = load_goals(data / "tau2-retail" / "tasks.json")
    assert len({goal.id for goal in goals}) == 114
    assert all(goal.description and goal.expect for goal in goals)


@pytest.mark.parametrize(
    ("order", "success", "reason"),
    [("right", True, None), ("#W0", False, "The bot called exchange_delivered_order_items with order_id")],
)
def test_a_tau2_task_runs_against_an_agent_with_tools(data, order, success, reason):
    file = data / "tau2-retail" / "tasks.json"
    wanted = json.loads(file.read_bytes())[0]["evaluation_criteria"]["actions"][-1]["arguments"]
    exchanged = []

    @tool
    def get_order_details(order_id: str) -> str:
        """Look an order up."""
        return "delivered"

    @tool
    def exchange_delivered_order_items(
        order_id: str, item_ids: list, new_item_ids: list, payment_method_id: str
    ) -> str:
        """Exchange items."""
        exchanged.append(order_id)
        return "requested"

    def calling(name, arguments):
        return AIMessage("", tool_calls=[{"name": name, "args": arguments, "id": name}])

    script = [
        calling("get_order_details", {"order_id": wanted["order_id"]}),
        AIMessage("I see the order. Shall I go ahead?"),
        calling("exchange_delivered_order_items", wanted | ({} if success else {"order_id": order})),
        AIMessage("The exchange has been requested."),
        AIMessage("Goodbye."),
    ]
    bot = agent(lambda _: script.pop(0), [get_order_details, exchange_delivered_order_items]).compile()
    user = saying(f"I want to exchange two things from order {wanted['order_id']}.", "Yes.", "Thanks, bye. [END]")
    (dialogue,) = simulate(strategy="zero-shot", model=user, system=bot, goals=file, n=1).dialogues
    assert len(exchanged) == 1
    assert dialogue.success is success
    assert success or (dialogue.blame.party, dialogue.blame.turn, dialogue.blame.reason[: len(reason)]) == (
        "system",
        3,
        reason,
    )
    assert "exchange_delivered_order_items" not in "".join(user.prompts)
