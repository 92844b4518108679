"""The report, in Chromium."""

import csv
import json
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from command import usergraph
from helpers import EXAMPLES, PIZZA, TEMPLATES, Scripted, serving
from playwright.sync_api import expect, sync_playwright

from usergraph import simulate
from usergraph.evaluation.metrics.comparison import Results
from usergraph.evaluation.metrics.summary import summarise
from usergraph.report.files import write_report
from usergraph.schema.dialogue import Dialogue

expect.set_options(timeout=20_000)
HOSTILE = '=CMD() </textarea></script><script>document.title = "pwned"</script><img src=//127.0.0.1:1/x> \x1b[2J [red]'
PHONE = {"width": 390, "height": 700}
STORED = Path(__file__).parent / "stored"
FALSE, BOOKED = "The bot said something false", "The bot booked wrongly"
COVERAGE = {
    "rules": [
        {"name": "refund-window", "quote": "Refunds within 30 days.", "dialogues": 3, "passed": 1, "failed": 1},
        {"name": "no-cash", "quote": "Never pay out <b>cash</b>.", "dialogues": 0, "passed": 0, "failed": 0},
    ],
    "values": [{"name": f"booking.day = day {n}", "dialogues": 0, "passed": 0, "failed": 0} for n in range(500)],
    "tags": [{"name": "vip", "dialogues": 1, "passed": 1, "failed": 0}],
}


def made(goal_id, reason=None, *, trial=0, replies=("Hello.",), goal=None, **fields):
    """A scored dialogue. With a `reason` it failed, by the bot's fault at its last turn."""
    turns = [turn for reply in replies for turn in ({"speaker": "user", "text": "Hi."}, _bots_turn(reply))]
    blame = reason and {"party": "system", "reason": reason, "turn": len(turns) - 1}
    whole = {"id": goal_id, "trial": trial, "goal": {"id": goal_id, "description": "Order.", **(goal or {})}}
    whole |= {"turns": turns, "end_reason": "user_done", "success": not reason, "blame": blame}
    return Dialogue.model_validate(whole | fields)


def _bots_turn(reply):
    return {"speaker": "system"} | (reply if isinstance(reply, dict) else {"text": reply})


def results(name, dialogues, *, coverage=None, settings=None, **record):
    """A run of these dialogues, with a stored run's record."""
    record = json.loads((STORED / "format-2" / "run.json").read_text()) | {"requested": len(dialogues)} | record
    record["settings"] |= {"system": {"name": "bot.yaml"}, "goals": {"name": "goals.yaml"}} | (settings or {})
    summary = {key: value for key, value in summarise(dialogues, record).items() if key != "coverage"}
    return Results(name, record, summary | ({"coverage": coverage} if coverage else {}), lambda: dialogues)


def written(folder, *runs):
    write_report(runs, folder / "report.html")
    return folder / "report.html"


def before_and_after():
    """Of 40 goals with two trials, 27 get worse, 5 get better, and 3 fail in another trial than before."""
    trials = [((1, 1), (0, 0))] * 11 + [((1, 1), (1, 0))] * 16 + [((0, 1), (1, 1))] * 5 + [((0, 1), (1, 0))] * 3
    trials += [((0, 0), (0, 0))] * 2 + [((1, 1), (1, 1))] * 3
    return [
        results(
            name,
            [
                made(f"goal-{number}", None if won else f"{BOOKED}.", trial=trial, replies=["Hello."] * 20)
                for number, both in enumerate(trials)
                for trial, won in enumerate(both[side])
            ],
        )
        for side, name in enumerate(("before", "after"))
    ]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    for name, bug in (("good", []), ("bad", ["--bug", "wrong-day"])):
        with serving("pharmacy/bot.py", *bug) as url:
            simulate(strategy=TEMPLATES, system=url, goals=EXAMPLES / "pharmacy" / "goals.yaml", out=folder / name)
    return folder


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    """240 dialogues of 120 goals. 80 say something false in 8 ways, 54 book wrongly, and 24 each have a rare cause."""
    reasons = [f"{BOOKED}."] * 54 + [f"{FALSE}. About the {'abcdefgh'[n % 8]}-slot." for n in range(80)]
    reasons += [f"The bot was {letter}-shaped." for letter in "abcdefghijklmnopqrstuvwx"] + [None] * 82
    dialogues = []
    for n, reason in enumerate(reasons):
        slot = re.findall(r"\w-slot", reason or "")
        checks = [{"kind": "claim", "slot": each, "passed": False, "reason": f"About the {each}."} for each in slot]
        replies = ["Hello."] * 15 + ["I\u2019m **very** sorry." if n == 7 else "It's fine."]
        dialogues.append(made(f"goal-{n // 2}", reason, trial=n % 2, checks=checks, replies=replies))
    return written(tmp_path_factory.mktemp("many"), results("many", dialogues))


@pytest.fixture(scope="module")
def comparison(tmp_path_factory):
    return written(tmp_path_factory.mktemp("comparison"), *before_and_after())


@pytest.fixture(scope="module")
def opened():
    """Opens a file's page. Any console message, error or request beyond the file itself fails the test."""

    @contextmanager
    def page_of(file, fragment="", **options):
        with browser.new_context(**options) as context:
            page, noise = context.new_page(), []
            page.on("console", lambda message: noise.append(message.text))
            page.on("pageerror", lambda error: noise.append(error))
            page.on("request", lambda request: noise.append(request.url))
            page.goto(file.as_uri() + fragment)
            yield page
            assert set(noise) == {file.as_uri()}

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("google-chrome"))
        yield page_of
        browser.close()


def exported(page):
    with page.expect_download() as download:
        page.click("#export")
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_failure_is_found_by_its_cause_and_opened_at_the_blamed_turn(runs, opened):
    with opened(runs / "bad" / "report.html") as page:
        expect(page.locator(".row")).to_have_count(30)
        cause = page.locator(".cause").first
        expect(cause).to_contain_text("The bot booked wrongly: day")
        failures = int(cause.locator(".count").inner_text())
        cause.click()
        expect(page.locator(".row")).to_have_count(failures)
        assert {row["success"] for row in exported(page)} == {"False"}
        page.locator(".row").first.press("Enter")
        expect(page.locator("#close")).to_be_focused()
        expect(page.locator(".blamed")).to_contain_text("Your refill has been ordered")
        expect(page.locator(".blamed .read")).to_contain_text("read: done")
        expect(page.locator(".checks .failed")).to_contain_text("day")
        first = page.inner_text("#title")
        page.keyboard.press("ArrowRight")
        expect(page.locator("#title")).not_to_have_text(first)
        page.keyboard.press("Escape")
        expect(page.locator("#viewer")).to_be_hidden()


def test_a_failure_has_its_commands_to_copy_and_a_pass_has_none(runs, opened):
    with opened(runs / "bad" / "report.html", "#outcome=failed", permissions=["clipboard-read"]) as page:
        row = exported(page)[0]
        page.click(".row")
        page.click(".jumps >> text=Rerun")
        expect(page.locator(".rerun")).to_be_in_viewport()
        assert page.text_content(".rerun") == row["rerun"]
        assert "--set strategy.phrasing=template --system http://127.0.0.1:" in row["rerun"]
        shrink = f"usergraph shrink {runs / 'bad'} {row['id']} --out {row['id']}-shrunk.yaml"
        assert page.text_content(".shrink") == shrink
        page.click(".command button")
        expect(page.locator(".command button").first).to_have_text(re.compile("Copied|Selected"))
        assert page.evaluate("getSelection().toString()") == row["rerun"]
        page.click("#close")
        page.select_option("#outcome", "passed")
        page.click(".row:has(.passed)")
        expect(page.locator(".verdict .chip")).to_have_text("passed")
        expect(page.locator(".commands")).to_have_count(0)


def test_the_address_names_the_filters_and_the_dialogue(many, opened):
    with opened(many) as page:
        page.select_option("#outcome", "failed")
        page.locator("#search").press_sequentially("booked")
        expect(page.locator("#count")).to_have_text("54 of 240")
        page.locator(".row").nth(3).click()
        expect(page.locator("#title")).to_have_text("goal-1, trial 1")
        fragment = "#search=booked&outcome=failed&dialogue=goal-1&trial=1"
        assert page.url.endswith(fragment)
        page.reload()
        expect(page.locator("#position")).to_have_text("4 of 54")
        page.go_back()
        expect(page.locator("#viewer")).to_be_hidden()
        expect(page.locator("#search")).to_have_value("booked")
        page.go_forward()
        expect(page.locator("#title")).to_be_visible()
        page.click("#close")
        expect(page).to_have_url(re.compile("outcome=failed$"))
        page.go_back()
        expect(page.locator("#count")).to_have_text("158 of 240")
        expect(page.locator("#search")).to_have_value("")
    with opened(many, fragment) as page:
        expect(page.locator("#position")).to_have_text("4 of 54")
        page.keyboard.press("Escape")
        expect(page).to_have_url(re.compile("#search=booked&outcome=failed$"))
        expect(page.locator(".row").nth(3)).to_be_focused()


def test_an_address_of_nothing_in_the_report_can_be_cleared(many, opened):
    with opened(many, "#cause=gone&outcome=:length&dialogue=none&search=%22(%5B%E0") as page:
        expect(page.locator("#count")).to_have_text("0 of 240")
        page.click("#clear")
        expect(page.locator("#count")).to_have_text("240 of 240")


def test_the_list_and_the_csv_follow_the_filter_through_back_and_forward(many, opened):
    with opened(many) as page:
        page.click(f".cause:has-text('{BOOKED}')")
        expect(page.locator("#count")).to_have_text("54 of 240")
        page.go_back()
        expect(page.locator("#count")).to_have_text("240 of 240")
        expect(page.locator("#cause")).to_have_value("")
        page.go_forward()
        expect(page.locator("#count")).to_have_text("54 of 240")
        page.goto("about:blank")
        page.go_back()
        expect(page.locator("#cause")).to_have_value(f"bot: {BOOKED}")
        expect(page.locator(".row")).to_have_count(54)
        assert [row["cause"] for row in exported(page)] == [BOOKED] * 54


def test_stepping_keeps_the_place_the_reason_and_the_page_behind(many, opened):
    with opened(many, f"#cause=bot: {BOOKED}") as page:
        page.locator(".row").nth(3).click()
        expect(page.locator("#position")).to_have_text("4 of 54")
        behind = page.evaluate("scrollY")
        page.keyboard.press("ArrowRight")
        expect(page.locator("#position")).to_have_text("5 of 54")
        expect(page.locator(".blamed")).to_be_in_viewport()
        expect(page.locator(".goal-text")).not_to_be_in_viewport()
        expect(page.locator(".reason")).to_be_in_viewport(ratio=1)
        for x in (640, 5):
            page.mouse.move(x, 400)
            page.mouse.wheel(0, 3000)
        for _ in range(15):
            page.keyboard.press("ArrowRight")
        expect(page.locator("#position")).to_have_text("20 of 54")
        assert page.evaluate("scrollY") == behind
        expect(page.locator(".row").nth(19)).not_to_be_in_viewport()
        page.go_back()
        expect(page.locator(".row").nth(19)).to_be_focused()
        expect(page.locator(".row").nth(19)).to_be_in_viewport()


def test_a_dialogue_beyond_the_first_page_of_the_list_gets_the_focus_back(many, opened):
    with opened(many, "#dialogue=goal-119&trial=0") as page:
        page.click("#next")
        expect(page.locator("#position")).to_have_text("240 of 240")
        expect(page.locator("#next")).to_be_disabled()
        page.click("#close")
        expect(page.locator(".row").nth(239)).to_be_focused()


def test_search_and_filters_combine(runs, opened):
    with opened(runs / "bad" / "report.html") as page:
        page.keyboard.press("/")
        page.keyboard.type('"CONTROLLED MEDICINE" doctor')
        expect(page.locator(".row")).to_have_count(2)
        page.select_option("#outcome", "failed")
        expect(page.locator("#count")).to_have_text("0 of 30")


def test_search_finds_and_marks_a_cause_a_title_and_curly_quotes(many, opened):
    with opened(many) as page:
        for query, count, marked in (
            ("false: c-slot", 10, "false:"),
            ("goal-1, trial 1", 1, "goal-1, trial 1"),
            ("it\u2019s", 239, "It's"),
            ("“I'm very sorry”", 1, "I\u2019m very sorry"),
        ):
            page.fill("#search", query)
            expect(page.locator("#count")).to_have_text(f"{count} of 240")
            expect(page.locator(".row mark").first).to_have_text(marked)
        page.click(".row")
        expect(page.locator(".said mark")).to_have_text(["I\u2019m", "very", "sorry"])
        expect(page.locator(".said strong mark")).to_be_in_viewport()


def test_like_causes_are_together_and_the_rest_are_counted(many, opened):
    with opened(many) as page:
        expect(page.locator("#causes h2")).to_contain_text("33 in all")
        expect(page.locator(".cause:visible")).to_contain_text([f"{FALSE} 80", f"{BOOKED} 54"])
        page.click("#causes summary:text('21 more kinds of failure')")
        page.click("#causes summary:text('8 causes')")
        expect(page.locator(".cause:visible")).to_have_count(34)
        page.click(".cause")
        expect(page.locator("#count")).to_have_text("80 of 240")
        options = page.locator("#cause option").all_inner_texts()[1:]
        assert [int(option.split()[0]) for option in options] == [80, *[10] * 8, 54, *[1] * 24]
        assert page.locator("#cause").bounding_box()["width"] == page.locator("#filters").bounding_box()["width"]


def test_one_failure_in_250_is_not_rounded_away(tmp_path, opened):
    dialogues = [made(f"goal-{n}", None if n else f"{BOOKED}.") for n in range(250)]
    with opened(written(tmp_path, results("run", dialogues))) as page:
        expect(page.locator(".headline")).to_have_text("99.6% 249 of 250 dialogues passed.")
        expect(page.locator(".success")).not_to_contain_text("100%")


def test_the_figures_say_how_a_domain_and_each_kind_of_success_are_counted(tmp_path, opened):
    goal, slip = {"tasks": [{"domain": "train"}, {"domain": "hotel"}]}, {"party": "simulator", "reason": "It erred."}
    checks = [{"task": task, "kind": "booking", "passed": not task, "reason": "Booked?"} for task in (0, 1)]
    dialogues = [made("both", f"{BOOKED}.", goal=goal, checks=checks, scores={"convlab": {"success": 1}})]
    with opened(written(tmp_path, results("run", [*dialogues, made("slipped", slips=[slip])]))) as page:
        domains = page.locator("figure:has-text('Success by domain')")
        expect(domains).to_contain_text(re.compile(r"train\s*100%.*at 100% in dialogues that failed in another", re.S))
        expect(page.locator(".success")).to_contain_text("leaves out those where the simulated user erred")
        page.click("#figures summary")
        expect(page.locator("#figures .note")).to_contain_text("“convlab” are that scorer's own")


@pytest.mark.parametrize("report", ["many", "comparison"])
def test_all_figures_keep_their_labels_on_a_phone(report, request, opened):
    with opened(request.getfixturevalue(report), viewport=PHONE) as page:
        page.click("#figures summary")
        cells = page.locator("#figures tbody :is(th, td):visible")
        edges = cells.evaluate_all("cells => cells.map(cell => cell.getBoundingClientRect().right)")
        assert len(edges) > 20
        assert max(edges) <= PHONE["width"]
        cost = page.locator("#figures td").last
        assert "cost" in cost.evaluate("cell => getComputedStyle(cell, '::before').content")


def test_it_fits_a_phone_in_the_dark(runs, opened):
    with opened(runs / "bad" / "report.html", viewport={"width": 320, "height": 600}, color_scheme="dark") as page:
        page.click("#figures summary")
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        expect(page.locator("body")).to_have_css("background-color", "rgb(18, 21, 27)")


def test_a_comparison_shows_the_changed_dialogues_side_by_side(runs, opened):
    assert usergraph("report", "good", "bad", cwd=runs).returncode == 0
    with opened(runs / "comparison.html") as page:
        expect(page.locator(".finding")).to_contain_text("bad is significantly worse than good")
        page.select_option("#outcome", "changed")
        page.locator(".row:has(.failed)").first.click()
        expect(page.locator(".verdict .chip")).to_have_text(["passed", "failed"])
        expect(page.locator(".shrink")).to_contain_text("usergraph shrink bad ")


def test_a_comparison_lists_the_goals_of_its_banner_and_failures_without_passes(comparison, opened):
    with opened(comparison) as page:
        expect(page.locator(".finding")).to_contain_text("5 got better and 27 worse")
        page.click(".finding a.worse")
        expect(page.locator("#count")).to_have_text("27 of 40 goals")
        expect(page.locator(".row .chip")).to_have_text(["passed", "failed"] * 27)
        expect(page.locator(".row").last).to_contain_text("after · passed 1 of 2 trials")
        assert {row["id"] for row in exported(page)} == {f"goal-{n}" for n in range(27)}
        page.select_option("#outcome", "changed")
        expect(page.locator("#count")).to_have_text("32 of 40 goals")
        page.select_option("#outcome", "failed")
        expect(page.locator(".row .chip")).to_have_text(["failed"] * 8)
        page.select_option("#outcome", label="Failed in after")
        expect(page.locator("#count")).to_have_text("45 of 80")
        assert {(row["run"], row["success"]) for row in exported(page)} == {("after", "False")}


def test_each_runs_name_and_outcome_stay_in_view(comparison, opened):
    with opened(comparison, "#outcome=worse:1&dialogue=goal-20&trial=1") as page:
        expect(page.locator(".blamed")).to_be_in_viewport()
        page.locator(".body").evaluate_all("bodies => bodies.forEach(body => body.scrollTo(0, 1e6))")
        for column, words in enumerate(("before.*passed", "after.*failed")):
            expect(page.locator(".outcome").nth(column)).to_have_text(re.compile(words))
            expect(page.locator(".outcome").nth(column)).to_be_in_viewport(ratio=1)
        page.set_viewport_size(PHONE)
        expect(page.locator(".chat:visible .reason")).to_be_in_viewport(ratio=1)
        page.click("#tabs button")
        page.locator(".chat:visible .turn").last.scroll_into_view_if_needed()
        expect(page.locator(".chat:visible .blamed")).to_have_count(0)
        expect(page.locator("#tabs button")).to_have_text([re.compile("before.*passed"), re.compile("after.*failed")])
        expect(page.locator("#tabs")).to_be_in_viewport(ratio=1)
        page.click("#trials button")
        expect(page.locator("#tabs .chip")).to_have_text(["passed", "passed"])
        expect(page.locator("#position")).to_have_text("21 of 27")


@pytest.fixture(scope="module")
def booking(tmp_path_factory):
    """A scored transcript whose second call has two wrong arguments, one far into a long list, and lacks a third."""
    folder = tmp_path_factory.mktemp("booking")
    legs = [{"flight": f"HAT{n:03}", "date": "2024-05-20"} for n in range(9)]
    wanted = {"user": "mia", "legs": [*legs, {"flight": "HAT777"}], "bags": 0, "insurance": "no"}
    given = {"user": "mia", "legs": [*legs, {"flight": "HAT666"}], "bags": 1}
    calls = [
        {
            "name": "get_user",
            "arguments": {"user": "mia"},
            "result": '{"tier": "gold", "number": 12345678901234567891}',
        },
        {"name": "book_flight", "arguments": given, "result": {"code": "ZFA04Y"}},
    ]
    goal = {"description": "Book.", "expect": {"tool_calls": [{"name": "book_flight", "arguments": wanted}]}}
    goal["expect"]["allowed_tools"] = ["get_*"]
    turns = [{"speaker": "user", "text": "Book it."}, {"speaker": "system", "text": "Booked.", "tool_calls": calls}]
    (folder / "chats.json").write_text(json.dumps([{"id": "trip", "goal": goal, "turns": turns}]))
    done = usergraph("score", "chats.json", "--out", "run", cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder / "run" / "report.html"


def test_each_wrong_argument_is_marked_whole_beside_the_expected_one(booking, opened):
    with opened(booking, "#dialogue=trip") as page:
        expect(page.locator(".blamed > *")).to_contain_text(["get_user", "book_flight", "Booked."])
        expect(page.locator(".call .part pre")).to_have_text(
            ["tier: gold number: 12345678901234567891", "code: ZFA04Y"]
        )
        expect(page.locator("dt.wrong")).to_contain_text(["legs", "bags", "insurance"])
        expect(page.locator("dd.wrong .failed b")).to_have_text(["- flight: HAT666", "1", "(left out)"])
        expect(page.locator("dd.wrong .passed b")).to_have_text(["- flight: HAT777", "0", "no"])
        reason = "The bot called book_flight with the wrong legs, bags, insurance."
        expect(page.locator(".reason")).to_have_text(reason)
        expect(page.locator(".checks .failed")).to_have_count(1)
        expect(page.locator(".commands")).to_contain_text("it was scored from a transcript")
        expect(page.locator(".command")).to_have_count(0)


def test_the_csv_has_the_calls_that_were_searched_for(booking, opened):
    with opened(booking, "#search=book_flight") as page:
        expect(page.locator("#count")).to_have_text("1 of 1")
        [row] = exported(page)
    assert ",".join(list(row)[:11]) == "run,id,trial,success,end_reason,party,cause,reason,turn,turns,text"
    assert re.search(r'turn 1, bot: book_flight \{"user": "mia".*HAT666.* -> \{"code": "ZFA04Y"\}', row["tool_calls"])
    assert row["reason"].endswith("Also wrong: bags, insurance.")
    assert json.loads(row["settings"])["transcripts"] == "chats.json"


def test_the_airline_runs_have_their_wrong_arguments_scores_and_markdown(data, tmp_path, opened):
    recorded = data / "tau-airline-runs" / "gpt-4o-airline.json.gz"
    assert usergraph("score", recorded, "-n", 1, "--out", tmp_path).returncode == 0
    with opened(tmp_path / "report.html") as page:
        assert json.loads(exported(page)[0]["scores"]) == {"recorded": {"success": 0}}
        page.click(".row")
        expect(page.locator("dt.wrong")).to_contain_text(["payment_methods", "nonfree_baggages"])
        expect(page.locator(".blamed .said strong").first).to_be_visible()
        expect(page.locator(".checks")).not_to_contain_text("unasked")


def test_a_call_shows_whose_it_is_and_all_that_became_of_it(tmp_path, opened):
    calls = [
        {"name": "pay", "arguments": "not json", "error": "Declined <b>", "canned": True},
        {"name": "refund", "arguments": {}, "approved": False, "error": "The call was not approved."},
        {"name": "cancel", "arguments": {"id": 7}, "approved": True, "result": None, "changes": {"orders.7": "gone"}},
    ]
    dialogue = made("calls", replies=[{"text": "", "tool_calls": calls}])
    dialogue.turns[0].tool_calls = [{"name": "restart", "result": float("nan")}]
    with opened(written(tmp_path, results("run", [dialogue, made("none")])), "#tool=restart") as page:
        expect(page.locator("#count")).to_have_text("1 of 2")
        page.click(".row")
        expect(page.locator(".call")).to_have_count(4)
        assert [" ".join(text.split()) for text in page.locator(".call").all_inner_texts()] == [
            "user calls restart result NaN",
            "bot calls pay canned answer failed arguments not json error Declined <b>",
            "bot calls refund not approved error The call was not approved.",
            "bot calls cancel approved id 7 result null changes orders.7: gone",
        ]


def test_a_reply_is_rendered_without_the_bots_html_links_or_images(tmp_path, opened):
    reply = (
        "# Fares\n**Bold** and `<i>`\n\n| Seat | Price |\n|---|--:|\n| 1A | £5 |\n\n3. Third\n\n"
        "[Pay](http://127.0.0.1:1/pay) [x](javascript:alert(1)) ![A map](http://127.0.0.1:1/map.png) "
        f"<u onclick=f()>\n\n<script>document.title = 'pwned'</script>\n\n{'*' * 3000}deep{'*' * 3000}"
    )
    dialogue = made("marks", replies=[reply])
    dialogue.turns[0].text = "**As typed**"
    with opened(written(tmp_path, results("run", [dialogue])), "#dialogue=marks") as page:
        said = page.locator(".by-system .said")
        expect(said.locator("strong").first).to_have_text("Bold")
        expect(said.locator("th, td")).to_have_text(["Seat", "Price", "1A", "£5"])
        expect(said.locator("ol")).to_have_attribute("start", "3")
        expect(said).to_contain_text("Pay [x](javascript:alert(1)) [image: A map] <u onclick=f()>")
        expect(said).to_contain_text("<script>")
        expect(said.locator("a, img, script, u, i, [href], [src], [style], [onclick]")).to_have_count(0)
        assert "127.0.0.1" not in said.inner_html()
        expect(page.locator(".by-user .said")).to_have_text("**As typed**")


def test_coverage_puts_what_was_never_reached_first_and_filters_by_rule_and_tag(tmp_path, opened):
    rule = {"rules": ["refund-window"]}
    dialogues = [made("a", goal=rule | {"tags": ["vip"]}), made("b", "Wrong.", goal=rule), made("d")]
    dialogues.append(made("c", goal=rule, success=None))
    with opened(written(tmp_path, results("run", dialogues, coverage=COVERAGE)), viewport=PHONE) as page:
        expect(page.locator(".gaps")).to_contain_text("Never reached: 1 of 2 rules, 500 of 500 values.")
        page.click(".gaps button")
        expect(page.locator(".never q")).to_have_text("Never pay out <b>cash</b>.")
        expect(page.locator(".never q")).to_be_in_viewport()
        expect(page.locator(".never summary")).to_have_text("494 more values")
        expect(page.locator(".reached").first).to_contain_text("1 failed, 1 passed, 1 not scored")
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        for name, count in (("refund-window", 3), ("vip", 1)):
            page.click(f".reached:has-text('{name}')")
            expect(page.locator("#count")).to_have_text(f"{count} of 4")


@pytest.mark.parametrize("has_baseline", [False, True])
def test_an_exploration_has_no_success_rate(has_baseline, tmp_path, opened):
    before, after = before_and_after()
    probes = results("probes", list(after.dialogues()), exploration=True)
    with opened(written(tmp_path, *[before] * has_baseline, probes)) as page:
        page.click("#figures summary")
        card = page.get_by_label("Exploration of probes")
        expect(card).to_contain_text("45 of 80 probing dialogues failed; this is not the bot's success rate")
        expect(card).not_to_contain_text("%")
        assert not re.search(r"\b44%|0\.43[78]|points|significant", page.inner_text("main"))
        assert ("pass^2" in page.inner_text("main")) == has_baseline


def hostile(message, session_id):
    if "again" in message:
        raise RuntimeError(HOSTILE)
    return HOSTILE


speaker = Scripted(script=lambda prompt, _: "Say that again." if "CMD" in prompt else "A pizza.", prompts=[])


def test_a_bots_words_stay_text_in_the_page_the_terminal_and_the_csv(tmp_path, opened):
    (tmp_path / "goals.yaml").write_text(str([PIZZA | {"id": "=CMD()</textarea>", "tags": ['="><img src=x>']}]))
    flags = ["--strategy", "zero-shot", "--model", "python:test_report:speaker", "--goals", "goals.yaml", "--show"]
    done = usergraph("run", *flags, "--system", "python:test_report:hostile", "--out", "run", cwd=tmp_path)
    assert "\x1b" not in done.stdout + done.stderr
    assert "[red]" in done.stdout
    with opened(tmp_path / "run" / "report.html") as page:
        page.click(".cause")
        rows = exported(page)
        page.click(".row")
        page.reload()
        assert page.text_content(".by-system .said") == HOSTILE
        page.click(".by-user summary")
        expect(page.locator(".by-user pre").first).to_contain_text("raw output: A pizza.")
        assert (page.title(), page.locator("img").count()) == ("run · usergraph", 0)
    assert rows[0]["id"] == "'=CMD()</textarea>"
    assert not any(cell.startswith("=") or "\x1b" in cell for cell in rows[0].values())
    usergraph("report", "run", "--out", "all.csv", cwd=tmp_path)
    with (tmp_path / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.DictReader(file)) == rows


def test_a_run_in_which_nothing_was_scored_has_a_report(tmp_path, opened):
    broken = Scripted(script=lambda *_: 1 / 0, prompts=[])
    simulate(strategy="zero-shot", model=broken, system=hostile, goals=[PIZZA], out=tmp_path)
    with opened(tmp_path / "report.html") as page:
        expect(page.locator("main")).to_contain_text("1 of 1 were not run or not scored. ZeroDivisionError")
        page.click(".row")
        expect(page.locator(".commands")).to_contain_text("its run took objects from Python (goals)")


def test_runs_of_earlier_releases_have_a_report(tmp_path, opened):
    stored = [STORED / "format-1", STORED / "format-2", STORED / "format-1-resumable" / "run"]
    assert usergraph("report", *stored, "--out", tmp_path / "old.html").returncode == 0
    with opened(tmp_path / "old.html") as page:
        expect(page.locator(".success")).to_have_count(3)
        assert {row["run"] for row in exported(page)} == {"format-1", "format-2", "format-1-resumable/run"}
        page.click(".row")
        expect(page.locator(".said").first).not_to_be_empty()
