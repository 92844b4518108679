"""How many planted drafts of each kind are vetoed: `python benchmarks/vetoes.py benchmarks/drafts.yaml [--show]`.

The drafts are model-written. Each is reviewed as under `strategy.planning=model`, after its dialogue so far.
"""

from collections import Counter
from pathlib import Path
from typing import Any

import typer
from ruamel.yaml import YAML
from verdicts import print_rates

from usergraph import Goal, Turn
from usergraph.language.derivation import derive_ontology
from usergraph.nodes.grounded.by_model.forms import Draft
from usergraph.nodes.grounded.by_model.notes import initial_notebook, with_draft
from usergraph.nodes.grounded.by_model.review import DraftReview
from usergraph.nodes.grounded.by_model.vetoes import veto_reasons
from usergraph.nodes.grounded.manner import Manner
from usergraph.reading.reader import Reader, with_readings
from usergraph.reading.specs import build_reader
from usergraph.support.threads import run_coroutine


def vetoes_of(situation: dict[str, Any], reader: Reader) -> list[list[str]]:
    """The reasons against each of the situation's drafts."""
    goal = Goal.model_validate(situation["goal"])
    ontology, speakers = derive_ontology([goal]), ("user", "system")
    said = [Turn(speaker=speakers[at % 2], text=text) for at, text in enumerate(situation["history"])]
    history, found = run_coroutine(with_readings(said, goal, ontology, reader)), []
    for planted in situation["drafts"]:
        gives = [each | {"asked_in": None} for each in planted.get("gives", [])]
        notes = {name: situation.get(name, []) for name in ("aims", "details")}
        draft = Draft.model_validate(planted | notes | {"gives": gives})
        notebook = with_draft(initial_notebook(goal), draft, goal, history)
        found.append(veto_reasons(DraftReview(draft, notebook, goal, history, ontology, Manner().setbacks)))
    return found


def main(drafts: Path, reader: str = "local", show: bool = False) -> None:
    """Print the share of each kind that is vetoed. With --show, print each draft that was misjudged."""
    built, hits, totals = build_reader(reader, {}), Counter[str](), Counter[str]()
    for situation in YAML(typ="safe").load(drafts):
        for planted, reasons in zip(situation["drafts"], vetoes_of(situation, built), strict=True):
            kind = planted["kind"]
            totals.update([kind, "for the right reason"] if kind != "good" and reasons else [kind])
            hits.update({kind: bool(reasons), "for the right reason": any(each.startswith(kind) for each in reasons)})
            if show and bool(reasons) == (kind == "good"):
                print(situation["goal"], situation["history"][-1:], planted, reasons, sep="\n", end="\n\n")
    print_rates(hits, totals)


if __name__ == "__main__":
    typer.run(main)
