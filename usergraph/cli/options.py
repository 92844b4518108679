"""The flags that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from usergraph.schema.errors import InputError

Experiment = Annotated[Path | None, Argument(help="A YAML file of flags, with a matrix or variants.")]
Strategy = Annotated[
    str | None,
    Option(metavar="NAME", help="One that `usergraph strategies` lists, or python:module:attr. Default: grounded."),
]
Model = Annotated[
    str | None, Option(metavar="SPEC", help="local (the default), hf:REPO_OR_FOLDER, openai:NAME or PROVIDER:NAME.")
]
System = Annotated[
    str | None,
    Option(
        metavar="BOT",
        help="A URL, a connector file, openai:NAME, python:module:attr, convlab (the default), convlab:damd, "
        "blackboard, worksheet:FILE or human.",
    ),
]
Goals = Annotated[
    str | None,
    Option(
        metavar="SOURCE",
        help="A YAML, JSON or CSV file, or a corpus. Default: drawn from --ontology, or else multiwoz.",
    ),
]
Ontology = Annotated[
    str | None, Option(metavar="FILE", help="Slots, their wording and databases. Default: derived from the goals.")
]
Environment = Annotated[
    str | None, Option(metavar="SPEC", help="python:module:attr: tools, on a state that is new for each dialogue.")
]
Count = Annotated[int | None, Option("-n", metavar="N", help="How many goals. Default: a whole file, or 10 generated.")]
Seed = Annotated[int | None, Option(metavar="N", help="Seeds the goals and the dialogues. Default: 0.")]
Set = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="A dotted option, such as model.temperature=0.7.")
]
MaxTurns = Annotated[int | None, Option(metavar="N", help="User turns before the cut-off. Default: 20.")]
Only = Annotated[
    list[str] | None,
    Option(metavar="ID", help="Run these goals again, and no others: ids or tags, with commas between."),
]
Reader = Annotated[
    str | None,
    Option(
        "--reader",
        metavar="READER",
        help="Reads the replies: local (the default), rules (the default for ConvLab), a model or python:module:attr.",
    ),
]
DateOrder = Annotated[str | None, Option(metavar="ORDER", help="How 03/04/2027 is meant: dmy or mdy.")]
Judge = Annotated[str | None, Option(metavar="SPEC", help="The model that judges `criteria`, given as --model is.")]
Scorer = Annotated[list[str] | None, Option(metavar="NAME", help="convlab, spoken or python:module:attr.")]
Concurrency = Annotated[int | None, Option(metavar="C", help="Dialogues at once. Default: 8.")]
MinSuccess = Annotated[float | None, Option(metavar="R", help="Exit with 1 if success is below this, from 0 to 1.")]
Junit = Annotated[Path | None, Option(metavar="FILE", help="Write JUnit XML, one test case a dialogue.")]
Show = Annotated[bool, Option("--show", help="Print each dialogue.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


def parse_set(pairs: list[str] | None) -> dict[str, Any]:
    """The `KEY=VALUE` pairs of `--set` as a flat dict, with dotted keys. Raises `InputError` for one without `=`.

    Plain decimal numbers, true, false, null, [lists] and {mappings} are read as in YAML. Anything else, such as `1e-5`,
    is text as typed, but stripped.
    """
    from usergraph.files.documents import parse_yaml

    options = {}
    for pair in pairs or []:
        key, equals, text = (part.strip() for part in pair.partition("="))
        if not equals:
            raise InputError(f"--set {key}: write KEY=VALUE, such as model.temperature=0.7.")
        is_data = text.startswith(("[", "{")) or text.lower() in ("true", "false", "null") or _is_number(text)
        options[key] = parse_yaml(text, f"--set {key}") if is_data else text
    return options


def _is_number(text: str) -> bool:
    """Whether `text` is digits, with at most a leading minus and one decimal point."""
    return text.removeprefix("-").replace(".", "", 1).isdigit()
