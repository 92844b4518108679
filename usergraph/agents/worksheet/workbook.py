"""A worksheet file, checked and laid out as forms, with the ontology that they amount to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, get_args

from usergraph.agents.worksheet.declaration import Field, Worksheet
from usergraph.agents.worksheet.files import read_declaration
from usergraph.agents.worksheet.form import Checkpoint, Form, FormField, identifier, spaced_name
from usergraph.agents.worksheet.knowledge import open_knowledge
from usergraph.agents.worksheet.loading import load_once
from usergraph.agents.worksheet.predicates import Predicate, parse_predicate
from usergraph.language.derivation import derive_ontology
from usergraph.prompts.intents import is_action
from usergraph.schema.database import Database
from usergraph.schema.errors import InputError
from usergraph.schema.lenient import alphanumeric_only
from usergraph.schema.ontology import Domain, Ontology, Slot, SlotKind
from usergraph.support.validation import suggest_name

MOST_FIELDS, MOST_DEPTH = 500, 10
_KINDS = {kind: kind for kind in get_args(SlotKind)} | {"str": "text", "string": "text", "enum": "text"}
_KINDS |= {"int": "number", "integer": "number", "float": "number", "bool": "boolean"}

FieldPath = tuple[str, ...]


class Workbook:
    """A loaded worksheet file: its forms by domain, its knowledge bases and its registered actions."""

    def __init__(self, path: Path) -> None:
        """Read the file and its knowledge bases, and build the forms. Raises `InputError` if the file is invalid.

        Each outermost worksheet gets a form, and so does each knowledge base that no form searches.
        """
        self.path, declared = path, load_once(read_declaration, path)
        self.actions = declared.actions
        self._sheets = {alphanumeric_only(name): (name, sheet) for name, sheet in declared.worksheets.items()}
        self.bases = {
            alphanumeric_only(name): open_knowledge(base, path.parent) for name, base in declared.knowledge.items()
        }
        nested = {
            alphanumeric_only(f.type or "") for sheet in declared.worksheets.values() for f in sheet.fields.values()
        }
        nested -= _KINDS.keys()
        try:
            forms = [self._build_form(name, sheet) for key, (name, sheet) in self._sheets.items() if key not in nested]
            if not forms:
                raise InputError("every worksheet is inside another, so there is none to start with.")
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        alone = [
            name
            for name in declared.knowledge
            if all(f.knowledge is not self.bases[alphanumeric_only(name)] for f in forms)
        ]
        forms += [Form(spaced_name(name), knowledge=self.bases[alphanumeric_only(name)]) for name in alone]
        self.forms = {form.domain: form for form in forms}
        if len(self.forms) < len(forms):
            raise InputError(f"{path}: a worksheet and a knowledge base that it does not use have the same name.")

    @property
    def database(self) -> Database:
        """The rows of each form's knowledge base, by domain."""
        return {domain: form.knowledge.rows for domain, form in self.forms.items() if form.knowledge}

    def ontology(self, *, with_examples: bool) -> Ontology:
        """The ontology of the forms, one domain each. `with_examples` uses a field's examples if it lists no values.

        The agent itself is never given the examples: it has to read a free text like any other.
        """
        domains = {}
        for domain, form in self.forms.items():
            base, blanks = form.knowledge, form.blanks
            slots = {name: Slot(informable=name in ("name", *base.search)) for name in base.columns} if base else {}
            own = [name for name in blanks if not (base and name == "name")]
            slots |= {name: _as_slot(blanks[name].definition, with_examples=with_examples) for name in own}
            names = [form.description.lower()] if form.description and is_action(form.description) else []
            domains[domain] = Domain(slots=slots, booking=own, names=names)
        return derive_ontology([], Ontology(domains=domains), self.database)

    def _build_form(self, name: str, sheet: Worksheet) -> Form:
        """The form for an outermost worksheet, with nested ones flattened and a distinct slot for each field.

        The first field whose type is a knowledge base becomes the slot `name`.
        """
        form, places = Form(spaced_name(name), sheet.description), list(self._walk_fields(sheet, ()))
        form.knowledge = next(
            (base for _, f in places if (base := self.bases.get(alphanumeric_only(f.type or "")))), None
        )
        first = next(
            (p for p, f in places if self.bases.get(alphanumeric_only(f.type or ""), f) is form.knowledge), None
        )
        counts = Counter(
            [*(place[-1] for place, _ in places if place != first), *getattr(form.knowledge, "columns", [])]
        )
        # Two fields of one name are told apart by the field that their worksheet fills, or by the worksheet.
        slots = {p: p[-1] if counts[p[-1]] == 1 else " ".join(p if p[1:] else (form.domain, *p)) for p, _ in places}
        form.keys = {slot: identifier(slot) for slot in slots.values()}
        if first:
            form.keys["name"], slots[first] = identifier(first[-1]), "name"
        self._add_steps(form, sheet, (), slots, ())
        form.keys = {slot: form.keys[slot] for slot in form.blanks}
        return form

    def _walk_fields(self, sheet: Worksheet, above: FieldPath) -> Iterator[tuple[FieldPath, Field]]:
        """Yield the path and definition of each field that takes a value, those of nested worksheets included.

        Raises `InputError` if there are too many, or if they are nested too deeply.
        """
        if len(above) > MOST_DEPTH:
            raise InputError(f"`{above[-1]}` is a worksheet inside itself, or more than {MOST_DEPTH} deep.")
        count = 0
        for name, field in sheet.fields.items():
            inner, place = self._nested_worksheet(field), (*above, spaced_name(name))
            for found in self._walk_fields(inner, place) if inner else [(place, field)] * (field.type != "confirm"):
                if (count := count + 1) > MOST_FIELDS:
                    raise InputError(f"a worksheet has more than the limit of {MOST_FIELDS} fields.")
                yield found

    def _add_steps(
        self, form: Form, sheet: Worksheet, above: FieldPath, slots: dict[FieldPath, str], outer: tuple[Predicate, ...]
    ) -> None:
        """Append the worksheet's fields and checkpoints to `form.steps`, in order, those of nested worksheets included.

        `above` is its path, and `outer` the conditions around it. Raises `InputError` for a bad field or predicate.
        """
        start = len(form.steps)
        outer = (*outer, *_parse_conditions(sheet.predicate, form, above, slots, above[-1] if above else form.domain))
        for name, field in sheet.fields.items():
            place = (*above, spaced_name(name))
            conditions = (*outer, *_parse_conditions(field.predicate, form, above, slots, name))
            if inner := self._nested_worksheet(field):
                # If a worksheet needs confirmation, so do the actions of those nested in it.
                is_guarded = sheet.confirm or any(other.type == "confirm" for other in sheet.fields.values())
                acts = inner.action or any(map(self._nested_worksheet, inner.fields.values()))
                inner = inner.model_copy(
                    update={"confirm": inner.confirm or field.confirm or bool(is_guarded and acts)}
                )
                if field.action:
                    raise InputError(f"`{name}` is a worksheet, so its action belongs to that worksheet.")
                self._add_steps(form, inner, place, slots, conditions)
            elif field.type == "confirm":
                form.steps.append(Checkpoint(_slots_of(form.steps[start:]), field.action, True, conditions))
            else:
                form.steps.append(FormField(slots[place], self._resolve_type(name, field), conditions))
                if field.action:
                    form.steps.append(Checkpoint((slots[place],), field.action, False, conditions, is_of_a_field=True))
        if sheet.action or sheet.confirm or not above:
            form.steps.append(Checkpoint(_slots_of(form.steps[start:]), sheet.action, sheet.confirm, outer))

    def _nested_worksheet(self, field: Field) -> Worksheet | None:
        """The worksheet that the field's type names, or None. Kinds of value and knowledge bases take precedence."""
        key = alphanumeric_only(field.type or "")
        return self._sheets[key][1] if key in self._sheets and key not in (*_KINDS, *self.bases) else None

    def _resolve_type(self, name: str, field: Field) -> Field:
        """A copy of the field with the `kind` or `values` that its type implies.

        Raises `InputError` for an unknown type, an enum without values, or a required field that is never asked for.
        """
        update: dict[str, Any] = {}
        if base := self.bases.get(alphanumeric_only(field.type or "")):
            update["values"] = list(dict.fromkeys(row["name"] for row in base.rows))
        elif field.type in _KINDS:
            update |= {} if field.type == "enum" else {"kind": _KINDS[field.type]}
        elif field.type:
            types = [*_KINDS, "confirm", *self._sheets, *self.bases]
            raise InputError(f"`{name}` has the unknown type `{field.type}`. {suggest_name(field.type, types)}")
        if field.type == "enum" and not field.values:
            raise InputError(f"`{name}` is an enum, so it needs its values.")
        if field.required and field.dont_ask:
            raise InputError(f"`{name}` is required and never asked for, so the worksheet could not be finished.")
        return field.model_copy(update=update)


def _parse_conditions(
    text: str | None, form: Form, above: FieldPath, slots: dict[FieldPath, str], owner: str
) -> list[Predicate]:
    """A list of the one predicate in `text`, or an empty one without text. Its `InputError` names `owner`."""
    try:
        return [parse_predicate(text, partial(_find_earlier_slots, form, above, slots))] if text else []
    except InputError as error:
        raise InputError(f"the predicate of `{owner}`: {error}") from error


def _find_earlier_slots(
    form: Form, above: FieldPath, slots: dict[FieldPath, str], path: Sequence[str]
) -> dict[str, Slot]:
    """The earlier slots, with their definitions, that a dotted name in a predicate stands for.

    The name is looked for in the predicate's own worksheet, then in those around it. Raises `InputError` if not found.
    """
    blanks, named = form.blanks, tuple(map(spaced_name, path))
    for depth in range(len(above), -1, -1):
        wanted = (*above[:depth], *named)
        if found := [slot for place, slot in slots.items() if place[: len(wanted)] == wanted and slot in blanks]:
            return {slot: blanks[slot].definition for slot in found}
    known = [identifier(place[-1]) for place, slot in slots.items() if slot in blanks]
    raise InputError(f"no field `{'.'.join(path)}` comes before it. {suggest_name(path[-1], known)}")


def _slots_of(steps: Sequence[FormField | Checkpoint]) -> tuple[str, ...]:
    """The slots of the fields among `steps`, in order."""
    return tuple(step.slot for step in steps if isinstance(step, FormField))


def _as_slot(field: Field, *, with_examples: bool) -> Slot:
    """The field as a plain `Slot`. `with_examples` uses its examples if it lists no values."""
    given = {key: getattr(field, key) for key in field.model_fields_set & Slot.model_fields.keys()}
    return Slot(**given | ({"values": field.values or field.examples} if with_examples else {}))
