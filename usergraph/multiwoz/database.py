"""ConvLab's database, by the ontology's slots."""

import json
from functools import cache

from usergraph.multiwoz.install import convlab_root
from usergraph.multiwoz.names import DOMAINS, to_database
from usergraph.multiwoz.ontology import ontology
from usergraph.schema.database import Database


@cache
def database() -> Database:
    """The rows of each domain, under our slot names and without unknown values. It is read once.

    A row's `ref` is its index in eight digits, as in ConvLab. ConvLab makes taxis up at random, so `taxi` is no key.
    """
    folder = convlab_root() / "data" / "multiwoz" / "db"
    return {
        domain: [
            {slot: value for slot in ontology().slots(domain) if (value := row.get(to_database(slot), "?")) != "?"}
            | {"ref": f"{index:08}"}
            for index, row in enumerate(json.loads((folder / f"{domain}_db.json").read_bytes()))
        ]
        for domain in DOMAINS
        if domain != "taxi"
    }
