import gzip
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from usergraph.language.cleaning import clean_output

WISH = "I need a taxi."


@pytest.mark.parametrize(
    "raw",
    [
        "CUSTOMER: I need a taxi.",
        "  customer : I need a taxi.\n",
        "**Customer:** I need a taxi.",
        "**User**: I need a taxi.",
        "CUSTOMER: CUSTOMER: I need a taxi.",
        "Customer (politely): I need a taxi.",
        "CUSTOMER:\nI need a taxi.",
        '"I need a taxi."',
        '"CUSTOMER: I need a taxi."',
        "CUSTOMER: \u201cI need a taxi.\u201d",
        '"I need a taxi." (This starts the last task.)',
        "```text\nI need a taxi.\n```",
        "I need a taxi.\nASSISTANT: Where to?\nCUSTOMER: Ely. [END]",
        "I need a taxi. ASSISTANT: Where to?",
        "I need a taxi. Assistant: Where to?",
        "I need a taxi.<|im_end|>\n<|im_start|>assistant",
        "I need a taxi.\n### CONVERSATION",
        "<think>\nCUSTOMER: no, wait [END]\n</think>\n\nI need a taxi.",
        "The hotel is done.</think>I need a taxi.",
        "I need a taxi.\nREASON: it is next.",
        "I need a taxi. (Justification: it is next.)",
        "I need a taxi.\n\nThis moves on to the next requirement.",
        "Reasoning: the hotel is done.\nCUSTOMER: I need a taxi.",
        'Sure! Here is what the customer says next:\n\n"I need a taxi."',
    ],
)
def test_only_the_customers_words_are_left(raw):
    assert clean_output(raw) == (WISH, False)


@pytest.mark.parametrize(
    "line",
    [
        "One thing: it must be cheap.",
        "Note: I am vegetarian.",
        "Book Dr. Patel at 12:15, please.",
        "I asked the agent: is it free?",
        "My customer number: 20417.",
        '"Kings" or "Queens"',
        "It's at the end",
        "I need it by the weekend.",
        "Before I say goodbye, what is the postcode?",
        "You know what: make it two.",
        "2",
        "東京までお願いします。",
    ],
)
def test_ordinary_speech_survives_whole(line):
    assert clean_output(line) == (line, False)
    assert clean_output(f"CUSTOMER: {line}\nASSISTANT: Sure.") == (line, False)


def test_a_list_or_a_greeting_carries_on_over_lines():
    assert (
        clean_output("Hello,\nI need:\n- a taxi\n- a room\nASSISTANT: Sure").text == "Hello, I need: - a taxi - a room"
    )


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ("Thanks a lot! [END]", "Thanks a lot!"),
        ('"Thanks a lot!" [END]', "Thanks a lot!"),
        ("[END] Thanks a lot!", "Thanks a lot!"),
        ("Thanks a lot!\n\n[END]", "Thanks a lot!"),
        ("Thanks a lot! ###STOP###", "Thanks a lot!"),
        ("Thanks a lot! END", "Thanks a lot!"),
        ("Thank you, goodbye.", "Thank you, goodbye."),
        ("[END]", ""),
    ],
)
def test_leaving_keeps_the_words_beside_the_marker(raw, text):
    assert clean_output(raw) == (text, True)


@pytest.mark.parametrize(
    "raw", ["", " \n", "CUSTOMER:", '""', "...", "<think>still thinking", "ASSISTANT: Hi!\nUSER: x"]
)
def test_nothing_at_all(raw):
    assert clean_output(raw) == ("", False)


def test_a_sentence_cut_by_the_token_limit_is_dropped():
    assert clean_output("I need a taxi. It should lea", truncated=True).text == WISH
    assert clean_output("I need Dr. Patel at", truncated=True).text == "I need Dr. Patel at"


@given(
    st.lists(st.sampled_from(["CUSTOMER:", "ASSISTANT:", "\n", '"', " ", "[END]", "<think>", "</think>"]) | st.text())
)
def test_any_output_gives_one_line_without_the_bots_label(pieces):
    text = clean_output("".join(pieces)).text
    assert "\n" not in text
    assert not re.search(r"\bASSISTANT:", text)


def test_real_llama_outputs(data):
    """Where the model wrote a customer's line, we agree with the published cleaning. Elsewhere that one replays an
    old line from the echoed prompt, which we must not."""
    with gzip.open(data / "llm-outputs" / "generated_llama.json.gz") as file:
        cases = list(json.load(file).values())
    labelled = 0
    for case in cases:
        written = case["generated_text"].removeprefix(case["prompted_text"])
        text = clean_output(case["generated_text"], case["prompted_text"]).text
        assert not re.search("ASSISTANT:|CUSTOMER:|REQUIREMENTS", text)
        assert all(word in written for word in text.split())
        published = " ".join(case["processed_text"].split())
        if " ".join(written.split("\n")[0].split()) == f"CUSTOMER: {published}":
            labelled += 1
            assert text == published
    assert len(cases) == 200
    assert labelled > 100
