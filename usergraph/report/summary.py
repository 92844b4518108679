"""A short summary in Markdown, for a pull request or a CI job's page. However large the runs, it fits a comment."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from usergraph.evaluation.metrics.comparison import Results
from usergraph.report import rates, tables
from usergraph.report.causes import PARTIES, CauseTally
from usergraph.report.coverage import coverage_of
from usergraph.schema.lenient import escape_controls

MARK = "<!-- usergraph -->"
_MOST_RUNS, _MOST_CAUSES, _MOST_NAMES = 6, 5, 8
_LONGEST_TEXT, _LONGEST_NAME = 160, 60
_BLAMED = {"system": "the bot", "simulator": "the simulator", "goal": "the goal", "unknown": "nobody for sure"}


def markdown_summary(runs: Sequence[Results]) -> str:
    """A Markdown summary: any comparisons with the first run, then each run's success, blame, causes and gaps.

    It shows at most six runs.
    """
    shown, entries = runs[:_MOST_RUNS], rates.comparisons(runs)[: _MOST_RUNS - 1]
    blocks = [block for entry in entries for block in _comparison_blocks(entry)]
    blocks += [block for run in shown for block in _run_blocks(run)]
    blocks += [f"{len(runs) - len(shown)} more runs are in the HTML report."] if len(runs) > len(shown) else []
    return "\n\n".join([MARK, *blocks]) + "\n"


def _comparison_blocks(entry: Mapping[str, Any]) -> Iterator[str]:
    """Yield a comparison's Markdown blocks: its result and notes, then any goals that got worse or better."""
    finding = tables.finding({**entry, "run": _code_span(entry["run"]), "against": _code_span(entry["against"])})
    yield " ".join([finding, *([rates.difference(entry)] if "p" in entry else []), *entry["notes"]])
    if moved := [f"- {way.capitalize()}: {_name_list(entry[way])}" for way in ("worse", "better") if entry.get(way)]:
        yield "\n".join(moved)


def _run_blocks(run: Results) -> Iterator[str]:
    """Yield a run's Markdown blocks: its heading, success, unscored dialogues, blame, causes and coverage gaps."""
    summary, success = run.summary, run.summary["success"]
    yield f"### {_code_span(run.name)}"
    if not success["n"]:
        yield "**No dialogue was scored.**"
    elif rates.is_exploration(run):
        yield f"**{rates.probing(run)}.**"
    else:
        counts = f"{rates.passed(run)} of {success['n']} dialogues passed"
        yield f"**Success: {rates.percent(success['rate'])}**, {counts}. 95% interval: {rates.percent_range(success)}."
    if unscored := summary["requested"] - summary["scored"]:
        why = "".join(f" Most often: {_code_span(error, _LONGEST_TEXT)}" for error in list(summary["errors"])[:1])
        yield f"{unscored} of {summary['requested']} were not run or not scored.{why}"
    if summary["blame"]:
        yield f"Blame: {', '.join(f'{PARTIES[party]} {count}' for party, count in summary['blame'].items())}."
        yield "\n".join(_cause_bullets(run))
    gaps = {each.kind: [row["name"] for row in each.unreached] for each in coverage_of(summary)}
    gaps |= summary.get("unreached", {})
    if lines := [f"- {kind.capitalize()}: {_name_list(names)}" for kind, names in gaps.items() if names]:
        yield from ("**Never reached**", "\n".join(lines))


def _cause_bullets(run: Results) -> Iterator[str]:
    """Yield a Markdown bullet for each of the run's five commonest families of causes, and one that counts the rest."""
    tally = CauseTally(1)
    for dialogue in run.dialogues():
        tally.add(dialogue)
    families = tally.families()
    for cause in families[:_MOST_CAUSES]:
        text, example = _code_span(cause.text, _LONGEST_TEXT), _code_span(cause.example)
        yield f"- {cause.total} blamed on {_BLAMED[cause.party]}: {text}, as in {example}"
    if rest := families[_MOST_CAUSES:]:
        yield f"- {sum(cause.total for cause in rest)} with other causes"


def _name_list(names: Sequence[str]) -> str:
    """The first eight names as code spans, with commas between, and "and N more" for the rest."""
    rest = f" and {len(names) - _MOST_NAMES} more" if names[_MOST_NAMES:] else ""
    return ", ".join(map(_code_span, names[:_MOST_NAMES])) + rest


def _code_span(text: str, longest: int = _LONGEST_NAME) -> str:
    """`text` on one line, cut to `longest` characters, as a Markdown code span.

    Only in a code span do sites such as GitHub leave addresses, @names and #numbers alone.
    """
    line = " ".join(escape_controls(text).split()) or " "
    line = line if len(line) <= longest else f"{line[: longest - 1]}…"
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"
