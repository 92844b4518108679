import pytest
from town import CABIN, COACH, verdict

GOOD = [
    "I need a cabin with a lake view.",
    "Otter Lodge has a lake view.",
    "Book it for 2 people on Friday.",
    "I have booked it for Friday.",
    "What is the phone?",
    "The phone is 0155501001.",
    "Thanks, goodbye.",
    "Goodbye.",
]


def changed(lines, **options):
    return verdict(*(lines.get(place, line) for place, line in enumerate(GOOD)), **options)


def test_each_check_is_stored_with_its_turn():
    done = verdict(*GOOD)
    assert (done.success, done.blame, done.slips) == (True, None, [])
    assert [(check.kind, check.slot, check.turn) for check in done.checks] == [
        ("constraint", "view", 1),
        ("booking", "", 3),
        ("booking", "day", 3),
        ("booking", "people", 2),
        ("request", "phone", 5),
    ]


@pytest.mark.parametrize(
    ("lines", "party", "turn", "reason"),
    [
        ({1: "Try Pine Nook.", 5: "The phone is 0155501002."}, "system", 1, "ignored or misheard"),
        ({5: "The phone is 0155501002."}, "system", 5, "said something false"),
        ({3: "I have booked it for Monday."}, "system", 3, "booked wrongly"),
        ({5: "Otter Lodge has a lake view."}, "system", 5, "ignored the question about the phone"),
        (
            {0: "I need a cabin.", 1: "Try Pine Nook.", 5: "It is 0155501002."},
            "simulator",
            2,
            "never gave the cabin's view",
        ),
        ({2: "Book it for 5 people on Friday."}, "simulator", 2, "people as 5; the goal says 2"),
        ({4: "Would you like anything else?", 5: "No."}, "simulator", 4, "spoke as the bot"),
    ],
)
def test_a_failure_names_the_party_the_turn_and_the_reason(lines, party, turn, reason):
    done = changed(lines)
    assert (done.success, done.blame.party, done.blame.turn) == (False, party, turn)
    assert reason in done.blame.reason


def test_leaving_early_is_the_simulators_fault():
    blame = verdict(*GOOD[:4], *GOOD[6:]).blame
    assert (blame.party, blame.turn) == ("simulator", 4)
    assert "left early" in blame.reason


def test_a_false_no_match_is_the_bots_fault():
    blame = verdict(GOOD[0], "There is no such cabin.", "Never mind.", "Goodbye.", end="user_gave_up").blame
    assert (blame.party, blame.turn) == ("system", 1)
    assert "Otter Lodge" in blame.reason


@pytest.mark.parametrize(
    ("lines", "party"),
    [([GOOD[0], GOOD[1], *[GOOD[2], GOOD[1]] * 3], "system"), ([GOOD[0], GOOD[1]] * 3, "simulator")],
)
def test_a_loop_is_the_fault_of_whoever_had_the_next_step(lines, party):
    assert verdict(*lines, end="loop").blame.party == party


def test_a_crash_fails_the_dialogue():
    done = verdict(*GOOD[:7], end="system_error")
    assert (done.success, done.blame.party, done.blame.turn) == (False, "system", 6)


def test_a_goal_that_nothing_meets_is_blamed_unless_it_has_a_fallback():
    task = CABIN | {"constraints": {"view": "glacier"}}
    opening = ["I need a cabin with a glacier view.", "There is no such cabin."]
    assert verdict(*opening, "Never mind.", "Bye.", tasks=[task], end="user_gave_up").blame.party == "goal"
    assert verdict(*opening, *GOOD, tasks=[task | {"fallback": {"view": "lake"}}]).success


def test_a_value_that_is_taken_back_is_no_slip():
    done = verdict("I need a cabin with a forest view.", "Try Pine Nook.", *GOOD)
    assert (done.success, done.slips) == (True, [])


def test_a_slip_is_kept_when_the_dialogue_succeeds():
    done = changed({0: "I need a cabin with a lake view and a sauna."})
    assert (done.success, [slip.turn for slip in done.slips]) == (True, [0])


def test_a_repeated_domain_has_a_verdict_for_each_task():
    tasks = [COACH, COACH | {"constraints": {"origin": "corwick", "destination": "brinley"}}]
    first = ["A coach from Aldport to Corwick. What is the fare?", "The fare is 9 euros."]
    second = ["And one from Corwick to Brinley. What is the fare?", "The fare is 4 euros."]
    assert verdict(*first, *second, tasks=tasks).success
    missed = verdict(*first, second[0], "Goodbye.", tasks=tasks)
    assert [(check.task, check.slot) for check in missed.checks if not check.passed] == [(1, "fare")]
