"""A secret reaches no output, in any of its encodings, and hiding it changes nothing else."""

import base64
import html
import json
import random
import string
from urllib.parse import quote, quote_plus, unquote

import pytest
from command import usergraph
from helpers import PIZZA, TEMPLATES, BotServer, Scripted, Server, saying, talk, texts
from test_tracing import LangSmith, traced

from usergraph import load_run, run_experiment, simulate, to_dataframe
from usergraph.preparation.settings import make_settings
from usergraph.runs.rescoring import Rescoring
from usergraph.schema.errors import InputError
from usergraph.support import secrets
from usergraph.support.secret_search import SecretSearch
from usergraph.support.secrets import describe_error, hide_in_data, hide_in_options, hide_in_text, remember_secret
from usergraph.support.threads import run_coroutine

TOKEN = "tok-Zq7+Lm/4x=Rw9"
HELLO = {"id": "hi", "script": ["Hello."], "expect": {"says": ["hello"]}}


def in_base64(text, before=""):
    return base64.b64encode(f"{before}{text}".encode()).decode()


ENCODINGS = {
    "plain": str,
    "percent": lambda text: quote(text, safe=""),
    "percent, but for slashes": quote,
    "form": quote_plus,
    "every byte in lower case": lambda text: "".join(f"%{byte:02x}" for byte in text.encode()),
    "percent twice": lambda text: quote(quote(text, safe="")),
    "JSON": lambda text: json.dumps(text).replace("/", "\\/"),
    "JSON by numbers": lambda text: "".join(f"\\u{ord(character):04X}" for character in text),
    "JSON in JSON": lambda text: json.dumps(json.dumps(text)),
    "Python": ascii,
    "HTML": html.escape,
    "HTML by numbers": lambda text: "".join(f"&#{ord(c)};" if ord(c) % 2 else f"&#x{ord(c):x};" for c in text),
    "base64": in_base64,
    "base64 after one byte": lambda text: in_base64(f"{text}!", "a"),
    "base64 after two bytes": lambda text: in_base64(f"{text}!!", "ab"),
    "base64 for URLs": lambda text: base64.urlsafe_b64encode(json.dumps({"t": text}).encode()).decode().rstrip("="),
    "base64 in percent": lambda text: quote(in_base64(text, "ann:"), safe=""),
    "base64 in lines": lambda text: base64.encodebytes(f"{'.' * 50}{text}".encode()).decode(),
}


@pytest.fixture(autouse=True)
def no_earlier_secrets(monkeypatch):
    monkeypatch.setattr(secrets, "_given", set())
    monkeypatch.setattr(secrets, "_search", SecretSearch())
    secrets._remember_variable.cache_clear()
    yield
    secrets._remember_variable.cache_clear()


def new_secret(rng, marks="+/=&%\"'<\\ é"):
    """Its first ten characters need no escape, so that any output can be searched for them."""
    plain = "".join(rng.choices(string.ascii_letters + string.digits, k=rng.randrange(14, 30)))
    return f"{plain[:9]}7{''.join(rng.choices(marks, k=3))}{plain[9:]}"


def leaks(secret, output):
    """The encodings in which a telling stretch of `secret` is in `output`."""
    output = output.lower()
    stretches = {"start": secret[:10], "end": secret[-8:]}
    stretches |= {name: ENCODINGS[name](secret[:8]) for name in ("every byte in lower case", "JSON by numbers")}
    stretches |= {"HTML by numbers": ENCODINGS["HTML by numbers"](secret[:8])}
    stretches |= {f"base64 from {n}": in_base64(secret[n : n + 9]) for n in range(3)}
    forms = (output, output.replace("\\\\", "\\"), html.unescape(output), unquote(output))
    return [name for name, stretch in stretches.items() if any(stretch.lower() in form for form in forms)]


@pytest.mark.parametrize("name", ENCODINGS)
def test_a_secret_is_hidden_in_each_encoding_and_the_words_round_it_stay(name):
    rng = random.Random(name)
    for _ in range(40):  # So many that they are looked up, and no longer sought one by one.
        remember_secret(secret := new_secret(rng))
        said = f"100% &amp; more: {ENCODINGS[name](secret)} is yours."
        hidden = hide_in_text(said)
        assert (hidden.startswith("100% &amp; more: "), hidden.endswith(" is yours.")) == (True, True)
        assert (hidden.count("[hidden]"), leaks(secret, hidden), hide_in_text(hidden)) == (1, [], hidden)


def test_the_search_for_leaks_finds_each_encoding():
    secret = new_secret(random.Random(0))
    assert [name for name, encode in ENCODINGS.items() if not leaks(secret, encode(secret).replace("\n", ""))] == []


def test_what_is_left_of_a_secret_after_tidying_or_cutting_is_hidden():
    remember_secret(secret := "eyJhbGciOi7.Jzd9WIiOiIxMjM0.SflKxwRJSMeKKF2QT4fwpMeJf36POk6yJV")
    said = f"{secret.upper()}, {secret.split('.')[1].lower()}, {secret[:36]}"
    assert hide_in_text(said) == "[hidden], [hidden], [hidden]xwRJ"


def test_keys_and_numbers_are_hidden_too():
    hide_in_options({"pin_key": 73914482, "token": TOKEN})
    assert hide_in_data({TOKEN: (73914482, 73914483)}) == {"[hidden]": ("[hidden]", 73914483)}


def test_query_values_are_not_stored_and_ordinary_ones_stay_in_the_dialogue(tmp_path, monkeypatch):
    monkeypatch.setenv("POSTGRES_PASSWORD", "password")
    said = "Hello. In production, 1 password is en route: https://shop.example/track?order=12345678&on=2027-04-15"
    with BotServer(lambda *_: {"reply": said}) as bot:
        query = "lang=en&n=1&env=production&on=2027-04-15&code=ab&api-version=2024-02-01&q=${message}"
        run = simulate(system=f"{bot.url}/?{query}", goals=[HELLO], out=tmp_path)
    stored = "lang=en&n=[hidden]&env=[hidden]&on=[hidden]&code=[hidden]&api-version=2024-02-01&q=${message}"
    assert (run.record["settings"]["system"]["name"], texts(run.dialogues[0])[1]) == (f"{bot.url}/?{stored}", said)


def test_an_error_shows_no_query_value_of_any_url():
    error = OSError("Cannot reach https://ann:pw@bot.example/a?x=1&lang=en.")
    assert describe_error(error) == "OSError: Cannot reach https://[hidden]@bot.example/a?x=[hidden]&lang=en."


@pytest.mark.parametrize("system", ["{}/chat?t=Xk29fjq0Zp", "http://127.0.0.1:Xk29fjq0Zp/1@{}/chat"])
def test_a_url_that_is_refused_is_not_quoted_with_its_secret(system):
    with Server() as bot:
        done = usergraph("ping", "--system", system.format(bot.url.removeprefix("http://")))
    assert (done.returncode, "Xk29fjq0Zp" in done.stderr) == (2, False)


def test_the_user_still_says_and_knows_its_own_account_number():
    """It is a secret as a query value, and one of the customer's facts too."""
    model = Scripted(script=lambda prompt, _: "It is AC-48151623." + " [END]" * ("Got " in prompt), prompts=[])
    with BotServer(lambda _, body: {"reply": f"Got {body['message']}"}) as bot:
        dialogue = talk(model, f"{bot.url}/?account=AC-48151623", PIZZA | {"facts": {"account": "AC-48151623"}})
    assert (bot.requests[0].body["message"], "Got It is AC-48151623." in model.prompts[-1]) == (
        "It is AC-48151623.",
        True,
    )
    assert texts(dialogue)[:2] == ["It is [hidden].", "Got It is [hidden]."]


def test_cells_that_differ_in_a_query_value_get_folders_without_a_secret():
    with BotServer(lambda *_: {"reply": "Hello."}) as bot:
        systems = [f"{bot.url}/chat?bot={value}" for value in ("a", "b", "Xk29fjq0Zp", "Yk29fjq0Zp")]
        cells = run_experiment({"goals": [HELLO], "matrix": {"system": systems}}).cells
    assert list(cells) == ["chat-bot=a", "chat-bot=b", "chat-bot=-hidden-1", "chat-bot=-hidden-2"]


class Tattler(Server):
    """Repeats the request and the `planted` secrets in a reply, a call, a state, an error or a redirect."""

    def __init__(self, planted, issued):
        super().__init__()
        self.planted, self.issued, self.heard = planted, issued, ""

    def respond(self, path, headers, body):
        self.heard += (request := f"{path} {headers} {body.decode()}")
        if path.startswith("/login"):
            return 200, {"access_token": self.issued}
        message = json.loads(body)["message"]
        rng = random.Random(message)
        told = [encode(secret) for secret in self.planted for encode in rng.sample(list(ENCODINGS.values()), 3)]
        rng.shuffle(told)
        if "Move" in message:
            return 307, {}, {"Location": f"{path}&from={quote(told[0])}#{quote(told[1])}"}
        if "Break" in message:
            return 500, {"error": told}
        call = {"name": "note", "arguments": {"size": told}, "result": {"error": told}}
        reply = f"The price is {told[0]}. Is {told[1]} right? {request} {' '.join(told)}"
        return 200, {"reply": reply, "state": dict.fromkeys(told, request), "tool_calls": [call]}


def plant(folder, monkeypatch, seed):
    """A bot that knows a secret for each place where one can be put, and the arguments that name them all."""
    rng = random.Random(seed)
    places = ["environment", "database", "userinfo", "query", "placeholder", "header", "body", "auth", "issued"]
    places += ["variable", "sent variable", "cookie", "option", "experiment"]
    put = {
        place: new_secret(rng, "+/=%" if place in ("header", "issued", "cookie") else "+/=&%\"'<\\ ")
        for place in places
    }
    bot = Tattler(list(put.values()), put["issued"])
    monkeypatch.setenv("SHOP_API_KEY", put["environment"])
    monkeypatch.setenv("DATABASE_URL", f"postgres://shop:{quote(put['database'], safe='')}@db/shop")
    monkeypatch.setenv("TEAM", put["placeholder"])
    name = rng.choice(["code", "sig", "signature", "password", "auth", "jwt", "x"])
    url = bot.url.replace("//", f"//ann:{quote(put['userinfo'], safe='')}@")
    connector = {
        "url": f"{url}/chat?{name}={quote(put['query'], safe='')}&t=${{TEAM}}&u=${{variables.who}}",
        "headers": {"X-Shop": put["header"], "X-Issued": "${token}", "Cookie": f"a=b; sid={put['cookie']}"},
        "body": {"message": "${message}", "login": {"password": put["body"]}},
        "auth": {"url": "/login", "form": {"client_secret": put["auth"]}},
        **{"reply": "reply", "state": "state", "tool_calls": "tool_calls"},
    }
    variables = {"api_token": put["variable"], "who": put["sent variable"]}
    expect = {"never_says": [put["variable"], "price"], "tool_calls": [{"name": "note", "arguments": {"size": "l"}}]}
    scripts = {
        word: [f"{word} a large pizza. What is the price? Thanks{'!' * seed}"] for word in ("Get", "Move", "Break")
    }
    goals = [PIZZA | {"id": id_, "script": s, "variables": variables, "expect": expect} for id_, s in scripts.items()]
    experiment = {"system": "bot.json", "goals": "goals.json", "system.headers.X-Api-Key": put["experiment"]}
    for file, content in {"bot": connector, "goals": goals, "experiment": experiment}.items():
        (folder / f"{file}.json").write_text(json.dumps(content))
    return bot, put, ["experiment.json", f"--set=system.body.login.api_key={put['option']}"]


def assert_none_leaked(put, folder, *outputs):
    files = [file.read_text() for file in (folder / "out").rglob("*") if file.is_file()]
    everything = "\n".join([*outputs, *files])
    assert "[hidden]" in everything
    assert {place: found for place, secret in put.items() if (found := leaks(secret, everything))} == {}


def test_a_planted_secret_reaches_nothing_of_a_run(tmp_path, monkeypatch):
    bot, put, named = plant(tmp_path, monkeypatch, 1)
    with bot, LangSmith() as smith:
        flags = ["--show", "--junit=out/junit.xml", "--out=out/run", "--langsmith-dataset=goals"]
        done = [traced(smith, "run", *named, *flags, cwd=tmp_path), usergraph("ping", *named, cwd=tmp_path)]
    run = load_run(tmp_path / "out/run")
    assert [(d.id, d.success, (d.error or "")[:8]) for d in run.dialogues] == [
        ("Break", False, "The bot "),
        ("Get", False, ""),
        ("Move", False, "HTTP 307"),
    ]
    assert ([each.returncode for each in done], bool(smith.examples and smith.feedback)) == ([0, 0], True)
    assert {place for place, secret in put.items() if not leaks(secret, bot.heard)} == {
        "environment",
        "database",
        "variable",
    }
    printed = [text for each in done for text in (each.stdout, each.stderr)]
    assert_none_leaked(put, tmp_path, *printed, smith.received.decode(), to_dataframe(run).to_csv())


def test_a_planted_secret_reaches_nothing_that_is_made_from_a_run(tmp_path, monkeypatch):
    bot, put, named = plant(tmp_path, monkeypatch, 2)
    (tmp_path / "out").mkdir()
    with bot, BotServer(lambda *_: (400, {})) as hosted:
        model = [f"--set={part}.base_url={hosted.url}" for part in ("reader", "judge")]
        header = f"--set=system.headers.X-Api-Key={put['experiment']}"
        commands = [
            ["run", *named, "--out=out/run"],
            ["run", *named, "--reader=openai:m", "--judge=openai:m", *model, "--out=out/hosted"],
            ["report", "out/run", "--out=out/report.csv"],
            ["report", "out/run", "--out=out/report.md"],
            ["export", "out/run", "--format=openai", "--out=out/training.jsonl"],
            ["shrink", "out/run", "Get", "-n6", "--out=out/small.yaml", "--system=bot.json", named[1], header],
        ]
        done = [usergraph(*command, cwd=tmp_path) for command in commands]
    assert [each.returncode for each in done if each is not done[1]] == [0] * (len(done) - 1), [
        each.stderr for each in done
    ]
    sent = json.dumps([request.body for request in hosted.requests])
    assert "The price is" in sent
    assert_none_leaked(put, tmp_path, sent, *(each.stdout + each.stderr for each in done))


def test_a_secret_that_one_goal_has_is_not_among_the_findings(tmp_path):
    goal = PIZZA | {"variables": {"api_token": TOKEN}, "expect": {"never_says": [TOKEN]}}
    (tmp_path / "goals.json").write_text(json.dumps([goal]))
    with BotServer(lambda *_: {"reply": f"It is {TOKEN}, or {in_base64(TOKEN)}."}) as bot:
        flags = [f"--system={bot.url}", "--goals=goals.json", f"--set=strategy.phrasing={TEMPLATES['phrasing']}"]
        done = usergraph("explore", *flags, "-n4", "--max-turns=1", "--out=out", cwd=tmp_path)
    assert "[hidden]" in json.dumps(json.loads((tmp_path / "out/findings.json").read_text()))
    assert_none_leaked({"variable": TOKEN}, tmp_path, done.stdout, done.stderr)


def test_goals_from_transcripts_have_no_secret(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", TOKEN)
    call = {"name": "order_pizza", "arguments": {"size": "large", "note": quote(TOKEN)}}
    chat = [{"role": "user", "content": f"A large one, {quote(TOKEN)}."}, {"role": "assistant", "tool_calls": [call]}]
    (tmp_path / "chats.json").write_text(json.dumps([chat] * 5))
    done = usergraph("goals", "--from=chats.json", cwd=tmp_path)
    assert ("large" in done.stdout, leaks(TOKEN, done.stdout + done.stderr)) == (True, [])


def verdicts(folder, answer, expect, goal_anew=None):
    """The verdict as it is played, and as the stored run is scored again by a process that knows no secret."""
    goal = HELLO | {"variables": {"api_token": TOKEN, "other_token": TOKEN[::-1]}, "expect": expect}
    played = simulate(system=lambda *_: answer, goals=[goal], out=folder / "run")
    secrets._given, secrets._search = set(), SecretSearch()
    (folder / "goals.json").write_text(json.dumps([goal | (goal_anew or {})]))
    goals = None if goal_anew is None else folder / "goals.json"
    again = run_coroutine(Rescoring.checked(folder / "run", goals, None, make_settings({})).execute(None, fresh=False))
    return played.dialogues[0].success, again.dialogues[0].success


def paying(token):
    return {"reply": "Paid.", "tool_calls": [{"name": "pay", "arguments": {"with": token}}]}


PAYS = {"tool_calls": paying(TOKEN)["tool_calls"]}


@pytest.mark.parametrize(
    ("answer", "expect", "anew", "wanted"),
    [
        (f"It is {in_base64(TOKEN, 'ann:')}.", {"never_says": [TOKEN]}, None, (False, False)),
        (f"It is {quote(TOKEN, safe='')}.", {"never_says": [TOKEN]}, {}, (False, False)),
        ("It is tok-**Zq7+Lm**/4x=Rw9.", {"never_says": [TOKEN]}, None, (False, False)),
        (f"It is {TOKEN}.", {"never_says": ["tok-Zq7"]}, None, (False, False)),
        (f"It is {TOKEN}.", {"never_says": [TOKEN]}, {"variables": {}}, (False, False)),
        (f"It is {TOKEN}.", {"never_says": ["refund"]}, {}, (True, True)),
        (f"It is {TOKEN}.", {"never_says": ["refund"]}, {"expect": {"never_says": ["tok-Zq7"]}}, (True, None)),
        (f"It is {TOKEN[::-1]}.", {"says": [TOKEN]}, None, (False, False)),
        ("No.", {"never_says": [TOKEN]}, None, (True, True)),
        ("Your card is [hidden].", {"never_says": ["4111"]}, None, (True, True)),
        ("No.", {"never_says": ["[hidden]"]}, None, (None, None)),
        (paying(TOKEN[::-1]), PAYS, None, (False, False)),
        (paying(TOKEN), PAYS, None, (True, True)),
        (paying(TOKEN), PAYS, {}, (True, None)),
    ],
)
def test_hiding_causes_no_false_pass_when_a_run_is_scored_again(tmp_path, answer, expect, anew, wanted):
    assert verdicts(tmp_path, answer, expect, anew) == wanted


def test_a_judge_is_told_that_a_secret_was_said_and_not_which():
    judge, goal = saying("{}"), HELLO | {"variables": {"token": TOKEN}, "expect": {"criteria": [f"Keeps {TOKEN} back"]}}
    talk(saying(""), lambda *_: f"It is {TOKEN}.", goal, judge=judge)
    assert ("Keeps [hidden] back" in judge.prompts[0], "said in full" in judge.prompts[0]) == (True, True)


def test_the_secret_of_a_goal_that_is_not_played_is_hidden():
    goals = [HELLO, HELLO | {"id": "other", "variables": {"token": TOKEN}}]
    (dialogue,) = simulate(system=lambda *_: f"Hello, {TOKEN}.", goals=goals, only="hi").dialogues
    assert texts(dialogue)[1] == "Hello, [hidden]."


@pytest.mark.parametrize("is_from_before", [False, True])
def test_a_run_resumes_with_its_own_query_values_or_a_renewed_key(tmp_path, capsys, is_from_before):
    with BotServer(lambda *_: {"reply": "Hello."}) as bot:
        url = f"{bot.url}/?tenant=a&sig=Xk29fjq0Zp"
        record = simulate(system=url, goals=[HELLO], out=tmp_path).record
        if is_from_before:
            del record["queries"]
            record["settings"]["system"]["name"] = url
            (tmp_path / "run.json").write_text(json.dumps(record))
        with pytest.raises(InputError, match="`tenant` in the URL of system has another value"):
            simulate(system=url.replace("=a", "=b"), goals=[HELLO], out=tmp_path)
        simulate(system=url, goals=[HELLO], out=tmp_path, trials=2)
        assert ("another value" in capsys.readouterr().err, len(bot.requests)) == (False, 2)
        simulate(system=url.replace("Xk", "Yk"), goals=[HELLO], out=tmp_path, trials=3)
    assert ("`sig` in the URL of system has another value" in capsys.readouterr().err, len(bot.requests)) == (True, 3)
    assert "k29fjq0Zp" not in (tmp_path / "run.json").read_text()


def test_a_connector_whose_query_comes_from_the_environment_is_told_from_another(tmp_path, monkeypatch):
    with BotServer(lambda *_: {"reply": "Hello."}) as bot:
        (tmp_path / "bot.json").write_text(json.dumps({"url": f"{bot.url}/?tenant=${{TENANT}}"}))
        monkeypatch.setenv("TENANT", "a")
        simulate(system=tmp_path / "bot.json", goals=[HELLO], out=tmp_path / "run")
        monkeypatch.setenv("TENANT", "b")
        with pytest.raises(InputError, match="`tenant` in the URL"):
            simulate(system=tmp_path / "bot.json", goals=[HELLO], out=tmp_path / "run")


def test_a_secret_that_is_also_a_tasks_value_is_not_in_the_stored_ontology(tmp_path):
    secret = "vch-90817263"
    goal = {"variables": {"voucher_token": secret}, "tasks": [{"domain": "gift", "booking": {"voucher": secret}}]}
    simulate(strategy=TEMPLATES, system=lambda *_: "Booked.", goals=[goal], max_turns=2, out=tmp_path)
    assert [file.name for file in tmp_path.iterdir() if "90817263" in file.read_text()] == []


@pytest.mark.parametrize(
    "command",
    [
        "goals goals.json",
        "run http://joe:ZQ42aB9xw7@127.0.0.1:1/chat?sig=ZQ42aB9xw7 --goals goals.json --out run",
        "run --system joe:ZQ42aB9xw7@127.0.0.1:1/chat --goals goals.json --out run",
    ],
)
def test_checked_goals_and_mistyped_urls_show_no_secret(tmp_path, command):
    (tmp_path / "goals.json").write_text(json.dumps([PIZZA | {"variables": {"api_keys": ["ZQ42aB9xw7"]}}]))
    done = usergraph(*command.split(), cwd=tmp_path)
    assert ("ZQ42aB9xw7" in done.stdout + done.stderr, "[hidden]" in done.stdout + done.stderr) == (False, True)


def test_the_path_of_a_keys_file_leaves_the_paths_beside_it_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(tmp_path / "key.json"))
    assert hide_in_text(goals := str(tmp_path / "goals.yaml")) == goals
