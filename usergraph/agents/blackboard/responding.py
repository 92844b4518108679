"""The prompted blackboard's policy and response: the model chooses the next action, and rewords its draft."""

import re

from langgraph.runtime import Runtime

from usergraph.agents.blackboard.board import Board
from usergraph.agents.speech import ANYTHING_ELSE, GOODBYE, Speech
from usergraph.language.cleaning import clean_output
from usergraph.models.model import Call, FormError
from usergraph.nodes.base.context import Context, complete, fill_form
from usergraph.nodes.base.forms import make_form, one_of
from usergraph.prompts.builder import one_line, render_prompt, transcript
from usergraph.reading.situation import Situation
from usergraph.reading.utterances import read_utterance, stance_of
from usergraph.schema.database import Database
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.ontology import Ontology, is_identifying_slot


async def choose_action(board: Board, context: Context, database: Database) -> Board:
    """A board update with the `draft` of the action that the model picks among those possible.

    The first action is taken if it is the only one, or if the model's answer is unusable.
    """
    actions = _possible_actions(board, context.ontology, database)
    picked = next(iter(actions))
    if len(actions) > 1:
        shown = {name: one_line(draft) for name, draft in actions.items()}
        prompt = render_prompt("board_policy", actions=shown, latest=transcript(board["window"][-2:]))
        try:
            form = await fill_form(context, prompt, make_form({"action": one_of(list(actions))}, "The next action."))
            picked = dict(form)["action"] or picked
        except FormError:
            pass
    return {"draft": actions[picked]}


async def respond(board: Board, runtime: Runtime[Context]) -> Board:
    """A board update with the `reply`: the model's rewording, or the draft if that changes its acts or numbers."""
    context, draft = runtime.context, board["draft"]
    prompt = render_prompt("board_response", customer=one_line(board["window"][-1].text), draft=one_line(draft))
    written = await complete(context, Call(prompt, "REWORDED:", max_tokens=len(draft) // 2 + 16, lines=1))
    text = clean_output(written.text.strip().removeprefix("REWORDED:"), truncated=written.truncated).text
    situation = Situation((board["service"],))
    meant, said = ({*read_utterance(each, "system", context.ontology, situation).acts()} for each in (draft, text))
    is_faithful = meant == said and re.findall(r"\d+", draft) == re.findall(r"\d+", text)
    return {"reply": text if text and is_faithful else draft}


def _possible_actions(board: Board, ontology: Ontology, database: Database) -> dict[str, str]:
    """The draft reply of each action that the board has the facts for, by name. The first is the default.

    A booking that was just made is the only action. Where no action applies, the one entry is "offer more help".
    """
    symbols, actions = board["memory"], {}
    service, speech = symbols.service, Speech(ontology, symbols.service)
    held, slots = symbols.state[service], ontology.slots(service)
    wishes = {s: v for s, v in held.items() if v != DONT_CARE and s not in ontology.domains[service].booking}
    rows, reference = symbols.results.get(service, []), symbols.references.get(service)
    row = rows[0] if rows else {}
    key = next((slot for slot in row if is_identifying_slot(service, slot)), None)
    offer = speech.offer(row[key], {s: row[s] for s in wishes if s in row and s != key}) if key else ""
    facts = [speech.fact(slot, reference if slot == "ref" else row.get(slot)) for slot in symbols.requested]
    if board["calls"] and reference:
        booked = speech.details({slot: value for slot, value in held.items() if slot not in wishes})
        done = f"I have booked {row[key] if key else 'it'} {booked}".strip()
        return {"report the booking": " ".join([f"{done}. Your reference is {reference}.", *facts])}
    if service in database and service in symbols.results and not rows:
        actions["say that nothing matches"] = speech.no_match(wishes)
    elif facts:
        actions["answer the question"] = " ".join([offer if board["calls"] else "", *facts]).strip()
    if board["is_due"]:
        actions["ask for a go-ahead"] = speech.confirmation(held)
    if stance_of(board["window"][-1].text).is_closing:
        actions["say goodbye"] = GOODBYE
    if offer and (board["calls"] or not (actions or reference or board["missing"])) and not facts:
        actions["offer a result"] = offer
    unknown = [
        s for s, slot in slots.items() if slot.informable and s not in held and not is_identifying_slot(service, s)
    ]
    for slot in board["missing"][:1] or ([] if wishes else unknown[:1]):
        actions[f"ask for the {speech.name(slot)}"] = speech.question(slot, slots[slot].values)
    return actions or {"offer more help": ANYTHING_ELSE}
