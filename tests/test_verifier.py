import random
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from town import DAYS, ONTOLOGY, TOWNS

from usergraph import Act
from usergraph.prompts.moves import neutral_wording
from usergraph.reading.rules.acts import acts_of_utterance
from usergraph.reading.situation import Situation
from usergraph.reading.verifier import UtteranceSpec, utterance_problems
from usergraph.schema.move import Move


def informs(domain, **values):
    return [Act("inform", domain, slot.replace("_", " "), value) for slot, value in values.items()]


def faults(text, planned):
    return utterance_problems(text, UtteranceSpec(planned, Situation((planned[0].domain,))), ONTOLOGY)


TRIP = informs("coach", origin="aldport", destination="corwick")
EARLY = informs("coach", arrive_by="09:30")
STAY = informs("cabin", people="2", nights="3")
NO_SAUNA = informs("cabin", sauna="no")
LAKE = informs("cabin", view="lake")
PHONE = [Act("request", "cabin", "phone")]


@pytest.mark.parametrize(
    ("text", "planned"),
    [
        ("I need to get to Corwick from Aldport.", TRIP),
        ("Anything between Aldport and Corwick?", TRIP),
        ("I have to arrive by 9:30 am.", EARLY),
        ("Three nights for two people, please.", STAY),
        ("I don't need a sauna.", NO_SAUNA),
        ("I wonder if I can book three nights for two people.", STAY),
        ("I can tell you that I want a lake view.", LAKE),
        ("Could I have their phone?", PHONE),
        ("I'd like to know what the phone is.", PHONE),
        ("It doesn't matter just one with a sauna.", informs("cabin", sauna="yes")),
    ],
)
def test_any_wording_of_the_plan_passes(text, planned):
    assert faults(text, planned) == []


@pytest.mark.parametrize(
    ("text", "planned", "problem"),
    [
        ("I need to get to Corwick.", TRIP, "lacks origin aldport"),
        ("From Corwick to Aldport, please.", TRIP, "adds origin corwick"),
        ("I want to leave after 9:30.", EARLY, "lacks arrive by 09:30"),
        ("Two nights for three people, please.", STAY, "lacks people 2"),
        ("I need a sauna.", NO_SAUNA, "lacks sauna no"),
        ("I want anything but the lake.", LAKE, "lacks view lake"),
        ("I'd like a lake view on Monday.", LAKE, "adds day monday"),
        ("I'd like a lake view in room 417.", LAKE, "adds 417"),
        ("Would you like a lake view?", LAKE, "speaks as the bot"),
        ("I can find you a lake view.", LAKE, "speaks as the bot"),
        ("Yes, I can book three nights for two people.", STAY, "speaks as the bot"),
        ("I can give you the phone.", PHONE, "speaks as the bot"),
        ("Do you need to know the phone?", PHONE, "speaks as the bot"),
        ("I have had a lake view before.", LAKE, "tells, where a wish was meant"),
        ("I have a coach from Aldport to Corwick.", TRIP, "tells, where a wish was meant"),
        ("Do you have my phone?", PHONE, "makes no sense from a customer"),
        ("Please, the phone is.", PHONE, "makes no sense from a customer"),
        ("I'd rather not look for one without a sauna.", NO_SAUNA, "makes no sense from a customer"),
        ("What is the phone? Thanks, goodbye.", PHONE, "adds bye general"),
    ],
)
def test_a_wrong_wording_is_refused_by_name(text, planned, problem):
    assert problem in faults(text, planned)


FRAMES = ["A {} view would suit us.", "We were dreaming of waking up to the {}.", "Got anything overlooking the {}?"]


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize(("planned", "other"), list(permutations(["lake", "forest", "glacier"], 2)))
def test_in_any_sentence_the_planned_value_passes_and_another_is_named(frame, planned, other):
    wish = informs("cabin", view=planned)
    assert faults(frame.format(planned), wish) == []
    assert faults(frame.format(other), wish) == [f"lacks view {planned}", f"adds view {other}"]


@pytest.mark.parametrize(
    ("reply", "act"),
    [
        ("Sorry, there is no cabin with a glacier view.", Act("nooffer", "cabin", "view", "glacier")),
        ("For how many people?", Act("request", "cabin", "people")),
        ("Shall I book it?", Act("offerbook", "cabin")),
        ("I have booked it.", Act("book", "cabin")),
        ("I am unable to book that.", Act("nobook", "cabin")),
        ("Call 01555 01001.", Act("inform", "cabin", "phone", "0155501001")),
        ("It doesn't have a sauna.", Act("inform", "cabin", "sauna", "no")),
        ("I did not understand.", Act("pardon")),
    ],
)
def test_the_bots_replies_are_read(reply, act):
    assert act in acts_of_utterance(reply, "system", ONTOLOGY, Situation(("cabin",)))


@given(st.permutations(TOWNS), st.sampled_from(["open", "inform", "answer", "correct", "fallback"]), st.integers())
def test_a_template_passes_for_its_own_move_and_fails_for_the_reverse(towns, name, seed):
    there, back = (informs("coach", origin=a, destination=b) for a, b in (towns[:2], towns[1::-1]))
    text = neutral_wording(Move(name=name, domain="coach", acts=there), ONTOLOGY, random.Random(seed))
    assert not faults(text, there)
    assert faults(text, back)


WORDS = st.sampled_from([*TOWNS, *DAYS, "from", "to", "no", "not", "2", "9:30", "nights", "?", ".", ",", "sauna", "_"])


@given(st.text() | st.lists(WORDS).map(" ".join), st.sampled_from(["user", "system"]))
def test_any_text_is_read_into_the_ontologys_domains(text, speaker):
    acts = acts_of_utterance(text, speaker, ONTOLOGY, Situation(("coach",), frozenset({("coach", "fare")})))
    assert {act.domain for act in acts} <= {"general", *ONTOLOGY.domains}
