"""Properties of the connectors' own parsers."""

import asyncio
import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from usergraph.cli.options import parse_set
from usergraph.systems.bot import BotError
from usergraph.systems.http.answers import check_errors, reply_from_answer
from usergraph.systems.http.calls import CallLog
from usergraph.systems.http.connector import Connector
from usergraph.systems.http.paths import Condition, JsonPath, search
from usergraph.systems.http.streams import Event, Stream, decode_lines, parse_body, parse_events
from usergraph.systems.http.suggestions import suggest_reply

quick = settings(max_examples=80)
line_texts = st.text(' :{}[]"\\a1£五😀\u2028\x85\t', max_size=8)
cuts = st.lists(st.integers(0, 80), max_size=12)
keys = st.sampled_from(["reply", "text", "type", "error", "tool_calls", "name", "id", "index", "arguments", "a b", "0"])
values = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | line_texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=8,
)
routes = st.lists(st.sampled_from(["data", "text", "a b", "a.1.b", "0", "é", '"', 0]), min_size=1, max_size=4)


def pieces(whole, places):
    return [whole[start:end] for start, end in pairwise([0, *sorted(places), None])]


def read(parser, content, places):
    async def chunks():
        for chunk in pieces(content, places):
            yield chunk

    async def collect():
        return [each async for each in parser(chunks())]

    return asyncio.run(collect())


def nested(route, value):
    for step in reversed(route):
        value = [value] if step == 0 else {step: value}
    return value


@quick
@given(
    st.lists(line_texts, min_size=1), st.sampled_from(["\n", "\r\n", "\r"]), st.sampled_from(["utf-8", "utf-16"]), cuts
)
def test_lines_are_the_same_wherever_the_bytes_are_cut(sent, end, charset, places):
    assert read(lambda chunks: decode_lines(chunks, charset), end.join(sent).encode(charset), places) == sent


@quick
@given(st.lists(st.dictionaries(keys, values, max_size=2), max_size=4), st.booleans(), cuts)
def test_objects_come_through_as_events_or_as_json_lines(sent, is_lines, places):
    form = "{}\n" if is_lines else ": ping\r\nid: 1\r\ndata: {}\r\n\r\n"
    content = "".join(form.format(json.dumps(each, ensure_ascii=False)) for each in sent).encode()
    assert [
        each.value for each in read(lambda chunks: parse_events(decode_lines(chunks, "utf-8")), content, places)
    ] == sent


@quick
@given(st.lists(st.dictionaries(keys, values, min_size=1, max_size=2), min_size=1, max_size=3), cuts, st.randoms())
def test_calls_are_put_together_however_their_pieces_interleave(sent, places, random):
    queues = [
        [{"index": index, "id": f"c{index}", "function": {"name": "order", "arguments": ""}}]
        + [{"index": index, "function": {"arguments": piece}} for piece in pieces(json.dumps(arguments), places)]
        for index, arguments in enumerate(sent)
    ]
    order = [queue for queue in queues for _ in queue]
    random.shuffle(order)
    calls = CallLog().new_calls(queue.pop(0) for queue in order)
    assert [json.loads(call["arguments"]) for call in sorted(calls, key=lambda call: call["id"])] == sent


@quick
@given(st.lists(values, min_size=1, max_size=3), st.sampled_from([None, "reply", "[].text", "@"]), st.booleans())
def test_any_answer_is_a_reply_or_the_bots_fault(sent, path, has_calls):
    connector = Connector(url="http://127.0.0.1", reply=path, tool_calls="@" if has_calls else None)
    try:
        answer = asyncio.run(parse_body("\n".join(map(json.dumps, sent))))
        check_errors(answer, connector)
        assert isinstance(reply_from_answer(answer, connector, CallLog(), "Hi.").reply, str)
    except BotError as error:
        assert str(error).endswith(".") or ": " in str(error)


@quick
@given(st.text(min_size=1).filter(str.strip), values)
def test_a_reply_is_read_as_it_was_sent_whatever_lies_beside_it(text, beside):
    answer = asyncio.run(parse_body(json.dumps({"beside": beside, "reply": text})))
    assert reply_from_answer(answer, Connector(url="http://127.0.0.1"), CallLog(), "Hi.").reply == text


@quick
@given(routes, st.sampled_from(["", "$."]))
def test_a_path_may_be_written_as_in_jsonpath_or_with_numbers_between_dots(route, prefix):
    path = prefix + ".".join("0" if step == 0 else json.dumps(step) for step in route)
    assert search(TypeAdapter(JsonPath).validate_python(path), nested(route, "found")) == "found"


@quick
@given(st.text("ab01.[]*?=!'\"`$@&|(){}:, -", max_size=10))
def test_any_text_is_a_path_that_stays_as_it_is_or_is_refused(text):
    try:
        path = TypeAdapter(Condition).validate_python(text)
    except ValidationError as error:
        assert "JMESPath" in str(error)
    else:
        assert TypeAdapter(Condition).validate_python(path) == path


@quick
@given(routes, st.sampled_from([None, "token", 3]), st.booleans())
def test_a_suggested_path_reads_the_reply_when_it_is_set(route, kind, is_stream):
    def document(text, kind):
        return {"type": kind, "id": "an id with words", "body": nested(route, text)} if kind else nested(route, text)

    sent = [document("We have ", kind), document("that size.", kind)]
    sent += [document("Hm.", "thinking")] if isinstance(kind, str) else [document("", 4)] if kind else []
    answer = Stream(Event("message", json.dumps(each)) for each in sent) if is_stream else sent[0]
    suggestion = suggest_reply(answer, "Hi.")
    options = parse_set([f"{key}={path}" for key, path in suggestion.options.items()])
    reply = reply_from_answer(answer, Connector(url="http://127.0.0.1", **options), CallLog(), "Hi.").reply
    assert reply == suggestion.text == ("We have that size." if is_stream else "We have ")


@pytest.mark.parametrize("path", ["version == '1.2.3'", '"a.0.b".c'])
def test_a_number_between_dots_in_quotes_is_no_index(path):
    assert TypeAdapter(Condition).validate_python(path) == path
