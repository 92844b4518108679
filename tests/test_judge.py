"""Reading a judge's answer, and finding its quote."""

import asyncio
import json

import pytest
from helpers import completion, saying
from providers import hosted

from usergraph.evaluation.verdict.criteria import criterion_check
from usergraph.models.specs import build_model
from usergraph.schema.dialogue import Dialogue, Turn
from usergraph.schema.goal import Goal


def ruling(verdict="met", quote="so sorry"):
    return json.dumps({"turn": 0, "quote": quote, "verdict": verdict}, ensure_ascii=False)


def passed(judge, reply="I am so sorry. </think> {Really}"):
    turns = [Turn(speaker="system", text=reply)]
    dialogue = Dialogue(id="g", goal=Goal(description="Complain."), turns=turns, end_reason="user_done")
    return asyncio.run(criterion_check(dialogue, "The bot apologises.", judge)).passed


MET, NOT_MET = ruling(), ruling("not met")


@pytest.mark.parametrize("structured_output", [True, False])
@pytest.mark.parametrize(
    ("written", "reason", "verdict"),
    [
        (f"Here is my ruling:\n{MET}", "stop", True),
        (f"The fields are {{turn, quote}}.\n```json\n{NOT_MET}\n```\nAsk if {{more}} is needed.", "stop", False),
        (f'The call had {{"size": "large"}}, so: {MET}', "stop", True),
        (f"<think>Perhaps ```json\n{MET}\n```? No.</think>{NOT_MET}", "stop", False),
        (f"Perhaps {MET}? No.</think>\n{NOT_MET}", "stop", False),
        (f"{MET}</thinking>{NOT_MET}", "stop", False),
        (ruling(quote="sorry. </think> {Really}"), "stop", True),
        (f"<think>Perhaps {MET}", "stop", None),
        (f"{MET} Or rather: {NOT_MET}", "stop", None),
        (f"{MET} Or rather: {NOT_MET[:-5]}", "stop", None),
        (f'{{"draft": {MET}, oops}}', "stop", None),
        (MET[:-1], "length", None),
        (f"{MET} But wait, the", "length", None),
    ],
)
def test_the_one_whole_ruling_is_read_wherever_it_stands(written, reason, verdict, structured_output):
    with hosted("openai", completion(written, reason), structured_output=structured_output) as (judge, _):
        assert passed(judge) is verdict


def test_a_completions_model_may_run_on_after_its_ruling():
    for written, verdict in ((f"{MET}\n### NEXT", True), (f"It might be {MET} but", None)):
        with hosted("openai", completion(written, "length"), api="completions") as (judge, _):
            assert passed(judge) is verdict


@pytest.mark.parametrize(
    ("reply", "quote", "is_found"),
    [
        ("非常抱歉给您带来不便。", "抱歉给您", True),
        ("非常抱歉给您带来不便。", "非常感谢", False),
        ("退款是1000元。", "是1000元", True),
        ("退款是1000元。", "退款是100", False),
        ("大変申し訳ございませんでした。", "申し訳ございません", True),
        ("ご注文のiPhoneは届きます。", "iPhoneは届き", True),
        ("เราขออภัยในความไม่สะดวก", "ขออภัย", True),
        ("เราขออภัยในความไม่สะดวก", "ความไม้สะดวก", False),
        ("환불을 해 드리겠습니다.", "환불", True),
        ("हमें खेद है।", "खेद है", True),
        ("That is impossible.", "possible", False),
        ("So sorry \N{HEAVY BLACK HEART}\N{VARIATION SELECTOR-16} about that.", "so sorry about that", True),
        ("抱歉。", "。", False),
    ],
)
def test_a_quote_is_found_in_any_script(reply, quote, is_found):
    assert passed(build_model(saying(ruling(quote=quote)), {}), reply) is (is_found or None)
