"""An environment for the tests, and a model that calls tools by a script."""

import uuid

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from usergraph.environments import Environment

STATE = {"orders": {"W1": {"status": "paid", "total": 30}, "W2": {"status": "paid", "total": 55}}, "refunds": []}
STATE |= {"note": "", "parcel": "shut"}


def get_order(state, order: str):
    """Look an order up."""
    return state["orders"][order]


def refund(state, order: str):
    """Refund an order."""
    state["orders"][order]["status"] = "refunded"
    state["refunds"].append({"order": order, "amount": state["orders"][order]["total"]})
    return "refunded"


def open_parcel(state):
    """Open the parcel."""
    state["parcel"] = "open"
    return "a teapot"


def owed(state):
    return sum(each["amount"] for each in state["refunds"])


def is_refunded(state):
    return bool(state["refunds"])


shop = Environment(STATE, tools=[get_order, refund], functions=[owed])
with_parcel = Environment(STATE, tools=[get_order, refund], user_tools=[open_parcel], functions=[owed, is_refunded])


def asks(name, **arguments):
    return [(name, arguments)]


class Calling(BaseChatModel):
    """Its nth answer in a dialogue is the nth of `steps`: words, calls, or a function of the messages for either."""

    steps: list

    @property
    def _llm_type(self):
        return "calling"

    def bind_tools(self, tools, **kwargs):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        step = self.steps[min(sum(message.type == "ai" for message in messages), len(self.steps) - 1)]
        step = step(messages) if callable(step) else step
        calls = [] if isinstance(step, str) else [{"name": n, "args": a, "id": uuid.uuid4().hex} for n, a in step]
        return ChatResult(generations=[ChatGeneration(message=AIMessage("" if calls else step, tool_calls=calls))])
