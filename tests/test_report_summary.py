"""The summary in Markdown."""

import pytest
from command import usergraph
from markdown_it import MarkdownIt
from test_report import BOOKED, COVERAGE, HOSTILE, STORED, before_and_after, made, results

from usergraph.evaluation.metrics.comparison import compare_runs
from usergraph.report.rates import percent
from usergraph.report.summary import markdown_summary
from usergraph.report.tables import comparison_table

PROBING = "45 of 80 probing dialogues failed; this is not the bot's success rate"


def test_a_run_has_its_success_blame_causes_and_gaps():
    dialogues = [made("fine"), made("late", f"{BOOKED}."), made("open", success=None, unscored_reason="No judge.")]
    dialogues += [made(tool, f"The bot never called {tool}.") for tool in ("pay", "refund")]
    assert markdown_summary([results("shop", dialogues, coverage=COVERAGE)]).splitlines()[:-1] == [
        *("<!-- usergraph -->", "", "### `shop`", ""),
        *("**Success: 25%**, 1 of 4 dialogues passed. 95% interval: 5% to 70%.", ""),
        *("1 of 5 were not run or not scored. Most often: `No judge.`", ""),
        *("Blame: bot 3.", ""),
        "- 2 blamed on the bot: `The bot never called an expected tool`, as in `pay`",
        *("- 1 blamed on the bot: `The bot booked wrongly`, as in `late`", ""),
        *("**Never reached**", ""),
        "- Rules: `no-cash`",
    ]


def test_a_comparison_starts_with_what_changed():
    first, _, worse, *rest = markdown_summary(before_and_after()).splitlines()[2:]
    assert first.startswith("`after` is significantly worse than `before`. -41 points")
    assert first.endswith("Of 40 goals, 5 got better and 27 worse.")
    assert worse.startswith("- Worse: `goal-0`, ")
    assert worse.endswith(" and 19 more")
    assert [line for line in rest if line.startswith("#")] == ["### `before`", "### `after`"]


def test_an_exploration_has_no_success_rate_in_a_summary_or_a_table():
    before, after = before_and_after()
    probes = results("probes", list(after.dialogues()), exploration=True)
    assert f"**{PROBING}.**" in markdown_summary([probes])
    assert "%" not in markdown_summary([probes])
    for runs in ([before, probes], [probes, before]):
        summary, table = markdown_summary(runs), comparison_table(runs, compare_runs(runs))
        assert "They cannot be compared: an exploration" in summary
        assert (summary.count("Success:"), summary.count("points")) == (1, 0)
        assert table.rows[runs.index(probes)][:2] == ["probes", PROBING]
        assert table.rows[1][4:] == ["-"] * 6


def test_it_stays_short_and_what_others_wrote_stays_in_code_spans():
    text = f"`` @team #1 www.example.com\n# <b>**x**</b> ![i](y) | {HOSTILE * 50}`"
    dialogues = [made(f"{text}{n}", f"The bot {'x' * n} {text}") for n in range(40)]
    dialogues.append(made("open", success=None, unscored_reason=text))
    rows = [{"name": text, "dialogues": 0, "passed": 0, "failed": 0}] * 500
    coverage = dict.fromkeys(("rules", "tools", "values", "tags"), rows)
    summary = markdown_summary([results(f"{n}{text}", dialogues, coverage=coverage) for n in range(20)])
    assert len(summary) < 30_000
    assert summary.endswith("14 more runs are in the HTML report.\n")
    assert "\x1b" not in summary
    inline = [child for token in MarkdownIt().parse(summary) for child in token.children or []]
    assert {token.type for token in inline} == {"text", "code_inline", "strong_open", "strong_close"}
    assert not any(mark in token.content for token in inline if token.type == "text" for mark in "@#<`|")


def test_the_command_writes_it_by_its_suffix_or_prints_it(tmp_path):
    printed = usergraph("report", STORED / "format-1", "--format", "markdown", cwd=tmp_path).stdout
    assert printed.startswith("<!-- usergraph -->\n\n### `format-1`\n")
    assert usergraph("report", STORED / "format-1", "--out", "summary.md", cwd=tmp_path).returncode == 0
    assert [file.read_text() for file in tmp_path.iterdir()] == [printed]
    refused = usergraph("report", STORED / "format-1", "--out", "summary", cwd=tmp_path)
    assert (refused.returncode, "or come with --format" in refused.stderr) == (2, True)


@pytest.mark.parametrize(
    ("share", "shown"), [(0, "0%"), (1e-4, "0.01%"), (0.494, "49%"), (0.996, "99.6%"), (0.9999, "99.99%"), (1, "100%")]
)
def test_a_share_is_never_rounded_to_none_or_all(share, shown):
    assert percent(share) == shown
