import pytest
from hypothesis import given
from hypothesis import strategies as st

from usergraph.reading.languages import unknown_language
from usergraph.reading.plain_text import Line, plain_lines, plain_text

WORDS = st.lists(st.from_regex(r"[a-z]{1,8}", fullmatch=True), min_size=1, max_size=6).map(" ".join)


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        ("It is **due** on <b>Friday</b> &amp; `paid`.", "It is due on Friday & paid."),
        ("<think>It is booked.</think>One moment.", "One moment."),
        ("It is booked.</think>One moment.", "One moment."),
        ("Wait.<think>It is booked", "Wait."),
        ("Now ~~Monday~~ Friday.", "Now Friday."),
        ("See [the form](https://example.org/f).", "See the form (https://example.org/f)."),
        ("250. That is the fee.", "250. That is the fee."),
        ("2 < 3 and order_id_7 is 5 * 4", "2 < 3 and order_id_7 is 5 * 4"),
        ("| Day | Time | Fee |\n|-|-|-|\n| Monday | 9am | $5 |", "Day, Time, Fee\nDay: Monday, Time: 9am, Fee: $5"),
    ],
)
def test_the_text_is_what_a_customer_sees(reply, text):
    assert plain_text(reply) == text


@pytest.mark.parametrize(
    ("text", "code"),
    [("trattoria da luca serves sicilian food", None), ("Das geht leider nicht.", "de"), ("予約できません", "ja")],
)
def test_a_foreign_name_is_not_a_foreign_language(text, code):
    assert unknown_language(text) == code


def test_lists_headings_and_small_print_keep_their_kind():
    assert plain_lines("# Next\n\n1. Your name\n2. Your street\n\n*Fees may apply.*") == (
        Line("Next", "heading"),
        Line("Your name", "item", 1),
        Line("Your street", "item", 2),
        Line("Fees may apply.", "small_print"),
    )


@given(st.lists(st.tuples(WORDS, st.sampled_from(["{}", "**{}**", "- {}", "## {}", "<p>{}</p>", "> {}"])), max_size=5))
def test_markup_loses_no_word_and_adds_none(parts):
    reply = "\n\n".join(form.format(text) for text, form in parts)
    assert plain_text(reply).splitlines() == [text for text, _ in parts]


@given(
    st.lists(st.sampled_from([*"*_`<>[]()|#&;!-\n 1.a", "<li>", "</tr>", "<td>", "<ol>", "<![", "</a>"])).map("".join)
)
def test_any_text_gives_lines_that_are_single_and_not_empty(reply):
    assert all(line.text and "\n" not in line.text for line in plain_lines(reply))
