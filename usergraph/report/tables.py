"""Figures as tables of text, for the terminal, for papers and for the page."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from usergraph.evaluation.metrics.comparison import LEVEL, Results
from usergraph.report.rates import is_exploration, probing

Figure = Mapping[str, Any]
_SCORES = {
    "precision": "inform precision",
    "recall": "inform recall",
    "f1": "inform F1",
    "successful_turns": "turns, when successful",
}
MEASURES = {
    "length": "words a turn",
    "distinct_1": "distinct words",
    "distinct_2": "distinct bigrams",
    "distinct_3": "distinct trigrams",
    "entropy": "entropy",
    "conditional_entropy": "conditional entropy",
    "msttr": "MSTTR",
    "mtld": "MTLD",
}


class TextTable(NamedTuple):
    """A table of text: a header and rows of cells."""

    header: list[str]
    rows: list[list[str]]


def fixed_decimals(value: float | None, digits: int = 3) -> str:
    """The value with `digits` decimals, or "-" for None."""
    return "-" if value is None else f"{value:.{digits}f}"


def short(value: float | None) -> str:
    """The value with no decimals if it is whole or at least 100, or else to three significant digits. "-" for None."""
    return "-" if value is None else f"{value:.0f}" if value >= 100 or value % 1 == 0 else f"{value:.3g}"


def interval_text(figure: Figure, sign: str = "") -> str:
    """The figure's interval as `0.40 to 0.58`, or "" if it has none. With `sign` "+", both ends have a sign."""
    return "" if figure["low"] is None else f"{figure['low']:{sign}.2f} to {figure['high']:{sign}.2f}"


def figure_cells(figure: Figure) -> list[str]:
    """Three cells of text for a figure: its rate or mean, its interval and its count.

    As in `["0.490", "0.40 to 0.58", "100"]`. A rate gets up to seven decimals, if fewer would round it to 0 or 1.
    """
    rate = figure.get("rate")
    digits = next((digits for digits in range(3, 8) if 0 < round(rate or 0, digits) < 1), 3)
    return [fixed_decimals(figure.get("rate", figure.get("mean")), digits), interval_text(figure), str(figure["n"])]


def named_figures(summary: Figure, *, with_success: bool = True) -> Iterator[tuple[str, Figure]]:
    """Yield (label, figure) for the summary's success rates and scores, and last its turns.

    Without `with_success`, as for an exploration, only the turns.
    """
    yield from _success_figures(summary) if with_success else ()
    yield "turns", summary["turns"]


def _success_figures(summary: Figure) -> Iterator[tuple[str, Figure]]:
    """Yield (label, figure) for success overall, without slips, pass^k and by group, and then the scorers' figures.

    The groups are domains and numbers of domains, if there are several, behaviours and tags.
    """
    yield "success", summary["success"]
    yield "success, when the user made no slip", summary["success_without_slips"]
    yield from ((f"pass^{k}", figure) for k, figure in summary["pass_k"].items())
    for key, name in (("by_domain", "success in {}"), ("by_domain_count", "success, goals of {} domain(s)")):
        yield from ((name.format(part), figure) for part, figure in summary[key].items() if len(summary[key]) > 1)
    for key, name in (("by_behaviour", "success, behaviour {}"), ("by_tag", "success, tag {}")):
        yield from ((name.format(part), figure) for part, figure in summary.get(key, {}).items())
    yield from _scorer_figures(summary)


def _scorer_figures(summary: Figure) -> Iterator[tuple[str, Figure]]:
    """Yield (label, figure) for each score of each scorer, labelled with both names."""
    for scorer, scores in summary["scores"].items():
        yield from ((f"{scorer} {_SCORES.get(name, name)}", figure) for name, figure in scores.items())


def figures_table(summary: Figure, *, with_success: bool = True) -> TextTable:
    """A table of one run's figures, a row each, with mean, interval and count. Without `with_success`, only turns."""
    figures = named_figures(summary, with_success=with_success)
    return TextTable(["", "mean", "95% interval", "of"], [[name, *figure_cells(figure)] for name, figure in figures])


def side_by_side(runs: Sequence[Results]) -> TextTable:
    """A table with a row for each figure and a column for each run, whose cells read `mean (interval; count)`."""
    columns = [dict(named_figures(run.summary, with_success=not is_exploration(run))) for run in runs]
    names = dict.fromkeys(name for column in columns for name in column)
    rows = [[name, *(_figure_in_one_cell(column.get(name)) for column in columns)] for name in names]
    return TextTable(["mean (95% interval; of)", *(run.name for run in runs)], rows)


def diversity_table(summary: Figure) -> TextTable:
    """A table of the measures of lexical diversity, a row each, for the simulated user and for people."""
    ours = summary["diversity"]
    rows = [[label, short(ours[name]), short(ours["people"][name])] for name, label in MEASURES.items()]
    return TextTable([f"diversity, in {short(ours['words'])} words", "user", "people"], rows)


def likeness_table(likeness: Figure) -> TextTable:
    """A table of how like people's the dialogues are: the user's turns and share of acts, and any other measures.

    People's figures and DS-KL are there only if `likeness` has `people`.
    """
    sides = [likeness, *([likeness["people"]] if "people" in likeness else [])]
    labels = {"user_turns": "user turns", "user_share": "user's share of acts"}
    rows = [[label, *(_figure_in_one_cell(side[name]) for side in sides)] for name, label in labels.items()]
    rows += (
        [["DS-KL", fixed_decimals(likeness["ds_kl"]), "no act in common" * (likeness["ds_kl"] is None)]]
        if len(sides) > 1
        else []
    )
    measures = {"told_apart": "told from people's, by a classifier", "trigrams": "distinct trigrams, of people's"}
    rows += [
        [label, fixed_decimals(likeness[name]), ""]
        for name, label in measures.items()
        if likeness.get(name) is not None
    ]
    return TextTable(["likeness", "these", "people"][: len(sides) + 1], rows)


def usage_table(runs: Sequence[Results]) -> TextTable:
    """A table of turns, model calls, tokens, reply times and cost, with rows for each run's simulator and bot."""
    rows = []
    for run in runs:
        usage = run.summary["usage"]
        for side, used in (("simulator", usage | {"turns": usage["user_turns"]}), ("bot", usage["bot"])):
            counts = [str(used[key]) for key in ("turns", "calls", "input_tokens", "output_tokens")]
            seconds = [fixed_decimals((used["seconds"] or {}).get(key)) for key in ("median", "p95")]
            rows.append(
                [f"{run.name}: {side}" if runs[1:] else side, *counts, *seconds, fixed_decimals(used["cost"], 4)]
            )
    return TextTable(
        ["", "turns", "model calls", "tokens read", "written", "reply, median s", "95th pct. s", "cost"], rows
    )


def comparison_table(runs: Sequence[Results], entries: Sequence[Figure]) -> TextTable:
    """A table with a row for each run: its success, and its paired difference from the first run.

    `entries` are the comparisons of the runs after the first. Where none could be made, the cells are "-".
    """
    rows = []
    for run, entry in zip(runs, [{}, *entries], strict=True):
        tested = ["-"] * 6
        if "p" in entry and not (is_exploration(run) or is_exploration(runs[0])):
            tested = [f"{entry['difference']:+.3f}", interval_text(entry, "+"), f"{entry['p']:.2g}"]
            tested += [str(entry["n"]), str(len(entry["better"])), str(len(entry["worse"]))]
        success = [probing(run), "", "-"] if is_exploration(run) else figure_cells(run.summary["success"])
        rows.append([run.name, *success, *tested])
    header = [
        "run",
        "success",
        "95% interval",
        "dialogues",
        "difference",
        "its interval",
        "p, Holm" if entries[1:] else "p",
        "paired goals",
    ]
    return TextTable([*header, "better", "worse"], rows)


def scores_table(runs: Sequence[Results], *, with_counts: bool = True) -> TextTable:
    """A table of the scorers' means, with a row for each run.

    With `with_counts`, a mean over fewer dialogues than were scored has their number beside it.
    """
    columns = [dict(_scorer_figures(run.summary)) for run in runs]
    names = dict.fromkeys(name for column in columns for name in column)
    rows = []
    for run, column in zip(runs, columns, strict=True):
        figures = (figure_cells(column.get(name, {"low": None, "n": 0})) for name in names)
        usual = ("0", str(run.summary["scored"]))
        rows.append(
            [run.name, *(f"{mean} ({n})" if with_counts and n not in usual else mean for mean, _, n in figures)]
        )
    return TextTable(["run", *names], rows)


def join_tables(left: TextTable, right: TextTable) -> TextTable:
    """The two tables side by side as one, without `right`'s first column, which must be the same as `left`'s."""
    rows = [[*first, *second[1:]] for first, second in zip(left.rows, right.rows, strict=True)]
    return TextTable([*left.header, *right.header[1:]], rows)


def agreement_table(agreements: Sequence[Figure]) -> TextTable:
    """A table with a row for each pair of rankings of the bots: both rankings, the pairs agreed and correlations."""
    rows = [
        [
            *(
                f"{judge}: {_ranking_text(scores)}"
                for judge, scores in zip(entry["between"], entry["scores"], strict=True)
            ),
            f"{entry['pairs_agreed']} of {entry['pairs']}",
            *(fixed_decimals(entry[name], 2) for name in ("kendall", "spearman", "pearson")),
        ]
        for entry in agreements
    ]
    return TextTable(["ranking", "against", "pairs in the same order", "Kendall", "Spearman", "Pearson"], rows)


def finding(entry: Figure) -> str:
    """A sentence on whether a comparison's run is significantly better or worse than the one that it is against.

    If no test could be made, only the two names and a colon, for the notes to follow.
    """
    if "p" not in entry:
        return f"{entry['run']} and {entry['against']}:"
    if not entry["significant"] and entry["unadjusted_p"] < LEVEL:
        return f"{entry['run']} differs from {entry['against']}, but not significantly once all the runs are counted."
    if not entry["significant"]:
        return f"{entry['run']} shows no significant difference from {entry['against']}."
    return (
        f"{entry['run']} is significantly {'better' if entry['difference'] > 0 else 'worse'} than {entry['against']}."
    )


def unreached(summary: Figure) -> str:
    """A sentence that names a worksheet's fields and actions that no dialogue reached, or says that all were reached.

    `summary` must have the key `unreached`. Rules, tools and tags are not covered here.
    """
    lists = [f"{kind} {', '.join(names)}" for kind, names in summary["unreached"].items() if names]
    return f"No dialogue reached the {' or the '.join(lists)}." if lists else "Every field and action was reached."


def _ranking_text(scores: Mapping[str, float]) -> str:
    """The bots from the highest score to the lowest, as in `a > b = c`."""
    levels = sorted(set(scores.values()), reverse=True)
    return " > ".join(" = ".join(bot for bot in scores if scores[bot] == level) for level in levels)


def _figure_in_one_cell(figure: Figure | None) -> str:
    """The figure as `mean (interval; count)`, or "-" if it is missing or counts nothing."""
    if not figure or not figure["n"]:
        return "-"
    value, bounds, n = figure_cells(figure)
    return f"{value} ({'; '.join(filter(None, [bounds, n]))})"
