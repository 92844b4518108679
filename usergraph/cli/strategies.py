"""`usergraph strategies`."""

import json
from typing import Annotated, Any

from typer import Argument, Option

from usergraph.cli import options


def strategies(
    name: Annotated[str | None, Argument(help="One strategy, to draw as Mermaid. Default: list them all.")] = None,
    strategy: Annotated[str | None, Option(hidden=True)] = None,
    set_: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """List the strategies with their TELeR-RESPONDeR labels, or draw one's graph."""
    from usergraph.graph.strategy import build_strategy
    from usergraph.preparation.settings import make_settings
    from usergraph.prompts.taxonomy import taxonomy_label
    from usergraph.schema.errors import InputError
    from usergraph.support.plugins import find_plugin, installed_plugins

    name, given = name or strategy, options.parse_set(set_)
    if given and not name:
        raise InputError("--set needs the name of the strategy that it is for.")
    described: dict[str, dict[str, Any]] = {}
    for each in [name] if name else sorted(installed_plugins("strategies")):
        built = build_strategy(each, make_settings({}, given).strategy.options)
        factory = find_plugin("strategies", each)
        described[each] = {
            "about": (factory.__doc__ or "").strip().partition("\n")[0] if callable(factory) else "",
            "taxonomy": taxonomy_label(built.traits.features),
            "mermaid": built.graph.get_graph(xray=True).draw_mermaid(with_styles=False),
        }
    if as_json:
        print(json.dumps(described, indent=2))
    elif name:
        print(f"%% {name}: {described[name]['taxonomy'] or 'no label'}\n{described[name]['mermaid']}", end="")
    else:
        for each, entry in described.items():
            print(f"{each:18}{entry['about']}" + (f"\n{'':18}{entry['taxonomy']}" if entry["taxonomy"] else ""))
