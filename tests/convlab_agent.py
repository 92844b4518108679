"""ConvLab's own `PipelineAgent` and rule tracker, with just enough of the other parts, for `serve_convlab.py`."""

import re
from types import SimpleNamespace

from usergraph.multiwoz.runtime import convlab, import_isolated


class Parts:
    def init_session(self):
        pass

    def predict(self, given, context=None):
        if isinstance(given, str):
            return [["inform", "restaurant", "food", food] for food in re.findall("korean|turkish", given.lower())]
        return [["inform", "restaurant", "food", given["belief_state"]["restaurant"]["food"]]]

    def generate(self, acts):
        return f"I know a good {acts[0][3]} restaurant."


def build():
    loaded: SimpleNamespace = import_isolated({"agent": "dialog_agent.agent"}, {})
    return loaded.agent.PipelineAgent(Parts(), convlab().tracker.RuleDST(), Parts(), Parts(), "sys")
