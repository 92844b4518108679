"""A customer's rankings and comparisons of a knowledge base's rows, as acts, by rules.

The rules know a grammar (superlative, comparative, bound) and few adjectives. Any other column has to be named, as in
"the lowest weight". The acts:

- one of `ENDS`: rank by the slot, and name as many rows as the value says. The slot is empty if no column fits.
- one of `TESTS`: a limit on the slot. Without a value, the row named in `than` sets it, or else the one on offer.
- `among`: a row to compare. `wonder`: all this is a question, and no choice.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from usergraph.reading.rules import english
from usergraph.reading.situation import Situation
from usergraph.schema.act import Act
from usergraph.schema.ontology import Ontology
from usergraph.values.mentions import is_spottable, values_in
from usergraph.values.shapes import NUMBER_WORDS, as_number
from usergraph.values.text import words

ENDS = ("lowest", "highest")
TESTS = ("under", "at most", "over", "at least")
RANKING_INTENTS = frozenset({*ENDS, *TESTS, "than", "among", "wonder"})

_LONGEST = 2000
# For each quality: the superlatives of its low and its high end, and then the comparatives.
_ADJECTIVES: dict[str, tuple[str, ...]] = {
    "price": (
        "cheapest|least expensive",
        "most expensive|priciest|dearest",
        "cheaper|less expensive",
        "more expensive|pricier|dearer",
    ),
    "rating": (
        "(?:worst|lowest)[- ]rated",
        "(?:best|top|highest)[- ]rated",
        "(?:worse|lower)[- ]rated",
        "(?:better|higher)[- ]rated",
    ),
    "time": ("earliest", "(?<!at the )latest", "earlier(?= than| one)", "later(?= than| one)"),
}
_BEFORE_A_COLUMN = (
    "lowest|smallest|shortest|fewest|least",
    "highest|largest|biggest|longest|most",
    "lower|smaller|shorter|fewer",
    "higher|larger|bigger|longer",
)
_RATING = re.compile(r"\b(?:rating|stars|score)\b")
_BOUNDS = {
    "at most": r"at most|up to|(?:no|not) more than",
    "at least": r"at least|(?:no|not) (?:less|fewer) than",
    "under": r"under|below|(?:less|fewer|cheaper) than",
    "over": r"over|above|more than",
}
_FIGURE = r"[$£€]?\d+(?:[.,]\d+)*(?: ?[$£€])?"
_MONEY = rf"(?=[$£€]){_FIGURE}|{_FIGURE}(?:(?<=[$£€])| (?:euro|pound|dollar)s?)"
_UNIT = r"(?: ?(?!(?:and|or|but|please|for|on|in|at|with)\b)[a-z]+)?"
_COUNT = rf"\d{{1,2}}|{'|'.join(NUMBER_WORDS[2:])}"
_QUALIFIER = re.compile(r"\b(?:(?:second|third|fourth|fifth|next|\d+(?:nd|rd|th))\W*$|except|\w+thing but|other than)")
_SENTENCE = re.compile(r"(?<=[.?!]) ")
_QUESTION = re.compile(r"(?i)\W*(?:(?:and|but|so|yes|okay|ok)\W+)*(?:which|what|whats|how|is|are|does|do)\b(?! about)")


def read_rankings(
    text: str, columns: Mapping[str, Sequence[str]], ontology: Ontology, situation: Situation
) -> tuple[list[Act], str]:
    """The acts that rank or compare rows, and `text` without their words.

    `columns` has the column names of each domain with a knowledge base, and only those among the situation's topics are
    read for. "The cheapest" gives a `lowest` act with the price column and the count "1".
    """
    acts, rest = [], []
    topics = [domain for domain in situation.topics if domain in columns]
    # A word that fits no column may be about another form, or part of the free text that was asked for.
    is_searching = situation.topics[0] in columns and all(is_spottable(ontology.slot(*key)) for key in situation.asked)
    for sentence in _SENTENCE.split(text[:_LONGEST]):
        domains = sorted(topics, key=lambda domain: domain not in sentence.lower())
        readings = [_RankingParser(sentence, domain, columns[domain], ontology).read() for domain in domains]
        fitting = [each for each in readings if any(act.slot for act in each[0])]
        found, left = next(iter(fitting or readings[:is_searching]), ([], sentence))
        acts += found
        rest.append(left)
    return acts, " ".join(rest)


class _RankingParser:
    """Reads one sentence's rankings and limits for one domain, removing each phrase from the text as it is read."""

    def __init__(self, text: str, domain: str, columns: Sequence[str], ontology: Ontology) -> None:
        self._text, self._domain, self._ontology = text, domain, ontology
        self._columns = {name: ontology.slot(domain, name) for name in columns if name != "name"}
        self._field_kinds = {slot.kind for name, slot in ontology.slots(domain).items() if name not in columns}
        self._is_question = bool(_QUESTION.match(text))
        self._is_qualified = False
        """Whether it is "not the cheapest" or "the second cheapest", which the rules decline."""

    def read(self) -> tuple[list[Act], str]:
        """The sentence's ranking acts, and its text without their words. With no acts, the text is unchanged.

        A qualified ranking, such as "the second cheapest", gives just one `lowest` act without a slot.
        """
        whole = self._text
        acts = [*self._limit_acts(), *self._degree_acts()]
        if not acts:
            return [], whole
        if self._is_qualified:
            return [Act("lowest", self._domain)], self._text
        names = list(dict.fromkeys(values_in(self._text, self._domain, "name", self._ontology)))
        relative = next((act for act in acts if act.intent in TESTS and not act.value), None)
        if relative and len(names) == 1 and re.search(r"(?i)\bthan\b", self._text):
            acts.append(Act("than", self._domain, relative.slot, names[0]))
        elif names[1:] or (names and self._is_question):
            acts += [Act("among", self._domain, "name", name) for name in names]
        elif names:
            return [], whole
        return [*acts, *[Act("wonder", self._domain)] * self._is_question], self._text

    def _consume(self, pattern: str) -> re.Match[str] | None:
        """Remove the first match of `pattern` outside a row's name from the text, and return it. None if there is none.

        A negation or an ordinal before the match marks the sentence as qualified.
        """
        for match in re.finditer(rf"(?i)(?<!\w)(?:{pattern})(?!\w)", self._text):
            left = f"{self._text[: match.start()]} {self._text[match.end() :]}"
            before, after = (values_in(each, self._domain, "name", self._ontology) for each in (self._text, left))
            if len(after) >= len(before):
                lead = " ".join(words(re.split(r"[,;]", self._text[: match.start()])[-1]))
                self._is_qualified |= bool(english.NEGATION.search(lead) or _QUALIFIER.search(lead))
                self._text = left
                return match
        return None

    def _limit_acts(self) -> Iterator[Act]:
        """An act for each numeric limit, whose words are removed from the text.

        Examples are "a rating of at least 4", "over 4 stars" and, if there is one price column, "under 20 euros".
        """
        price = self._column_for("price") if "money" not in self._field_kinds else None
        numeric = [name for name, slot in self._columns.items() if any(re.search(r"\d", v) for v in slot.values[:20])]
        for test, bound in _BOUNDS.items():
            for column in numeric:
                name = re.escape(column)
                if match := self._consume(
                    rf"{name} (?:of |is )?(?:{bound}) ({_FIGURE}{_UNIT})|(?:{bound}) ({_FIGURE}) {name}"
                ):
                    yield Act(test, self._domain, column, match[1] or match[2])
            if price and (match := self._consume(rf"(?:{bound}) ({_MONEY})")):
                yield Act(test, self._domain, price, match[1])

    def _degree_acts(self) -> Iterator[Act]:
        """An act for each superlative, comparative and "the top three", whose words are removed from the text."""
        graded = [(self._column_for(quality), forms) for quality, forms in _ADJECTIVES.items()]
        graded += [(c, tuple(f"(?:{form}) {re.escape(c)}" for form in _BEFORE_A_COLUMN)) for c in self._columns]
        for column, forms in ((column, forms) for column, forms in graded if column is not None):
            for end, form in zip(ENDS, forms, strict=False):
                if match := self._consume(rf"(?:(?<!for )(?:top )?({_COUNT}) )?(?:{form})(?: ({_COUNT})(?=[.?!,]|$))?"):
                    yield Act(end, self._domain, column, as_number((match[1] or match[2] or "1").lower()) or "1")
            for test, form in zip(("under", "over"), forms[2:], strict=True):
                if self._consume(form):
                    yield Act(test, self._domain, column)
        if match := self._consume(rf"the (?:top|best) ({_COUNT})"):
            yield Act("highest", self._domain, self._column_for("rating") or "", as_number(match[1].lower()) or "1")

    def _column_for(self, quality: str) -> str | None:
        """The one column for `quality` ("price", "rating" or "time"), or "" if there is not exactly one.

        For "time" that case gives None instead, since its words may be about a field of the form.
        """
        if quality == "time":
            found = [name for name, slot in self._columns.items() if slot.kind in {"time", "date"} - self._field_kinds]
            return found[0] if len(found) == 1 else None
        if quality == "rating":
            found = [name for name in self._columns if _RATING.search(name)]
        else:
            found = [name for name, slot in self._columns.items() if slot.kind == "money"]
            found = found or [name for name in self._columns if "price" in name]
        return found[0] if len(found) == 1 else ""
