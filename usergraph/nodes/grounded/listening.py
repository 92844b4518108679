"""Reading the bot's reply with a model, for bots whose wording no rule foresees."""

from collections.abc import Sequence
from typing import Any

from usergraph.models.model import FormError
from usergraph.nodes.context import Context, fill_form, model_of
from usergraph.nodes.forms import as_listed, entry, field_name, make_form, mentioned, one_of
from usergraph.prompts.builder import fill, transcript
from usergraph.schema.dialogue import Act, Turn
from usergraph.schema.goal import Goal, Task

_OUTCOMES = {
    "gives information": None,
    "asks a question": "ask",
    "finds no match": "nooffer",
    "offers to book": "offerbook",
    "asks for a yes or no": "confirm",
    "has made the booking": "book",
    "cannot make the booking": "nobook",
    "did not understand": "pardon",
}


async def read_by_model(goal: Goal, task: Task, history: Sequence[Turn], context: Context) -> list[Act]:
    """The acts that the rules would give. A local model only chooses among the values that the reply mentions."""
    domain, reply, slots = task.domain, history[-1].text, context.ontology.slots(task.domain)
    types: dict[str, Any] = dict.fromkeys(slots, str | None)
    if model_of(context).only_chooses:
        options = {name: mentioned(domain, name, reply, context.ontology) for name in slots}
        options |= {name: ["yes", "no"] for name in slots if slots[name].kind == "boolean" and name in reply.lower()}
        options |= {n: ["given"] for n in task.requests if not (options.get(n) or slots[n].values or slots[n].pattern)}
        types = {name: one_of(found) | None for name, found in options.items() if found}
    askable = list(dict.fromkeys([*(name for name, slot in slots.items() if slot.informable), *goal.facts]))
    fields = {"outcome": one_of(list(_OUTCOMES)) | None, **{field_name("told", name): t for name, t in types.items()}}
    fields |= {"asks_for": one_of(askable) | None} if askable else {}
    prompt = fill("listen", domain=domain, latest=transcript(history[-2:]))
    try:
        form = dict(await fill_form(context, prompt, make_form(fields, "What the assistant's last line says.")))
    except FormError:
        return [Act("pardon")]
    outcome = _OUTCOMES.get(form["outcome"])
    acts = []
    for name in types:
        if value := entry(form[field_name("told", name)]):
            value = as_listed(domain, name, value, context.ontology)
            acts.append(Act(outcome if outcome in ("nooffer", "nobook") else "inform", domain, name, value))
    if form.get("asks_for") and outcome in ("ask", None) and all(act.slot != form["asks_for"] for act in acts):
        return [*acts, Act("request", domain, form["asks_for"])]
    return [*acts, Act(outcome, domain, "", reply if outcome == "ask" else "")] if outcome else acts
