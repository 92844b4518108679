"""The parsers of a reply's questions, and of a draft's particulars."""

import random

import pytest

from usergraph import Goal, Turn
from usergraph.language.derivation import derive_ontology
from usergraph.reading import Question, Reading, Value
from usergraph.reading.asking.completion import complete_reading
from usergraph.reading.asking.grammar import options_of
from usergraph.reading.asking.layout import passages_of
from usergraph.reading.drafts import reveals_secret, unknown_particulars

THINGS = ["Monday 9:00", "a blue kayak", "Harbour branch", "$12 a day", "Tuesday 14:00", "Family pass"]
LAYOUTS = ["{}. {}\n", "{}) {}\n", "{}. **{}**\n", "{}. {}  ", "({}) {} "]


@pytest.mark.parametrize("seed", range(30))
def test_a_menu_has_the_same_items_in_any_layout(seed):
    rng = random.Random(seed)
    things, layout = rng.sample(THINGS, rng.randint(2, 5)), rng.choice(LAYOUTS)
    menu = "".join(layout.format(*pair) for pair in enumerate(things, start=1))
    items = [item for passage in passages_of(f"Pick one:\n\n{menu}") for item in passage.items]
    assert [(item.number, item.text) for item in items] == list(enumerate(things, start=1))


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ("By card or by voucher?", 2),
        ("Would you like a text, an email or a call before we arrive?", 3),
        ("Is that all, or do you need anything else?", 0),
    ],
)
def test_an_either_or_has_its_options(question, count):
    assert len(options_of(question)) == count


@pytest.mark.parametrize("seed", range(30))
def test_a_number_is_known_in_any_spacing_and_no_other_is(seed):
    rng = random.Random(seed)
    number, other = (str(each) for each in rng.sample(range(10**8, 10**9), 2))
    spaced = rng.choice(" -").join([number[:3], number[3:6], number[6:]])
    assert unknown_particulars(f"It is {spaced}.", f"Your number is {number}.", is_english=True) == []
    assert unknown_particulars(f"It is {other}.", f"Your number is {number}.", is_english=True) == [other]
    assert (reveals_secret(f"It is {spaced}.", number, ""), reveals_secret(f"It is {other}.", number, "")) == (
        True,
        False,
    )


@pytest.mark.parametrize(
    ("offered", "asked", "role"),
    [("paddle board", [], "aside"), ("sea kayak", [], "result"), ("paddle board", ["price"], "result")],
)
def test_the_price_of_something_else_that_is_offered_answers_no_request(offered, asked, role):
    task = {"domain": "hire", "constraints": {"craft": "sea kayak"}, "requests": ["price"]}
    goal = Goal.model_validate({"id": "g", "tasks": [task]})
    turn = Turn(speaker="system", text=f"We have a {offered} going for $30. Would you like that?")
    said = {"craft": offered, "price": "$30"}
    values = [Value(domain="hire", task=0, slot=s, value=v, quote=v, role="result") for s, v in said.items()]
    before = [Reading(questions=[Question(quote="How much?", slots=asked)])]
    reading = complete_reading(Reading(reader="model", values=values), turn, before, goal, derive_ontology([goal]))
    assert {value.slot: value.role for value in reading.values} == {"craft": "result", "price": role}
