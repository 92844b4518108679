import pytest
from town import CABIN, COACH, verdict

COACH_FIRST = ["I need a coach from Aldport to Corwick.", "Pardon?"]
BOTH_AT_ONCE = [
    "I need a cabin with a lake view. And I need a coach from Aldport to Corwick.",
    "Otter Lodge has a lake view.",
]


@pytest.mark.parametrize("end", ["max_turns", "loop", "system_ended", "handover"])
@pytest.mark.parametrize("lines", [COACH_FIRST, BOTH_AT_ONCE])
def test_a_user_who_was_cut_off_has_not_left(lines, end):
    done = verdict(*lines, tasks=(CABIN, COACH), end=end)
    assert (done.success, done.slips) == (False, [])
    assert done.blame.party != "simulator"


def test_a_user_who_skips_a_task_and_leaves_is_still_blamed():
    lines = [COACH_FIRST[0], "There is one.", "What is the fare?", "The fare is 5 pounds.", "Goodbye.", "Goodbye."]
    assert str(verdict(*lines, tasks=(CABIN, COACH)).blame) == (
        "simulator, turn 0: The user moved on, without bringing up the cabin."
    )
