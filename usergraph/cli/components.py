"""`usergraph components`."""

import json
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from usergraph.cli import options

_MEASURE_LABELS = {
    "nlu_f1": "understanding: act F1",
    "joint_goal_accuracy": "state: joint goal accuracy",
    "slot_accuracy": "state: slot accuracy",
    "slot_f1": "state: slot F1",
    "average_goal_accuracy": "state: average goal accuracy",
    "intent_accuracy": "state: intent accuracy",
    "requested_slot_f1": "state: requested slot F1",
    "service_call_accuracy": "calls: service call accuracy",
    "joint_parameter_accuracy": "calls: joint parameter accuracy",
    "joint_act_slot_accuracy": "action: acts and slots",
    "joint_action_accuracy": "action: joint accuracy, with values",
    "bleu": "wording: BLEU",
    "slot_error_rate": "wording: slot error rate",
    "success": "whole dialogues: success",
}


def components(
    corpus: Annotated[Path, Argument(help="MultiWOZ in either format, or an SGD file or folder.")],
    system: options.System = None,
    n: Annotated[int | None, Option("-n", metavar="N", help="How many of its dialogues. Default: all.")] = None,
    run: Annotated[Path | None, Option(metavar="DIR", help="A run of the same bot, for its success.")] = None,
    history: Annotated[
        Literal["oracle", "generated"],
        Option(help="Whether a tuned blackboard sees the corpus's replies as its own earlier ones, or those it wrote."),
    ] = "oracle",
    set_: options.Set = None,
    concurrency: options.Concurrency = None,
    as_json: options.Json = False,
) -> None:
    """Score a bot's understanding, state and wording on a labelled corpus, turn by turn."""
    from usergraph.cli.display import print_table
    from usergraph.experiments.components import score_components
    from usergraph.preparation.settings import make_settings
    from usergraph.report.tables import TextTable, figure_cells
    from usergraph.runs.run import load_run
    from usergraph.support.console import print_notice
    from usergraph.support.threads import run_coroutine

    settings = make_settings({"system": system, "n": n, "concurrency": concurrency}, options.parse_set(set_))
    whole = {}
    if played := run and load_run(run):
        whole, bot = {"success": played.summary["success"]}, played.record["settings"].get("system", {}).get("name")
        if bot != settings.system.target or played.summary["scored"] < played.summary["requested"]:
            print_notice(
                f"{run} is a run of {bot}, with {played.summary['scored']} of {played.summary['requested']} scored."
            )
    found = run_coroutine(score_components(corpus, settings, generates_history=history == "generated")) | whole
    if as_json:
        print(json.dumps({name: found.get(name) for name in _MEASURE_LABELS}, indent=2))
    else:
        rows = [[label, *figure_cells(found[name])] for name, label in _MEASURE_LABELS.items() if name in found]
        print_table(TextTable(["", "score", "95% interval", "of"], rows))
    if lacking := [label for name, label in _MEASURE_LABELS.items() if name not in (*found, "success")]:
        print_notice(f"The bot or the corpus does not show what it takes to score: {'; '.join(lacking)}.")
