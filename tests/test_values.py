"""Typed values, and phrases as whole words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from usergraph.schema.ontology import Slot
from usergraph.values.comparing import compare_values
from usergraph.values.phrases import says

DATE, MONEY = Slot(kind="date"), Slot(kind="money")


@pytest.mark.parametrize(
    ("slot", "heard", "wanted", "is_same"),
    [
        (DATE, "Wed, June 9th", "9 June", True),
        (DATE, "June 16th", "June 9", False),
        (DATE, "2027-05-21", "21/05/2027", True),
        (DATE, "03/04/2027", "03/04/2027", True),
        (DATE, "3 April 2027", "03/04/2027", None),
        (Slot(kind="date", date_order="dmy"), "3 April 2027", "03/04/2027", True),
        (Slot(kind="date", date_order="mdy"), "3 April 2027", "03/04/2027", False),
        (Slot(kind="time"), "half past six in the evening", "18:30", True),
        (Slot(kind="time"), "6:30am", "18:30", False),
        (MONEY, "1.200,50 €", "EUR 1,200.50", True),
        (MONEY, "$200", "£200", False),
        (MONEY, "-$20", "$20", False),
        (Slot(), "York", "New York", False),
        (Slot(), "New York", "York", False),
        (Slot(), "the Harbour branch", "Harbour", True),
        (Slot(), "it went missing", "lost", None),
    ],
)
def test_values_are_compared_by_their_kind(slot, heard, wanted, is_same):
    assert compare_values(slot, heard, wanted) is is_same


@given(st.dates().filter(lambda day: 1950 < day.year < 2090), st.sampled_from(["%B %d, %Y", "%a %d %b %Y", "%d/%m/%Y"]))
def test_a_date_is_itself_however_it_is_written_and_no_other(day, form):
    slot, other = Slot(kind="date", date_order="dmy"), day.replace(day=day.day % 28 + 1)
    assert compare_values(slot, day.strftime(form), day.isoformat()) is True
    assert compare_values(slot, other.strftime(form), day.isoformat()) is False


@given(st.decimals(1, 10**7, places=2), st.sampled_from(["${:,}", "{} dollars", "USD {:,}"]))
def test_a_sum_is_itself_however_it_is_written_and_no_other(amount, form):
    assert compare_values(MONEY, form.format(amount), f"${amount}") is True
    assert compare_values(MONEY, form.format(amount + 1), f"${amount}") is False


@pytest.mark.parametrize(
    ("text", "phrase", "is_said"),
    [
        ("It was Refunded.", "refund", True),
        ("We are cancelling it.", "cancel", True),
        ("Our policies apply.", "policy", True),
        ("It is unpaid.", "paid", False),
        ("Hello!", "hell", False),
        ("That is useful.", "use", False),
        ("That is 110 days.", "10 days", False),
        ("返金は完了しました", "返金", True),
    ],
)
def test_a_phrase_is_said_as_whole_words(text, phrase, is_said):
    assert says(text, phrase) is is_said
