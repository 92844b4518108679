"""A `schema.json` as an ontology: SGD's, or MultiWOZ 2.2's, which is in its format with names of its own."""

from typing import Any, Self

from pydantic import BaseModel, TypeAdapter, ValidationError, model_validator

from usergraph.corpora.sgd import sgd_ontology
from usergraph.schema.errors import InputError
from usergraph.schema.lenient import Text
from usergraph.support.validation import explain_validation_error, suggest_name

_MULTIWOZ_NAMES = {
    **{"pricerange": "price range", "entrancefee": "entrance fee", "openhours": "open hours"},
    **{"leaveat": "leave at", "arriveby": "arrive by", "trainid": "train id"},
}
# The schema has no types, and does not say that a time is a bound.
_MULTIWOZ_SLOTS: dict[str, dict[str, Any]] = {
    "leave at": {
        "kind": "time",
        "match": "at_least",
        "cues": ["leave", "depart", "after"],
        "phrase": "leaving after {}",
    },
    "arrive by": {"kind": "time", "match": "at_most", "cues": ["arrive", "by", "before"], "phrase": "arriving by {}"},
    "stay": {"cues": ["night"], "phrase": "for {} nights"},
    "parking": {"kind": "boolean", "values": ["yes", "no"]},
    "internet": {"kind": "boolean", "values": ["yes", "no"], "names": ["wifi"]},
}


class _Slot(BaseModel):
    name: Text
    possible_values: list[Text] = []


class _Intent(BaseModel):
    name: Text
    is_transactional: bool
    required_slots: list[Text] = []
    optional_slots: dict[Text, Any] | list[Text] = {}


class _Service(BaseModel):
    service_name: Text
    slots: list[_Slot]
    intents: list[_Intent] = []

    @model_validator(mode="after")
    def _check_intent_slots(self) -> Self:
        """The service. Raises `ValueError` if an intent takes a slot that the service does not have."""
        names = [slot.name for slot in self.slots]
        for intent in self.intents:
            if wrong := next((s for s in (*intent.required_slots, *intent.optional_slots) if s not in names), None):
                raise ValueError(f"`{intent.name}` takes `{wrong}`, which is not a slot. {suggest_name(wrong, names)}")
        return self


_SERVICES = TypeAdapter(list[_Service])


def is_sgd_schema(data: Any) -> bool:
    """Whether `data` is meant as an SGD schema, valid or not: a list in which some record has a service's key."""
    return isinstance(data, list) and any(isinstance(s, dict) and s.keys() & _Service.model_fields.keys() for s in data)


def schema_ontology(data: Any, where: str) -> dict[str, Any]:
    """The plain data of an `Ontology` for an SGD or MultiWOZ 2.2 schema. Raises `InputError` if it is invalid."""
    try:
        services = _SERVICES.validate_python(data)
    except ValidationError as error:
        raise InputError(
            f"{where} is not a schema in SGD's format: {explain_validation_error(error, (), 'services')}"
        ) from error
    if all(slot.name.startswith(f"{service.service_name}-") for service in services for slot in service.slots):
        return {"domains": {service.service_name: _multiwoz_domain(service) for service in services}}
    return sgd_ontology(_SERVICES.dump_python(services))


def _multiwoz_domain(service: _Service) -> dict[str, Any]:
    """The plain data of a `Domain` for a MultiWOZ 2.2 service, with its slots named as in MultiWOZ's goals.

    `hotel-bookday` becomes `day`, and is a booking slot.
    """
    names = {slot.name: _multiwoz_name(slot.name, service.service_name) for slot in service.slots}
    renamed = service.model_dump()
    for slot in renamed["slots"]:
        slot["name"] = names[slot["name"]]
    for intent in renamed["intents"]:
        intent |= {key: [names[name] for name in intent[key]] for key in ("required_slots", "optional_slots")}
    domain: dict[str, Any] = next(iter(sgd_ontology([renamed])["domains"].values()))
    return domain | {
        "slots": {name: slot | _MULTIWOZ_SLOTS.get(name, {}) for name, slot in domain["slots"].items()},
        "booking": [ours for theirs, ours in names.items() if theirs.startswith(f"{service.service_name}-book")],
    }


def _multiwoz_name(slot: str, domain: str) -> str:
    """The name that goals use for a MultiWOZ 2.2 slot: `hotel-pricerange` gives `price range`."""
    name = slot.removeprefix(f"{domain}-")
    return "car type" if slot == "taxi-type" else _MULTIWOZ_NAMES.get(name, name.removeprefix("book") or name)
