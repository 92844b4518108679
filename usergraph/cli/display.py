"""Printing dialogues, tables and summaries on the terminal."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from usergraph.evaluation.metrics.comparison import Results
from usergraph.prompts.goals import goal_as_prose
from usergraph.report import tables
from usergraph.schema.dialogue import Dialogue, text_with_calls
from usergraph.schema.lenient import escape_controls
from usergraph.schema.ontology import Ontology
from usergraph.support.console import print_notice, stderr

stdout = Console(markup=False, highlight=False, emoji=False)

_SPEAKERS = {"user": Text("user", "bold cyan"), "system": Text("bot", "bold magenta")}
_CAUSES_SHOWN = 5


def print_dialogue(dialogue: Dialogue, ontology: Ontology, *, aside: bool = False) -> None:
    """Print a dialogue's goal, its turns with their readings, how it ended and its verdict.

    With `aside` it goes to stderr, which keeps stdout free for JSON.
    """
    lines = Table.grid(padding=(0, 2))
    lines.add_column(no_wrap=True)
    lines.add_column(overflow="fold")
    lines.add_row(
        Text("goal", "bold"), Text(escape_controls(f"{dialogue.id}: {goal_as_prose(dialogue.goal, ontology)}"))
    )
    for number, turn in enumerate(dialogue.turns):
        lines.add_row(
            Text(f"{number:>2} ", "dim") + _SPEAKERS[turn.speaker], Text(escape_controls(text_with_calls(turn)))
        )
        if read := str(turn.reading or ""):
            lines.add_row(Text("   read", "dim"), Text(escape_controls(read), "dim"))
    lines.add_row(
        Text("end", "bold"), Text(escape_controls(": ".join(filter(None, [dialogue.end_reason, dialogue.error]))))
    )
    if dialogue.success:
        lines.add_row(Text("success", "bold green"), Text(f"Checks passed: {len(dialogue.checks)}"))
    elif dialogue.blame:
        lines.add_row(Text("failure", "bold red"), Text(escape_controls(str(dialogue.blame))))
    elif dialogue.unscored_reason:
        lines.add_row(Text("not scored", "bold yellow"), Text(escape_controls(dialogue.unscored_reason)))
    (stderr if aside else stdout).print(lines, "")


def print_disagreements(first: str, second: str, lines: Sequence[str], *, aside: bool = False) -> None:
    """Print the `lines` on which the readers `first` and `second` differ, or that they agree. `aside` uses stderr."""
    heading = f"Where the readers disagree ({first} -> {second}):" if lines else f"{first} and {second} agree."
    (stderr if aside else stdout).print(
        escape_controls("\n".join([heading, *(f"  {line}" for line in lines), ""])), soft_wrap=True
    )


def print_table(content: tables.TextTable) -> None:
    """Print a table to stdout at its full width, with the first column aligned left and the others right."""
    table = Table(box=None, pad_edge=False)
    for place, heading in enumerate(content.header):
        table.add_column(Text(escape_controls(heading)), justify="right" if place else "left")
    for row in content.rows:
        table.add_row(*(Text(escape_controls(cell)) for cell in row))
    # Wider than any terminal, because a wrapped line loses nothing and a squeezed column does.
    Console(markup=False, highlight=False, width=10_000).print(table, "")


def print_summary(run: Results, *, with_text_measures: bool) -> None:
    """Print one run's figures, usage, end reasons, blame and coverage, with its warnings and errors on stderr.

    `with_text_measures` adds the table of lexical diversity.
    """
    summary = run.summary
    print_table(tables.figures_table(summary))
    if with_text_measures and summary["diversity"]["words"]:
        print_table(tables.diversity_table(summary))
    if "likeness" in summary:
        print_table(tables.likeness_table(summary["likeness"]))
    usage, settings = summary["usage"], run.record["settings"]
    if usage["calls"] or usage["bot"]["calls"] or settings.get("price") or settings.get("bot_price"):
        print_table(tables.usage_table([run]))
    if settings.get("bot_price") and usage["bot"]["calls"] < usage["bot"]["turns"]:
        print_notice("Some of the bot's replies came without `usage`, and are not in its cost.")
    if usage.get("fallbacks", 0) > usage["user_turns"] / 4:
        print_notice(
            f"In {usage['fallbacks']} of {usage['user_turns']} turns, a template had to stand in for the model."
        )
    ends = ", ".join(f"{reason} {count}" for reason, count in summary["end_reasons"].items())
    lines = [f"Scored {summary['scored']} of {summary['requested']}. Ends: {ends or 'none'}."]
    if summary["blame"]:
        lines.append(f"Blame: {', '.join(f'{party} {count}' for party, count in summary['blame'].items())}.")
    lines += [f"{each['n']:>5} {each['party']}: {each['cause']}" for each in summary["causes"][:_CAUSES_SHOWN]]
    lines += [tables.unreached(summary)] if "unreached" in summary else []
    lines += _coverage_lines(summary.get("coverage", {}))
    stdout.print(escape_controls("\n".join(lines)), soft_wrap=True)
    for error, count in summary["errors"].items():
        print_notice(f"{count} x {error}")


def _coverage_lines(coverage: Mapping[str, Any]) -> Iterator[str]:
    """Lines that say how many rules were reached and which failed, and how many tools and tags if any was missed."""
    for kind in ("rules", "tools", "tags"):
        rows = coverage.get(kind, [])
        if (missed := [row["name"] for row in rows if not row["dialogues"]]) or (rows and kind == "rules"):
            never = f" Never: {', '.join(missed[:_CAUSES_SHOWN])}{', ...' * (len(missed) > _CAUSES_SHOWN)}"
            broken = ", ".join(row["name"] for row in rows if row["failed"] and kind == "rules")
            line = f"Reached {len(rows) - len(missed)} of {len(rows)} {kind}."
            yield line + (f" With failures: {broken}." if broken else "") + (never if missed else "")


def print_cells(runs: Sequence[Results]) -> None:
    """Print an experiment's table, with one row of figures for each run, and the runs' errors on stderr.

    A mean over fewer dialogues than were scored has its count beside it.
    """
    names = dict.fromkeys((s, n) for run in runs for s, ns in run.summary["scores"].items() for n in ns)
    headings = [f"{scorer}\n{name.replace('successful_turns', 'turns if ok')}" for scorer, name in names]
    header = ["", "scored", "success", "95%\ninterval", "without\nslips", *headings, "turns", "MTLD"]
    rows = []
    for run in runs:
        summary, usage = run.summary, run.summary["usage"]
        scores = [summary["scores"].get(scorer, {}).get(name, {"low": None, "n": 0}) for scorer, name in names]
        means = map(tables.figure_cells, (summary["success_without_slips"], *scores, summary["turns"]))
        turns = max(usage["user_turns"], 1)
        rows.append(
            [
                run.name,
                f"{summary['scored']}/{summary['requested']}",
                *tables.figure_cells(summary["success"])[:2],
                *(mean if n in ("0", str(summary["scored"])) else f"{mean} ({n})" for mean, _, n in means),
                tables.short(summary["diversity"]["mtld"]),
                f"{usage['calls'] / turns:.1f}",
                f"{(usage['input_tokens'] + usage['output_tokens']) / turns:.0f}",
            ]
        )
        for error, count in summary["errors"].items():
            print_notice(f"{run.name}: {count} x {error}")
    print_table(tables.TextTable([*header, "calls\na turn", "tokens\na turn"], rows))
