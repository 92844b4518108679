"""From a `--system` value to a bot."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from langchain_core.runnables import Runnable
from langgraph.graph import StateGraph

from usergraph.schema.errors import InputError
from usergraph.support.plugins import call_with_options, find, installed
from usergraph.support.validation import suggest
from usergraph.systems.bot import Bot
from usergraph.systems.hooks import Hook, Hooked, python_hook
from usergraph.systems.http.connector import is_url
from usergraph.systems.http.loading import as_connector, connector_keys
from usergraph.systems.python import PythonBot

_HOOKS = ("setup", "teardown")
_HOOK_SECONDS = 120
_FORMS = "A bot is also a URL with its http://, a connector file, worksheet:FILE, openai:NAME or python:module:attr."
_RASA = re.compile(r"/webhooks/\w+/webhook/?(?:\?|$)")


def build_bot(target: Any, options: Mapping[str, Any]) -> Bot:
    is_http = isinstance(target, str) and _is_http(target)
    keys = _merged(connector_keys(target), options) if is_http else dict(options)
    given = {name: keys.pop(name) for name in _HOOKS if name in keys and not (is_http and isinstance(keys[name], dict))}
    bot, hooks = _over_http(target, keys) if is_http else (_in_process(target, keys), {})
    hooks |= {name: python_hook(spec, name, _HOOK_SECONDS) for name, spec in given.items() if spec}
    return Hooked(bot, hooks.get("setup"), hooks.get("teardown")) if hooks else bot


def _is_http(target: str) -> bool:
    return is_url(target) or (Path(target).suffix.lower() in (".yaml", ".yml", ".json") and not _takes_file(target))


def _takes_file(target: str) -> bool:
    """As `worksheet:FILE` does. Its entry point is named with the colon."""
    return ":" in target and f"{target.partition(':')[0]}:" in installed("systems")


def _merged(keys: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    both = {key for key in options if isinstance(options[key], dict) and isinstance(keys.get(key), dict)}
    return {**keys, **options, **{key: _merged(keys[key], options[key]) for key in both}}


def _over_http(target: str, keys: Mapping[str, Any]) -> tuple[Bot, dict[str, Hook]]:
    from usergraph.systems.http.bot import HttpBot
    from usergraph.systems.http.rasa import RasaBot

    connector = as_connector(keys, "system" if is_url(target) else target)
    is_rasa = connector.protocol == "rasa" or not (
        connector.protocol or connector.reply or not _RASA.search(connector.url)
    )
    bot = (RasaBot if is_rasa else HttpBot)(connector)
    bot.files = () if is_url(target) else (target,)
    return bot, {name: bot.hook(request) for name in _HOOKS if (request := getattr(connector, name))}


def _in_process(target: Any, options: Mapping[str, Any]) -> Bot:
    if isinstance(target, str) and target.lower().startswith("openai:"):
        from usergraph.systems.openai import OpenAIBot

        return call_with_options(partial(OpenAIBot, target.partition(":")[2]), options, "system")
    if isinstance(target, str) and _takes_file(target):
        name, _, file = target.partition(":")
        made: Bot = call_with_options(partial(find("systems", f"{name}:"), file), options, "system")
        return made
    if isinstance(target, str):
        if not target.startswith("python:") and target.lower() not in installed("systems"):
            raise InputError(f"`{target}` is not an installed bot. {suggest(target, installed('systems'))} {_FORMS}")
        target = find("systems", target)
    if isinstance(target, Bot) and not options:
        return target
    if isinstance(target, type) and issubclass(target, Bot):
        return call_with_options(target, options, "system")
    if isinstance(target, Runnable | StateGraph):
        from langgraph.pregel import Pregel
        from langgraph.pregel.remote import RemoteGraph

        from usergraph.systems.graphs.agent import GraphBot
        from usergraph.systems.runnable import RunnableBot

        runnable = target.compile() if isinstance(target, StateGraph) else target
        if isinstance(runnable, Pregel | RemoteGraph):
            return call_with_options(partial(GraphBot, runnable), options, "system")
        return call_with_options(partial(RunnableBot, runnable), options, "system")
    if not callable(target):
        raise InputError(f"system: a bot should be a function of (message, session_id), not a {type(target).__name__}.")
    return call_with_options(partial(PythonBot, target), options, "system")
