"""The report, in Chromium."""

import csv
import shutil
from contextlib import contextmanager

import pytest
from command import usergraph
from helpers import EXAMPLES, PIZZA, TEMPLATES, Scripted, serving
from playwright.sync_api import expect, sync_playwright

from usergraph import simulate

expect.set_options(timeout=60_000)
HOSTILE = '=CMD() </textarea></script><script>document.title = "pwned"</script><img src=//127.0.0.1:1/x> \x1b[2J [red]'


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    for name, bug in (("good", []), ("bad", ["--bug", "wrong-day"])):
        with serving("pharmacy/bot.py", *bug) as url:
            simulate(strategy=TEMPLATES, system=url, goals=EXAMPLES / "pharmacy" / "goals.yaml", out=folder / name)
    return folder


@contextmanager
def opened(file, **options):
    """Any console message, error or request beyond the file itself fails the test."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("google-chrome"))
        page, noise = browser.new_page(**options), []
        page.on("console", lambda message: noise.append(message.text))
        page.on("pageerror", lambda error: noise.append(error))
        page.on("request", lambda request: noise.append(request.url))
        page.goto(file.as_uri())
        yield page
        assert noise == [file.as_uri()]


def exported(page):
    with page.expect_download() as download:
        page.click("#export")
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_failure_is_found_by_its_cause_and_opened_at_the_blamed_turn(runs):
    with opened(runs / "bad" / "report.html") as page:
        expect(page.locator(".row")).to_have_count(30)
        cause = page.locator("[data-cause]").first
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


def test_search_and_filters_combine(runs):
    with opened(runs / "bad" / "report.html") as page:
        page.keyboard.press("/")
        page.keyboard.type('"CONTROLLED MEDICINE" doctor')
        expect(page.locator(".row")).to_have_count(2)
        page.select_option("#outcome", "failed")
        expect(page.locator("#count")).to_have_text("0 of 30")


def test_a_comparison_shows_the_changed_dialogues_side_by_side(runs):
    assert usergraph("report", "good", "bad", cwd=runs).returncode == 0
    with opened(runs / "comparison.html") as page:
        expect(page.locator(".finding")).to_contain_text("bad is significantly worse than good")
        page.select_option("#outcome", "changed")
        page.locator(".row").first.click()
        expect(page.locator("#chats .chip")).to_have_text(["passed", "failed"])


def test_it_fits_a_phone_in_the_dark(runs):
    with opened(runs / "bad" / "report.html", viewport={"width": 320, "height": 600}, color_scheme="dark") as page:
        page.click("details.card summary")
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        expect(page.locator("body")).to_have_css("background-color", "rgb(18, 21, 27)")


def hostile(message, session_id):
    if "again" in message:
        raise RuntimeError(HOSTILE)
    return HOSTILE


speaker = Scripted(script=lambda prompt, _: "Say that again." if "CMD" in prompt else "A pizza.", prompts=[])


def test_a_bots_words_stay_text_in_the_page_the_terminal_and_the_csv(tmp_path):
    (tmp_path / "goals.yaml").write_text(str([PIZZA | {"id": "=CMD()</textarea>"}]))
    flags = ["--strategy", "zero-shot", "--model", "python:test_report:speaker", "--goals", "goals.yaml", "--show"]
    done = usergraph("run", *flags, "--system", "python:test_report:hostile", "--out", "run", cwd=tmp_path)
    assert "\x1b" not in done.stdout + done.stderr
    assert "[red]" in done.stdout
    with opened(tmp_path / "run" / "report.html") as page:
        rows = exported(page)
        page.click(".row")
        assert page.text_content(".by-system p") == HOSTILE
        page.click(".by-user summary")
        expect(page.locator(".by-user pre").first).to_have_text("raw output: A pizza.")
        assert (page.title(), page.locator("img").count()) == ("run · usergraph", 0)
    assert rows[0]["id"] == "'=CMD()</textarea>"
    assert not any(cell.startswith("=") or "\x1b" in cell for cell in rows[0].values())
    usergraph("report", "run", "--out", "all.csv", cwd=tmp_path)
    with (tmp_path / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.DictReader(file)) == rows


def test_a_run_in_which_nothing_was_scored_has_a_report(tmp_path):
    broken = Scripted(script=lambda *_: 1 / 0, prompts=[])
    simulate(strategy="zero-shot", model=broken, system=hostile, goals=[PIZZA], out=tmp_path)
    with opened(tmp_path / "report.html") as page:
        expect(page.locator("main")).to_contain_text("1 of 1 were not run or not scored. ZeroDivisionError")
