"""Menus and either-or questions."""

from usergraph.nodes.grounded.exchange import Exchange
from usergraph.prompts.wordings import wordings
from usergraph.schema.act import Act
from usergraph.schema.reading import Question
from usergraph.values.comparing import satisfies
from usergraph.values.mentions import values_in
from usergraph.values.phrases import stems
from usergraph.values.text import contains_phrase


def answer_choice(exchange: Exchange, question: Question) -> tuple[list[Act], int | None]:
    """The acts that answer a question with options, and the index of the option taken, or None if none is.

    It prefers an option that suits the task's values, then stating the values that none suits, then the option that
    names the task, and last a free choice.
    """
    agenda, options = exchange.agenda, question.options
    fits = [_slot_matches(exchange, option, question) for option in options]
    if suited := [place for place, fit in enumerate(fits) if fit and all(fit.values())]:
        place = max(suited, key=lambda place: len(fits[place]))
        acts = exchange.move("answer", agenda.release_values(fits[place])).acts
        # Where several suit, the values alone would not say which is meant.
        is_open = sum(fits[other] == fits[place] for other in suited) > 1
        return [*acts, *[Act("pick", agenda.domain, "", options[place])] * is_open], place
    if missed := agenda.release_values(
        [*question.slots, *(slot for fit in fits for slot, is_met in fit.items() if not is_met)]
    ):
        is_sure = any(fits) or question.quote in agenda.state.asked_of_me
        return [*[Act("none_fits", agenda.domain)] * is_sure, *exchange.move("answer", missed).acts], None
    named = _option_naming_task(exchange, options)
    if named is None and _is_menu_of_tasks(exchange, question):
        if " ".join(sorted(options)) not in agenda.state.asked_of_me:
            return exchange.restating_move().acts, None
        own = stems(" ".join([agenda.domain, *agenda.all_wants]))
        named = max(range(len(options)), key=lambda place: len(own & stems(options[place])))
    place = _free_choice(exchange, options) if named is None else named
    return [Act("pick", agenda.domain, "", options[place])], place


def _free_choice(exchange: Exchange, options: list[str]) -> int:
    """The index of an option that was picked before, or else of one of the first two at random. Records the pick."""
    earlier = exchange.progress.choices
    made = (at for at, option in enumerate(options) if any(_is_same_option(option, each) for each in earlier))
    place = next(made, exchange.rng.randrange(min(len(options), 2)))
    earlier.append(options[place])
    return place


def _slot_matches(exchange: Exchange, option: str, question: Question) -> dict[str, bool]:
    """`{slot: is it the wanted value}` for each of the task's slots that the option has a value of. May be empty.

    A number, sum or boolean whose slot is neither asked for nor named counts only if the option is just the wanted
    value.
    """
    fits: dict[str, bool] = {}
    for name, wanted in exchange.agenda.all_wants.items():
        slot, found = exchange.slot(name), values_in(option, exchange.agenda.domain, name, exchange.ontology)
        is_open = name in question.slots or name not in exchange.agenda.state.said
        if slot.kind in ("number", "money", "boolean") and not (
            name in question.slots or contains_phrase(option, name)
        ):
            fits |= {name: True} if is_open and option.strip() == wanted else {}
        elif contains_phrase(option, wanted) or any(satisfies(slot, value, wanted) for value in found):
            fits[name] = True
        elif found and (is_open or slot.kind != "text"):
            fits[name] = False
    return fits


def _option_naming_task(exchange: Exchange, options: list[str]) -> int | None:
    """The index of the option that shares most word stems with the task's intent and domain, the verb counting most.

    None if all tie. An option with other words too counts only after an `open` or `book` move, and not if it starts
    with another verb than the task's intent.
    """
    task = exchange.agenda.task
    verb, rest = stems((task.intent or task.domain).split()[0]), stems(f"{task.intent or ''} {task.domain}")
    shared = [2 * len(verb & stems(option)) + len(rest & stems(option)) for option in options]
    place = shared.index(max(shared))
    is_its_name = stems(options[place]) - stems("a an the my your") <= rest
    is_another_action = _starts_with_verb(options[place]) and not verb & stems(options[place])
    is_meant = is_its_name or (exchange.last.name in ("open", "book") and not (task.intent and is_another_action))
    return place if max(shared) > min(shared) and is_meant else None


def _is_menu_of_tasks(exchange: Exchange, question: Question) -> bool:
    """Whether the question follows the opening of a task with an intent, and is a menu of what the bot can do.

    Most of its options must start with a verb, and it must ask for no slot.
    """
    is_of_actions = sum(map(_starts_with_verb, question.options)) * 2 > len(question.options)
    return is_of_actions and exchange.last.name == "open" and bool(exchange.agenda.task.intent) and not question.slots


def _starts_with_verb(option: str) -> bool:
    """Whether the option's first word is in the list of known verbs."""
    return option.lower().partition(" ")[0] in wordings()["verbs"].split()


def _is_same_option(option: str, earlier: str) -> bool:
    """Whether two options are the same choice: equal, or the word stems of one are all in the other."""
    one, other = (stems(each) - stems("a an the by my your") for each in (option, earlier))
    return option == earlier or bool(one and other and (one <= other or other <= one))
