"""A worksheet file, checked and laid out as forms, with the ontology that they amount to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, get_args

from usergraph.agents.worksheet.declaration import Field, Worksheet
from usergraph.agents.worksheet.files import read_declaration
from usergraph.agents.worksheet.form import Blank, Checkpoint, Form, identifier, spaced
from usergraph.agents.worksheet.knowledge import open_knowledge
from usergraph.agents.worksheet.loading import load_once
from usergraph.agents.worksheet.predicates import Predicate, parse
from usergraph.language.derivation import derive_ontology
from usergraph.prompts.intents import is_action
from usergraph.schema.database import Database
from usergraph.schema.errors import InputError
from usergraph.schema.lenient import letters
from usergraph.schema.ontology import Domain, Kind, Ontology, Slot
from usergraph.support.validation import suggest

MOST_FIELDS, MOST_DEPTH = 500, 10
_KINDS = {kind: kind for kind in get_args(Kind)} | {"str": "text", "string": "text", "enum": "text"}
_KINDS |= {"int": "number", "integer": "number", "float": "number", "bool": "boolean"}

Place = tuple[str, ...]


class Workbook:
    def __init__(self, path: Path) -> None:
        self.path, declared = path, load_once(read_declaration, path)
        self.actions = declared.actions
        self._sheets = {letters(name): (name, sheet) for name, sheet in declared.worksheets.items()}
        self.bases = {letters(name): open_knowledge(base, path.parent) for name, base in declared.knowledge.items()}
        nested = {letters(f.type or "") for sheet in declared.worksheets.values() for f in sheet.fields.values()}
        nested -= _KINDS.keys()
        try:
            forms = [self._form(name, sheet) for key, (name, sheet) in self._sheets.items() if key not in nested]
            if not forms:
                raise InputError("every worksheet is inside another, so there is none to start with.")
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        alone = [
            name for name in declared.knowledge if all(f.knowledge is not self.bases[letters(name)] for f in forms)
        ]
        forms += [Form(spaced(name), knowledge=self.bases[letters(name)]) for name in alone]
        self.forms = {form.domain: form for form in forms}
        if len(self.forms) < len(forms):
            raise InputError(f"{path}: a worksheet and a knowledge base that it does not use have the same name.")

    @property
    def database(self) -> Database:
        return {domain: form.knowledge.rows for domain, form in self.forms.items() if form.knowledge}

    def ontology(self, *, with_examples: bool) -> Ontology:
        """The agent itself never knows the examples: it has to read a free text like any other."""
        domains = {}
        for domain, form in self.forms.items():
            base, blanks = form.knowledge, form.blanks
            slots = {name: Slot(informable=name in ("name", *base.search)) for name in base.columns} if base else {}
            own = [name for name in blanks if not (base and name == "name")]
            slots |= {name: _slot(blanks[name].definition, with_examples=with_examples) for name in own}
            names = [form.description.lower()] if form.description and is_action(form.description) else []
            domains[domain] = Domain(slots=slots, booking=own, names=names)
        return derive_ontology([], Ontology(domains=domains), self.database)

    def _form(self, name: str, sheet: Worksheet) -> Form:
        form, places = Form(spaced(name), sheet.description), list(self._places(sheet, ()))
        form.knowledge = next((base for _, f in places if (base := self.bases.get(letters(f.type or "")))), None)
        first = next((p for p, f in places if self.bases.get(letters(f.type or ""), f) is form.knowledge), None)
        counts = Counter(
            [*(place[-1] for place, _ in places if place != first), *getattr(form.knowledge, "columns", [])]
        )
        # Two fields of one name are told apart by the field that their worksheet fills, or by the worksheet.
        slots = {p: p[-1] if counts[p[-1]] == 1 else " ".join(p if p[1:] else (form.domain, *p)) for p, _ in places}
        form.keys = {slot: identifier(slot) for slot in slots.values()}
        if first:
            form.keys["name"], slots[first] = identifier(first[-1]), "name"
        self._lay(form, sheet, (), slots, ())
        form.keys = {slot: form.keys[slot] for slot in form.blanks}
        return form

    def _places(self, sheet: Worksheet, above: Place) -> Iterator[tuple[Place, Field]]:
        if len(above) > MOST_DEPTH:
            raise InputError(f"`{above[-1]}` is a worksheet inside itself, or more than {MOST_DEPTH} deep.")
        count = 0
        for name, field in sheet.fields.items():
            inner, place = self._inner(field), (*above, spaced(name))
            for found in self._places(inner, place) if inner else [(place, field)] * (field.type != "confirm"):
                if (count := count + 1) > MOST_FIELDS:
                    raise InputError(f"a worksheet has more than the limit of {MOST_FIELDS} fields.")
                yield found

    def _lay(
        self, form: Form, sheet: Worksheet, above: Place, slots: dict[Place, str], outer: tuple[Predicate, ...]
    ) -> None:
        start = len(form.steps)
        outer = (*outer, *_parsed(sheet.predicate, form, above, slots, above[-1] if above else form.domain))
        for name, field in sheet.fields.items():
            place = (*above, spaced(name))
            conditions = (*outer, *_parsed(field.predicate, form, above, slots, name))
            if inner := self._inner(field):
                # What a worksheet does only after a yes, one inside it does not do without.
                is_guarded = sheet.confirm or any(other.type == "confirm" for other in sheet.fields.values())
                acts = inner.action or any(map(self._inner, inner.fields.values()))
                inner = inner.model_copy(
                    update={"confirm": inner.confirm or field.confirm or bool(is_guarded and acts)}
                )
                if field.action:
                    raise InputError(f"`{name}` is a worksheet, so its action belongs to that worksheet.")
                self._lay(form, inner, place, slots, conditions)
            elif field.type == "confirm":
                form.steps.append(Checkpoint(_slots_of(form.steps[start:]), field.action, True, conditions))
            else:
                form.steps.append(Blank(slots[place], self._settled(name, field), conditions))
                if field.action:
                    form.steps.append(Checkpoint((slots[place],), field.action, False, conditions, is_of_a_field=True))
        if sheet.action or sheet.confirm or not above:
            form.steps.append(Checkpoint(_slots_of(form.steps[start:]), sheet.action, sheet.confirm, outer))

    def _inner(self, field: Field) -> Worksheet | None:
        key = letters(field.type or "")
        return self._sheets[key][1] if key in self._sheets and key not in (*_KINDS, *self.bases) else None

    def _settled(self, name: str, field: Field) -> Field:
        update: dict[str, Any] = {}
        if base := self.bases.get(letters(field.type or "")):
            update["values"] = list(dict.fromkeys(row["name"] for row in base.rows))
        elif field.type in _KINDS:
            update |= {} if field.type == "enum" else {"kind": _KINDS[field.type]}
        elif field.type:
            types = [*_KINDS, "confirm", *self._sheets, *self.bases]
            raise InputError(f"`{name}` has the unknown type `{field.type}`. {suggest(field.type, types)}")
        if field.type == "enum" and not field.values:
            raise InputError(f"`{name}` is an enum, so it needs its values.")
        if field.required and field.dont_ask:
            raise InputError(f"`{name}` is required and never asked for, so the worksheet could not be finished.")
        return field.model_copy(update=update)


def _parsed(text: str | None, form: Form, above: Place, slots: dict[Place, str], owner: str) -> list[Predicate]:
    try:
        return [parse(text, partial(_earlier, form, above, slots))] if text else []
    except InputError as error:
        raise InputError(f"the predicate of `{owner}`: {error}") from error


def _earlier(form: Form, above: Place, slots: dict[Place, str], path: Sequence[str]) -> dict[str, Slot]:
    """A name is looked for in the predicate's own worksheet, and then in those around it."""
    blanks, named = form.blanks, tuple(map(spaced, path))
    for depth in range(len(above), -1, -1):
        wanted = (*above[:depth], *named)
        if found := [slot for place, slot in slots.items() if place[: len(wanted)] == wanted and slot in blanks]:
            return {slot: blanks[slot].definition for slot in found}
    known = [identifier(place[-1]) for place, slot in slots.items() if slot in blanks]
    raise InputError(f"no field `{'.'.join(path)}` comes before it. {suggest(path[-1], known)}")


def _slots_of(steps: Sequence[Blank | Checkpoint]) -> tuple[str, ...]:
    return tuple(step.slot for step in steps if isinstance(step, Blank))


def _slot(field: Field, *, with_examples: bool) -> Slot:
    given = {key: getattr(field, key) for key in field.model_fields_set & Slot.model_fields.keys()}
    return Slot(**given | ({"values": field.values or field.examples} if with_examples else {}))
