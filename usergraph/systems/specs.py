"""Building a bot from a `--system` value."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from langchain_core.runnables import Runnable
from langgraph.graph import StateGraph

from usergraph.schema.errors import InputError
from usergraph.support.plugins import call_with_options, file_prefix, find_plugin, installed_plugins
from usergraph.support.validation import suggest_name
from usergraph.systems.bot import Bot
from usergraph.systems.hooks import Hook, HookedBot, python_hook
from usergraph.systems.http.connector import is_url
from usergraph.systems.http.loading import as_connector, connector_keys
from usergraph.systems.python import PythonBot

_HOOKS = ("setup", "teardown")
_HOOK_SECONDS = 120
_FORMS_HINT = (
    "A bot is also a URL with its http://, a connector file, worksheet:FILE, openai:NAME or python:module:attr."
)
_RASA = re.compile(r"/webhooks/\w+/webhook/?(?:\?|$)")


def build_bot(target: Any, options: Mapping[str, Any]) -> Bot:
    """The bot for a `--system` value and its options, wrapped with any set-up and tear-down hooks.

    `target` is a URL, a connector file, a name or a Python object. Raises `InputError` if it or an option is wrong.
    """
    is_http = isinstance(target, str) and _is_http(target)
    keys = _deep_merge(connector_keys(target), options) if is_http else dict(options)
    given = {name: keys.pop(name) for name in _HOOKS if name in keys and not (is_http and isinstance(keys[name], dict))}
    bot, hooks = _build_http_bot(target, keys) if is_http else (_build_in_process_bot(target, keys), {})
    hooks |= {name: python_hook(spec, name, _HOOK_SECONDS) for name, spec in given.items() if spec}
    return HookedBot(bot, hooks.get("setup"), hooks.get("teardown")) if hooks else bot


def _is_http(target: str) -> bool:
    """Whether `target` is a URL, or a YAML or JSON connector file."""
    return is_url(target) or (Path(target).suffix.lower() in (".yaml", ".yml", ".json") and not file_prefix(target))


def _deep_merge(keys: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """`keys` overridden by `options`, with nested dicts merged recursively."""
    both = {key for key in options if isinstance(options[key], dict) and isinstance(keys.get(key), dict)}
    return {**keys, **options, **{key: _deep_merge(keys[key], options[key]) for key in both}}


def _build_http_bot(target: str, keys: Mapping[str, Any]) -> tuple[Bot, dict[str, Hook]]:
    """The Rasa or plain HTTP bot for a connector's keys, and its `setup` and `teardown` requests as hooks by name.

    It is Rasa's if `protocol` says so or, without `protocol` and `reply`, if the URL ends like
    `/webhooks/rest/webhook`.
    """
    from usergraph.systems.http.bot import HttpBot
    from usergraph.systems.http.rasa import RasaBot

    connector = as_connector(keys, "system" if is_url(target) else target)
    is_rasa = connector.protocol == "rasa" or not (
        connector.protocol or connector.reply or not _RASA.search(connector.url)
    )
    bot = (RasaBot if is_rasa else HttpBot)(connector)
    bot.files = () if is_url(target) else (target,)
    return bot, {name: bot.hook(request) for name in _HOOKS if (request := getattr(connector, name))}


def _build_in_process_bot(target: Any, options: Mapping[str, Any]) -> Bot:
    """The bot for `openai:NAME`, an installed name, `python:module:attr`, or a bot, graph, runnable or function.

    Raises `InputError` for anything else.
    """
    if isinstance(target, str) and target.lower().startswith("openai:"):
        from usergraph.systems.openai import OpenAIBot

        return call_with_options(partial(OpenAIBot, target.partition(":")[2]), options, "system")
    if isinstance(target, str) and (prefix := file_prefix(target)):
        file = target.removeprefix(prefix)
        made: Bot = call_with_options(partial(find_plugin("systems", prefix), file), options, "system")
        return made
    if isinstance(target, str):
        if not target.startswith("python:") and target.lower() not in installed_plugins("systems"):
            hint = suggest_name(target, installed_plugins("systems"))
            raise InputError(f"`{target}` is not an installed bot. {hint} {_FORMS_HINT}")
        target = find_plugin("systems", target)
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
