"""The NLU that turns an utterance into dialogue acts, with linear classifiers and the dialogue so far."""

import math
from collections.abc import Iterator, Mapping, Sequence

from usergraph.multiwoz.nlu.features import TokenisedUtterance, masked_sentences
from usergraph.multiwoz.nlu.training import NO_SLOT, NluClassifiers
from usergraph.reading import cues
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE, Speaker
from usergraph.schema.ontology import Ontology
from usergraph.values.mentions import Mention, Spotter
from usergraph.values.shapes import as_time

# Bonuses and penalties, in log odds. The classifiers learn from lone utterances, so these add the dialogue's context.
_SAME_DOMAIN_BONUS = 3.0
_ASKED_SLOT_BONUS = 2.0
_FOREIGN_SLOT_PENALTY = 3.0
_NO_SLOT_PENALTY = 3.0
_NAMED_SLOT_BONUS = 3.0
_BARE_THRESHOLD = 0.0
# A change of topic needs far more evidence when no domain has this share of the likelihood.
_CONFIDENT_SHARE = 0.7
_GENERAL = ("bye", "greet", "reqmore", "thank", "welcome")


class ActReader:
    """Language understanding for both sides of a dialogue."""

    def __init__(self, ontology: Ontology, heads: Mapping[Speaker, NluClassifiers]) -> None:
        self._domains = ontology.domains
        self._slots = {name: slot for domain in ontology.domains.values() for name, slot in domain.slots.items()}
        self._spotter = Spotter(ontology)
        self._heads = heads

    def read(self, text: str, speaker: Speaker, earlier: Sequence[Sequence[Act]] = ()) -> list[Act]:
        """The acts in `text`. `earlier` holds the acts of the turns before it, which settle what it leaves open."""
        heads = self._heads[speaker]
        before = [act for turn in earlier for act in turn if act.domain in self._domains]
        asked = {act.slot for act in earlier[-1] if act.intent == "request"} if earlier else set()
        sentences = masked_sentences(text, self._spotter)
        features = [sentence.features() for sentence in sentences]
        overall = heads.domain.scores(set().union(*features))
        domain = before[-1].domain if before else None
        acts: list[Act] = []
        for sentence, seen in zip(sentences, features, strict=True):
            values = list(self._slot_mentions(sentence, heads, asked, domain))
            bare = self._bare_labels(sentence, heads.bare.scores(seen), speaker, values)
            slots = [slot for _, slot in bare if slot]
            # "What is the phone number?" is about whatever was being talked of, unless it says otherwise.
            is_follow_up = slots and not values and self._domains.keys().isdisjoint(sentence.tokens)
            if domain is None or not is_follow_up or not self._domains[domain].slots.keys() >= set(slots):
                domain = self._choose_domain([heads.domain.scores(seen), overall], domain, values, slots)
            if values:
                intents = heads.intent.scores(seen)
                intent = max(intents, key=intents.__getitem__)
                acts += [self._act_with_value(intent, domain, slot, mention) for slot, mention in values]
            acts += self._acts_from_labels(sentence, domain, bare)
            if speaker == "user":
                acts = self._add_implied_values(acts, sentence, domain, asked, before)
        return _drop_redundant(acts, speaker)

    def _slot_mentions(
        self, sentence: TokenisedUtterance, heads: NluClassifiers, asked: set[str], topic: str | None
    ) -> Iterator[tuple[str, Mention]]:
        """Yield `(slot, mention)` for each mention in the sentence that is judged to fill a slot.

        Slots that were `asked` for, or are named just before the mention, are favoured. `topic` is the current domain.
        """
        for place, mention in sentence.mentions.items():
            odds = heads.slot.scores(sentence.features_at(place))
            lead = " ".join(sentence.tokens[: mention.start])
            choices = {
                name: odds[name]
                + _ASKED_SLOT_BONUS * (name in asked)
                + _NAMED_SLOT_BONUS * cues.introduces(lead, name, self._domains[domain].slots[name])
                for domain, name in sorted(mention.readings)
                if name in odds
            }
            # The corpus leaves many a value unlabelled. But "hotel" is more often a new topic than a type of hotel.
            named = sentence.wording[place].removesuffix("s")
            penalty = _NO_SLOT_PENALTY if named not in self._domains else 1 if named == topic else -1
            # A day or a time of day nearly always fills a slot.
            penalty *= 2 if named.endswith("day") or as_time(sentence.wording[place]) else 1
            choices[NO_SLOT] = odds.get(NO_SLOT, -math.inf) - penalty
            if (slot := max(choices, key=choices.__getitem__)) != NO_SLOT:
                yield slot, mention

    def _bare_labels(
        self, sentence: TokenisedUtterance, odds: dict[str, float], speaker: Speaker, values: list[tuple[str, Mention]]
    ) -> list[list[str]]:
        """`[intent, slot]` for each act without a spoken value whose log odds pass the threshold.

        For a user's question without values, the request for each slot that it names is first raised in `odds`.
        """
        if speaker == "user" and sentence.tokens[-1] == "?" and not values:
            for name in set(cues.named_slots(" ".join(sentence.tokens), self._slots)):
                if f"request:{name}" in odds and odds.get(f"inform:{name}", 0) <= _BARE_THRESHOLD:
                    odds[f"request:{name}"] += _NAMED_SLOT_BONUS
        return [label.split(":") for label, value in odds.items() if value > _BARE_THRESHOLD]

    def _choose_domain(
        self, odds: list[dict[str, float]], current: str | None, values: list[tuple[str, Mention]], slots: list[str]
    ) -> str:
        """The likeliest domain, by the mean log probability that the dicts of log `odds` give it.

        A domain is penalised for each of `values` and `slots` that it lacks. The `current` one gets a bonus if it lacks
        none, and a larger one when the classifier is unsure.
        """
        likelihoods = {domain: sum(_log_sigmoid(view[domain]) for view in odds) / len(odds) for domain in odds[0]}
        is_sure = max(map(math.exp, likelihoods.values())) > _CONFIDENT_SHARE * sum(map(math.exp, likelihoods.values()))
        staying = _SAME_DOMAIN_BONUS * (1 if is_sure else 3)

        def score(domain: str) -> float:
            """The domain's log likelihood, plus the bonus for staying on it, less the penalty for slots it lacks."""
            foreign = sum((domain, slot) not in mention.readings for slot, mention in values)
            foreign += sum(slot not in self._domains[domain].slots for slot in slots)
            return likelihoods[domain] + staying * (domain == current and not foreign) - _FOREIGN_SLOT_PENALTY * foreign

        return max(odds[0], key=score)

    @staticmethod
    def _act_with_value(intent: str, domain: str, slot: str, mention: Mention) -> Act:
        """The act that gives the mention's value to `slot`, in `domain` or else the first domain that it fits."""
        if (domain, slot) not in mention.readings:
            domain = next(owner for owner, name in mention.readings if name == slot)
        return Act(intent, domain, slot, mention.readings[domain, slot])

    def _acts_from_labels(self, sentence: TokenisedUtterance, domain: str, labels: list[list[str]]) -> Iterator[Act]:
        """Yield an act for each `[intent, slot]` label, skipping slots that `domain` lacks.

        A slot that is not requested gets the value "yes", or "no" if the sentence refuses it.
        """
        slots = self._domains[domain].slots
        for intent, slot in labels:
            if intent in _GENERAL:
                yield Act(intent)
            elif not slot or (slot in slots and intent == "request"):
                yield Act(intent, domain, slot)
            elif slot in slots:
                yield Act(intent, domain, slot, "no" if cues.is_refused(sentence.tokens, slot, slots[slot]) else "yes")

    def _add_implied_values(
        self, acts: list[Act], sentence: TokenisedUtterance, domain: str, asked: set[str], before: list[Act]
    ) -> list[Act]:
        """`acts` plus informs for values that are only implied: "I don't mind" and "the same day".

        These replace the other acts of those slots. A slot that is given an explicit value keeps it.
        """
        slots = self._domains[domain].slots
        found: dict[str, str] = {}
        for clause in filter(cues.is_indifferent, cues.clauses(sentence.tokens)):
            found |= dict.fromkeys(cues.named_slots(clause, slots) or sorted(asked & slots.keys()), DONT_CARE)
        for name, slot in slots.items():
            elsewhere = [act.value for act in before if act.slot == name and act.value and act.domain != domain]
            if elsewhere and cues.is_as_before(sentence.tokens, name, slot):
                found[name] = elsewhere[-1]
        spoken = {act.slot for act in acts if act.value and act.slot in slots and slots[act.slot].kind != "boolean"}
        added = [Act("inform", domain, slot, value) for slot, value in found.items() if slot not in spoken]
        replaced = {(act.domain, act.slot) for act in added}
        return [act for act in acts if (act.domain, act.slot) not in replaced] + added


def _drop_redundant(acts: list[Act], speaker: Speaker) -> list[Act]:
    """The acts without duplicates and redundant ones.

    "I need a hotel" is redundant beside "in the north". A user's `general` acts go if there is any other act; of those
    alone, only a goodbye stays, or else the last.
    """
    specific = {(act.intent, act.domain) for act in acts if act.slot}
    specific |= {("inform", domain) for _, domain in specific}
    acts = [act for act in dict.fromkeys(acts) if act.slot or (act.intent, act.domain) not in specific]
    if speaker == "system":
        return acts
    narrower = {(act.domain, act.slot) for act in acts if act.value not in ("", act.domain)}
    acts = [a for a in acts if a.value != a.domain or narrower.isdisjoint([(a.domain, a.slot), (a.domain, "name")])]
    return [act for act in acts if act.domain != "general"] or [act for act in acts if act.intent == "bye"] or acts[-1:]


def _log_sigmoid(odds: float) -> float:
    return min(odds, 0) - math.log1p(math.exp(-abs(odds)))
