"""Putting a prompt together: role, instruction, demonstrations, goal, conversation, notes."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pydantic import BaseModel, ConfigDict, Field

from usergraph.prompts.goals import goal_as_json, goal_as_prose
from usergraph.prompts.templates import CustomTemplate
from usergraph.schema.dialogue import Turn
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology

SPEAKERS = {"user": "CUSTOMER", "system": "ASSISTANT"}
CUE = "CUSTOMER:"
END = "[END]"

_TEXT = Path(__file__).parent / "text"
_templates = Environment(loader=FileSystemLoader(_TEXT), undefined=StrictUndefined, trim_blocks=True, auto_reload=False)


class PromptStyle(BaseModel):
    """The options that every prompting strategy shares. A `persona`, the goal's first, takes the place of the role.

    `template` is a Jinja file that takes the place of the built-in layout.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    level: Annotated[int, Field(ge=1, le=5)] = 3
    role: Literal["none", "tourist", "simulator", "friendly", "impatient"] = "friendly"
    persona: str | None = None
    goal_format: Literal["prose", "json"] = "prose"
    template: str | Path | None = None


def style_features(style: PromptStyle) -> dict[str, int]:
    """The style's `level`, `role`, `notation` and `justification`, as numbers for the taxonomy's label.

    That `level` is 0 to 2, not the style's 1 to 5. Empty for a user's template, of which nothing is known.
    """
    if style.template is not None:
        return {}
    return {
        "level": min(style.level - 1, 2),
        "role": int(style.role != "none" or bool(style.persona)),
        "notation": int(style.level >= 4),
        "justification": int(style.level >= 5),
    }


def turn_prompt(
    style: PromptStyle,
    goal: Goal,
    ontology: Ontology,
    history: Sequence[Turn],
    persona: str | None = None,
    shots: Sequence[Mapping[str, Any]] = (),
    notes: Sequence[str] = (),
    template: CustomTemplate | None = None,
) -> str:
    """The prompt for the user's next turn, in the built-in layout or by `template`. `persona` overrides the style's."""

    def format_goal(wanted: Goal) -> str:
        """A goal on one line, as JSON or prose according to the style."""
        return one_line((goal_as_json if style.goal_format == "json" else goal_as_prose)(wanted, ontology))

    persona = persona or style.persona
    values = {
        "persona": f"You are the CUSTOMER. About you: {one_line(persona)}" if persona else _role_text(style.role),
        "instruction": _instruction(style.level),
        "shots": [
            {
                "goal": format_goal(Goal.model_validate(shot["goal"])),
                "lines": transcript([Turn(**t) for t in shot["turns"]]),
            }
            for shot in shots
        ],
        "goal": format_goal(goal),
        "history": transcript([*earlier_turns(goal), *history]),
        "notes": list(map(one_line, notes)),
    }
    return template.render(values) if template else render_prompt("turn", **values)


def earlier_turns(goal: Goal) -> list[Turn]:
    """The goal's `history`, as turns."""
    return [Turn(speaker="user" if turn.role == "user" else "system", text=turn.content) for turn in goal.history]


def render_prompt(template: str, **values: Any) -> str:
    """The built-in template `text/TEMPLATE.jinja` rendered with `values`, and stripped."""
    return _templates.get_template(f"{template}.jinja").render(values).strip()


def one_line(text: str) -> str:
    """`text` with each run of whitespace, line breaks included, made one space.

    Text on one line cannot pass for another speaker's turn or for a heading of the prompt.
    """
    return " ".join(text.split())


def transcript(turns: Sequence[Turn]) -> list[str]:
    """One line for each turn, starting "CUSTOMER: " or "ASSISTANT: "."""
    return [f"{SPEAKERS[turn.speaker]}: {one_line(turn.text)}" for turn in turns]


@cache
def _instruction(level: int) -> str:
    """The prompt's instruction at a level of detail from 1 to 5."""
    return render_prompt("instruction", level=level, end=END)


@cache
def _role_text(name: str) -> str:
    """The text of the built-in role `name`, from its file. Empty for "none"."""
    return "" if name == "none" else (_TEXT / "roles" / f"{name}.txt").read_text(encoding="utf-8").strip()
