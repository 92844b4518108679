"""An agent that has each refund approved, for `langgraph dev` to serve and for the tests to call in this process."""

from dataclasses import dataclass

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.tools import ToolRuntime, tool
from shop import Calling, asks


@dataclass
class Customer:
    user_id: str


@tool
def refund(order: str, runtime: ToolRuntime[Customer]) -> str:
    """Refund an order."""
    return f"{order} of {runtime.context.user_id}"


def report(messages):
    if messages[-1].status == "error":
        return "All right, I have left the order as it is."
    return f"Your refund for order {messages[-1].text} has been processed."


def build(mode="batched", **options):
    approval = HumanInTheLoopMiddleware({"refund": True}, interrupt_mode=mode)
    model = Calling(steps=[asks("refund", order="W1"), report, "Goodbye."])
    return create_agent(model, [refund], middleware=[approval], context_schema=Customer, **options)


graph = build()
