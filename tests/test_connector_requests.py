"""What is sent to a bot: the history, new ids, polls and tokens."""

import asyncio
import json
import time
import uuid
from collections import defaultdict
from urllib.parse import parse_qs

import pytest
from bot_servers import assert_never_mixed, dialogue, replies, said, side_by_side
from helpers import PIZZA, BotServer, Server, saying, talk, texts

from usergraph import InputError, SetupError, simulate
from usergraph.systems.bot import BotError
from usergraph.systems.specs import build_bot

STATELESS = {"body": {"messages": "${history}"}}
POLLING = {"keep": {"job": "job"}, "poll": {"url": "/jobs/${kept.job}"}, "until": "status == 'done'"}
CLIENT_SECRET = "client-s3cret-4711"
AUTH = {"url": "/token", "form": {"grant_type": "client_credentials", "client_secret": CLIENT_SECRET}}


def recite(_, body):
    return {"reply": " ".join(item["content"] for item in body["messages"] if item["role"] == "user")}


def test_a_stateless_bot_gets_the_goals_history_and_every_turn():
    goal = PIZZA | {"history": [{"user": "Hi."}, {"assistant": "Welcome."}]}
    with BotServer(lambda _, body: {"reply": f"Reply {len(body['messages'])}."}) as bot:
        talk(saying("A pizza.", "Large."), {"name": bot.url, **STATELESS}, goal, max_turns=2)
    turns = zip(["user", "assistant"] * 3, ["Hi.", "Welcome.", "A pizza.", "Reply 3.", "Large."], strict=False)
    assert bot.requests[-1].body == {"messages": [{"role": role, "content": text} for role, text in turns]}


def test_histories_side_by_side_never_mix():
    with BotServer(recite) as bot:
        assert_never_mixed(bot.url, **STATELESS)


def test_each_role_may_have_a_shape_of_its_own():
    shapes = {"user": {"human": "${content}"}, "assistant": {"ai": "${content}"}}
    with BotServer(lambda *_: {"reply": "Yes?"}) as bot:
        replies(bot.url, "Hi.", "Bye.", history_item=shapes, **STATELESS)
    assert bot.requests[1].body["messages"] == [{"human": "Hi."}, {"ai": "Yes?"}, {"human": "Bye."}]


def test_a_uuid_is_new_each_time_but_a_message_keeps_its_own():
    options = {"body": {"run": "${uuid}", "messages": "${history}"}, "headers": {"Idempotency-Key": "${uuid}"}}
    with BotServer(lambda *_: {"reply": "Yes?"}) as bot:
        replies(bot.url, "Hi.", "Bye.", history_item={"id": "${uuid}", "text": "${content}"}, **options)
    first, second = (request.body for request in bot.requests)
    assert first["messages"] == second["messages"][:1]
    ids = [first["run"], second["run"], *(item["id"] for item in second["messages"])]
    assert len({uuid.UUID(each) for each in [*ids, *(r.headers["Idempotency-Key"] for r in bot.requests)]}) == 7


def jobs():
    """A bot whose reply is ready at the third time of asking."""
    heard, answers = defaultdict(list), {}

    def script(path, body):
        if path.startswith("/jobs/"):
            return answers[path.removeprefix("/jobs/")].pop(0)
        heard[body["session_id"]].append(body["message"])
        done = {"status": "done", "reply": " ".join(heard[body["session_id"]])}
        answers[job := uuid.uuid4().hex] = [(202, b""), {"status": "working", "reply": "One moment"}, done]
        return 202, {"job": job}

    return BotServer(script)


def test_polls_side_by_side_never_mix_and_each_message_is_sent_once():
    with jobs() as bot:
        assert_never_mixed(bot.url, **POLLING)
    assert sum(request.body is not None for request in bot.requests) == 24


def test_a_poll_follows_a_link_and_the_bots_headers_go_to_no_other_server():
    with BotServer(lambda *_: {"reply": "Done."}) as other, BotServer(lambda *_: {"at": f"{other.url}/1?a=b"}) as bot:
        options = {"keep": {"at": "at"}, "poll": {"url": "${kept.at}"}, "until": "reply", "headers": {"X-Team": "a"}}
        assert said(bot.url, "Hi.", **options) == ["Done."]
    assert [(request.path, request.headers["X-Team"]) for request in other.requests] == [("/1?a=b", None)]


@pytest.mark.parametrize(
    ("answer", "options", "message"),
    [
        ({"status": "working"}, {"timeout": 0.3}, "was never true. The last answer to `poll` was .*working"),
        ({"status": "failed"}, {"error": "status == 'failed'"}, "reported an error"),
        ({"status": "failed", "error": "no oven"}, {"timeout": 3}, "reported an error: no oven"),
        ((500, {}), {}, "HTTP 500"),
    ],
)
def test_a_poll_that_fails_does_not_send_the_message_again(answer, options, message):
    with BotServer(lambda _, body: {"job": 1} if body else answer) as bot, pytest.raises(BotError, match=message):
        replies(bot.url, "Book it.", **POLLING, **options)
    assert sum(request.body is not None for request in bot.requests) == 1


def test_a_poll_with_nothing_to_ask_for_says_which_path_is_wrong():
    with BotServer(lambda *_: {"job_id": 1}) as bot, pytest.raises(BotError, match=r"nothing at `job` \(keep.job\)"):
        replies(bot.url, "Book it.", timeout=1, **POLLING)
    assert len(bot.requests) == 1


class Guarded(Server):
    """Issues tokens at /token, of which the last is good for `uses` requests. It repeats the token in its replies."""

    def __init__(self, uses=1000, answer=None, **more):
        super().__init__()
        self.uses, self.answer, self.more = uses, answer, more
        self.tokens, self.heard, self.left = [], [], 0

    def respond(self, path, headers, body):
        if path == "/token":
            assert parse_qs(body.decode())["client_secret"] == [CLIENT_SECRET]
            self.tokens.append(f"t0ken/{uuid.uuid4().hex}")
            self.left = self.uses
            return 200, {"access_token": self.tokens[-1], **self.more}
        if headers["Authorization"] != f"Bearer {self.tokens[-1]}" or not self.left:
            return 401, {}
        self.left -= 1
        self.heard.append(json.loads(body or "{}").get("message"))
        return self.answer or (200, {"job": 1, "status": "done", "reply": f"{self.heard[-1]} for {self.tokens[-1]}"})


def test_dialogues_share_a_token_and_renew_it_once_for_all():
    with Guarded(uses=0) as bot:
        respond = bot.respond

        def second_token_works(path, headers, body):
            bot.uses = 1000 if bot.tokens else 0
            return respond(path, headers, body)

        bot.respond = second_token_works
        side_by_side(bot.url, [[f"{name}1", f"{name}2"] for name in "abcdef"], auth=AUTH)
    assert (len(bot.tokens), len(bot.heard), len(set(bot.heard))) == (2, 12, 12)


def test_a_token_is_renewed_before_it_expires(monkeypatch):
    async def converse(bot, clock):
        for seconds in (0, 80, 95):
            monkeypatch.setattr(time, "time", lambda now=clock + seconds: now)
            await dialogue(bot, ["Hi."])
            yield len(server.tokens)

    async def counts():
        return [count async for count in converse(build_bot(server.url, {"auth": AUTH}), time.time())]

    with Guarded(expires_in="100") as server:
        assert asyncio.run(counts()) == [1, 1, 2]


def test_a_token_that_expires_before_the_poll_does_not_send_the_message_again():
    with Guarded(uses=1) as bot:
        replies(bot.url, "Book it.", auth=AUTH, **POLLING)
    assert (bot.heard, len(bot.tokens)) == (["Book it.", None], 2)


@pytest.mark.parametrize(("status", "error"), [(403, SetupError), (500, BotError)])
def test_only_a_401_sends_a_message_again_with_a_new_token(status, error):
    with Guarded(answer=(status, {})) as bot, pytest.raises(error):
        replies(bot.url, "Book it.", auth=AUTH)
    assert (bot.heard, len(bot.tokens)) == (["Book it."], 1)


def test_a_new_token_that_is_refused_too_is_not_held_against_the_bot():
    with Guarded(uses=0) as bot:
        dialogue = talk(saying("Hi."), {"name": bot.url, "auth": AUTH})
    assert (dialogue.end_reason, dialogue.blame, len(bot.tokens)) == ("setup_error", None, 2)


def test_each_account_has_a_token_of_its_own():
    def script(path, body):
        return {"jwt": f"token-of-{body['user']}"} if path == "/login" else {"reply": body["token"]}

    async def both(bot):
        return await asyncio.gather(*(dialogue(bot, ["Hi."], variables={"user": name}) for name in ("ann", "bob")))

    auth = {"url": "/login", "body": {"user": "${variables.user}"}, "token": "jwt"}
    with BotServer(script) as server:
        bot = build_bot(server.url, {"auth": auth, "body": {"text": "${message}", "token": "${token}"}})
        assert [each[0].reply for each in asyncio.run(both(bot))] == ["token-of-ann", "token-of-bob"]


@pytest.mark.parametrize(
    ("answer", "message"),
    [((500, {"echo": CLIENT_SECRET}), r"got no token.*HTTP 500.*\[hidden\]"), ({"jwt": "x"}, "It has the keys jwt")],
)
def test_a_token_that_cannot_be_had_is_not_held_against_the_bot(answer, message):
    auth = {"url": "/token", "body": {"client_secret": CLIENT_SECRET}}
    with BotServer(lambda *_: answer) as bot, pytest.raises(SetupError, match=message):
        replies(bot.url, "Hi.", auth=auth)
    assert [request.path for request in bot.requests] == ["/token"]


def test_no_token_is_stored_even_if_the_bot_repeats_it(tmp_path):
    with Guarded(uses=1) as bot:
        flags = {"system": {"name": bot.url, "auth": AUTH}, "goals": [PIZZA], "max_turns": 2, "out": tmp_path}
        run = simulate(strategy="zero-shot", model=saying("A pizza.", "Large."), **flags)
    assert texts(run.dialogues[0], "system") == ["A pizza. for [hidden]", "Large. for [hidden]"]
    stored = "".join(file.read_text() for file in tmp_path.rglob("*") if file.is_file())
    assert len(bot.tokens) == 2
    assert not [secret for secret in (*bot.tokens, CLIENT_SECRET) if secret in stored]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"poll": {"url": "/jobs"}}, "say with `until`"),
        ({"until": "status == done"}, "write the value as 'done'"),
        ({"poll": {"url": "/${kept.job}"}, "until": "done"}, "needs its path under `keep`"),
        ({"headers": {"X-Token": "${token}"}}, "needs `auth`"),
        ({"auth": AUTH, "headers": {"Authorization": "Basic x"}}, "nothing uses its"),
        ({"history_item": {"text": "${content}"}}, "no request uses"),
        ({"history_item": {"role": "${role}"}, **STATELESS}, "the bot would hear nothing"),
        ({"body": "${message}", "form": {"a": "b"}}, "not both"),
        ({"quiet": 2}, "for a WebSocket"),
    ],
)
def test_a_connector_that_could_not_work_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        build_bot("http://127.0.0.1/never-asked", options)
