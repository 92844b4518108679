"""Dialogues and figures on the terminal."""

from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from usergraph.prompts.goals import goal_as_prose
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.ontology import Ontology
from usergraph.schema.written import printable
from usergraph.support.console import notice, stderr

stdout = Console(markup=False, highlight=False, emoji=False)

_SPEAKERS = {"user": Text("user", "bold cyan"), "system": Text("bot", "bold magenta")}
_NAMES = {
    "precision": "inform precision",
    "recall": "inform recall",
    "f1": "inform F1",
    "successful_turns": "turns, when successful",
}


def print_dialogue(dialogue: Dialogue, ontology: Ontology, *, aside: bool = False) -> None:
    """`aside` keeps stdout free for JSON."""
    lines = Table.grid(padding=(0, 2))
    lines.add_column(no_wrap=True)
    lines.add_column(overflow="fold")
    lines.add_row(Text("goal", "bold"), Text(printable(f"{dialogue.id}: {goal_as_prose(dialogue.goal, ontology)}")))
    for number, turn in enumerate(dialogue.turns):
        calls = (f"[calls {call.get('name')} {call.get('arguments') or ''}]" for call in turn.tool_calls or [])
        lines.add_row(
            Text(f"{number:>2} ", "dim") + _SPEAKERS[turn.speaker], Text(printable(" ".join([turn.text, *calls])))
        )
    lines.add_row(Text("end", "bold"), Text(printable(": ".join(filter(None, [dialogue.end_reason, dialogue.error])))))
    if dialogue.success:
        lines.add_row(Text("success", "bold green"), Text(f"{len(dialogue.checks)} checks passed"))
    elif dialogue.blame:
        lines.add_row(Text("failure", "bold red"), Text(printable(str(dialogue.blame))))
    elif dialogue.unscored_reason:
        lines.add_row(Text("not scored", "bold yellow"), Text(printable(dialogue.unscored_reason)))
    (stderr if aside else stdout).print(lines, "")


def print_summary(summary: dict[str, Any]) -> None:
    table = Table("", "mean", "dialogues", "95% interval", box=None, pad_edge=False)
    for column in table.columns[1:]:
        column.justify = "right"
    for name, key in (("success", "success"), ("success, when the user made no slip", "success_without_slips")):
        rate = summary[key]
        interval = f"{rate['low']:.2f} to {rate['high']:.2f}" if rate["n"] else ""
        table.add_row(name, *_cells({"mean": rate["rate"], "n": rate["n"]}), interval)
    for scorer, scores in summary["scores"].items():
        for name, figure in scores.items():
            table.add_row(Text(printable(f"{scorer} {_NAMES.get(name, name)}")), *_cells(figure))
    table.add_row("turns", *_cells(summary["turns"]))
    stdout.print(table)
    ends = ", ".join(f"{reason} {count}" for reason, count in summary["end_reasons"].items())
    stdout.print(f"\nScored {summary['scored']} of {summary['requested']}. Ends: {ends or 'none'}.", soft_wrap=True)
    if summary["blame"]:
        stdout.print(f"Blame: {', '.join(f'{party} {count}' for party, count in summary['blame'].items())}.")
    for error, count in summary["errors"].items():
        notice(f"{count} x {error}")


def print_comparison(summaries: dict[str, dict[str, Any]]) -> None:
    """One row a run. A mean over fewer dialogues than were scored has its number beside it."""
    names = list(
        dict.fromkeys((s, n) for summary in summaries.values() for s, ns in summary["scores"].items() for n in ns)
    )
    headings = [f"{scorer}\n{name.replace('successful_turns', 'turns if ok')}" for scorer, name in names]
    table = Table(box=None, pad_edge=False)
    for heading in ("", "scored", "success", "without\nslips", *headings, "turns", "calls\na turn", "tokens\na turn"):
        table.add_column(Text(printable(heading)), justify="right" if heading else "left")
    for cell, summary in summaries.items():
        figures = [summary["scores"].get(scorer, {}).get(name, {"mean": None, "n": 0}) for scorer, name in names]
        rates = [{"mean": summary[key]["rate"], "n": summary[key]["n"]} for key in ("success", "success_without_slips")]
        means = [_cells(figure, 2) for figure in (*rates, *figures, summary["turns"])]
        usage, turns = summary["usage"], max(summary["usage"]["user_turns"], 1)
        table.add_row(
            Text(cell),
            f"{summary['scored']}/{summary['requested']}",
            *(mean if n in ("0", str(summary["scored"])) else f"{mean} ({n})" for mean, n in means),
            f"{usage['calls'] / turns:.1f}",
            f"{(usage['input_tokens'] + usage['output_tokens']) / turns:.0f}",
        )
        for error, count in summary["errors"].items():
            notice(f"{cell}: {count} x {error}")
    # Wider than any terminal, because a wrapped line loses nothing and a squeezed column does.
    Console(markup=False, highlight=False, width=1000).print(table)


def _cells(figure: dict[str, Any], digits: int = 3) -> tuple[str, str]:
    return "-" if figure["mean"] is None else f"{figure['mean']:.{digits}f}", str(figure["n"])
