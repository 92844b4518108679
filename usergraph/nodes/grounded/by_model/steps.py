"""The nodes in which a model drafts the turn, and code may veto it."""

import json
from typing import Any

from langgraph.runtime import Runtime

from usergraph.language.typos import with_typos
from usergraph.models.model import FormError
from usergraph.nodes.base.channels import with_kept_entries
from usergraph.nodes.base.context import Context, fill_form
from usergraph.nodes.base.state import Node, TurnState
from usergraph.nodes.base.traits import Traits, with_traits
from usergraph.nodes.grounded.by_model.forms import Draft, Notebook
from usergraph.nodes.grounded.by_model.notes import initial_notebook, with_draft
from usergraph.nodes.grounded.by_model.review import DraftReview
from usergraph.nodes.grounded.by_model.vetoes import veto_reasons
from usergraph.nodes.grounded.caveats import model_planning_caveats
from usergraph.nodes.grounded.manner import Behaviour, Manner
from usergraph.prompts.builder import earlier_turns, one_line, render_prompt, transcript
from usergraph.prompts.goals import goal_as_json, goal_as_prose
from usergraph.prompts.wordings import wordings
from usergraph.schema.errors import SimulatorError
from usergraph.values.phrases import says

_UPSETTING = {"refused", "unavailable", "broke_down", "put_off", "other_done", "not_understood"}
_STYLES = ("terse", "all_at_once", "impatient")


class DraftState(TurnState, total=False):
    """A turn's state, with the notebook, the model's latest draft and those that were vetoed."""

    notebook: Notebook
    draft: Draft | None
    rejected: list[dict[str, Any]]


def draft_and_veto(manner: Manner | None = None, tries: int = 3) -> tuple[Node, Node]:
    """Two nodes: in `draft` a large model chooses the move and its words, and `veto` may leave `utterance` empty.

    After `tries` vetoes the dialogue is left unscored, since nothing may be sent.
    """
    usual = manner or Manner()

    async def draft(state: DraftState, runtime: Runtime[Context]) -> dict[str, Any]:
        """Return the model's `draft` of the next turn, and the `notebook`. The draft is None if its form is invalid."""
        goal, context, rejected = state["goal"], runtime.context, state.get("rejected", [])
        manner = usual.of(goal)
        notes = state.get("notebook") or _load_notebook(state, manner, context)
        advice = wordings()["advice"]
        due = [
            advice[name].replace("{level}", str(min(notes.upsets, 3)))
            for name in (*_due_behaviours(state, notes), *_active_styles(manner))
        ]
        prompt = render_prompt(
            "draft",
            brief=one_line(goal_as_prose(goal, context.ontology)),
            tasks=goal_as_json(goal, context.ontology) if goal.description and goal.tasks else "",
            persona=one_line(state["persona"] or manner.persona or ""),
            aims=[(one_line(aim), number in notes.settled) for number, aim in enumerate(notes.aims)],
            names=json.dumps(list(dict.fromkeys(each.name for each in notes.details)), ensure_ascii=False),
            history=transcript([*earlier_turns(goal), *state["history"]]),
            notes=[*due, *map(one_line, state["notes"])],
            rejected=[(one_line(each["text"]), list(map(one_line, each["problems"]))) for each in rejected],
        )
        try:
            return {"notebook": notes, "draft": await fill_form(context, prompt, Draft)}
        except FormError:
            return {"notebook": notes, "draft": None}

    async def veto(state: DraftState, runtime: Runtime[Context]) -> dict[str, Any]:
        """Return the draft as `utterance`, with the updated memory. If it is vetoed, add it to `rejected` instead.

        A veto leaves `utterance` empty. Raises SimulatorError when `tries` drafts have been vetoed.
        """
        made, rejected, context = (
            state["draft"] or Draft(move="open", message=""),
            state.get("rejected", []),
            runtime.context,
        )
        manner = usual.of(state["goal"])
        notes = with_draft(state["notebook"], made, state["goal"], state["history"], state["notes"])
        review = DraftReview(
            made, notes, state["goal"], state["history"], context.ontology, manner.setbacks, state["notes"]
        )
        if found := veto_reasons(review, [reason for each in rejected for reason in each["problems"]]):
            if len(rejected) + 1 >= tries:
                raise SimulatorError(
                    f"All {tries} of the model's drafts were vetoed. The last, {made.message[:200]!r}: {found[0]}"
                )
            return {"utterance": "", "rejected": [*rejected, {"text": made.message, "problems": found}]}
        moves = {"side_question": "side_question", "presses": "press"}
        shown = [name for name in _due_behaviours(state, notes) if moves.get(name, made.move) == made.move]
        notes.behaviours = [name for name in notes.behaviours if name == "angry" or name not in shown]
        said = made.message.strip()
        if manner.typos:
            said = with_typos(
                said, context.rng, lambda tried: all(says(tried, v) == says(said, v) for v in notes.given)
            )
        details = {
            "move": made.move,
            "behaviours": [*shown, *_active_styles(manner), *["typos"] * manner.typos],
            "rejected": rejected,
        }
        return {
            "utterance": said,
            "source": "retry" if rejected else "model",
            "memory": with_kept_entries(state["memory"], notebook=notes.model_dump(mode="json")),
            "leaving": made.move == "goodbye",
            "gave_up": made.move == "give_up",
            "details": {name: value for name, value in details.items() if value},
        }

    traits = Traits(needs_readings=True, caveats=(model_planning_caveats(usual),))
    return with_traits(draft, traits), with_traits(veto, Traits(needs_model=False))


def _load_notebook(state: DraftState, manner: Manner, context: Context) -> Notebook:
    """The notebook from the memory, or a new one with its behaviours drawn. `upsets` goes up if `_is_upsetting`."""
    stored = state["memory"].get("notebook")
    notes = Notebook.model_validate(stored) if stored else initial_notebook(state["goal"])
    notes.behaviours = notes.behaviours if stored else manner.draw(context.rng)
    notes.upsets += _is_upsetting(state, notes)
    return notes


def _last_statuses(state: DraftState) -> set[str]:
    """The statuses of the outcomes in the bot's last reply."""
    reading = state["history"][-1].reading if state["history"] else None
    return {outcome.status for outcome in reading.outcomes} if reading else set()


def _is_upsetting(state: DraftState, notes: Notebook) -> bool:
    """Whether the bot's last reply reports a refusal or failure, or more than two turns have made no progress."""
    return bool(_last_statuses(state) & _UPSETTING) or notes.stalled > 2


def _due_behaviours(state: DraftState, notes: Notebook) -> list[Behaviour]:
    """Those of the notebook's behaviours that this turn is to show.

    `vague` is due in the first turn, `angry` on an upset and `presses` after a refusal. `side_question` is due in any
    later turn whose reply reports neither success nor failure.
    """
    has_spoken = any(turn.speaker == "user" for turn in state["history"])
    is_due = {
        "vague": not has_spoken,
        "side_question": has_spoken and not _last_statuses(state) & {"done", *_UPSETTING},
        "angry": _is_upsetting(state, notes),
        "presses": "refused" in _last_statuses(state),
    }
    return [name for name in notes.behaviours if is_due[name]]


def _active_styles(manner: Manner) -> list[str]:
    """The names of the styles that the manner has on, of terse, all_at_once and impatient."""
    return [name for name in _STYLES if getattr(manner, name)]
