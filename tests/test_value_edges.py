"""Values that look like another kind by their first or last characters."""

import pytest

from usergraph import Goal, Ontology
from usergraph.agents.worksheet.policy import _as_argument
from usergraph.prompts.goals import slot_phrase
from usergraph.reading.rules.free_text import free_text_values
from usergraph.schema.ontology import Slot
from usergraph.suites.authoring.anonymising import Anonymiser


@pytest.mark.parametrize(("value", "expected"), [("-3", -3), ("-2.5", -2.5), ("4", 4), ("4-6", "4-6")])
def test_a_negative_number_reaches_an_action_as_a_number(value, expected):
    assert repr(_as_argument(Slot(kind="number"), value)) == repr(expected)


@pytest.mark.parametrize(("value", "expected"), [("top floor", "on top floor"), ("tomorrow", "tomorrow")])
def test_only_a_relative_day_loses_its_preposition(value, expected):
    ontology = Ontology.model_validate({"domains": {"room": {"slots": {"place": {"phrase": "on {}"}}}}})
    assert slot_phrase(ontology, "room", "place", value) == expected


@pytest.mark.parametrize(("name", "expected"), [("mailing address", ["Elm Court"]), ("email", []), ("e-mail", [])])
def test_only_an_email_field_is_kept_to_email_addresses(name, expected):
    assert free_text_values("Elm Court", name, Slot(), Ontology(), is_asked=True) == expected


def test_a_fact_whose_only_digit_is_a_superscript_is_replaced():
    goal = Goal(id="g", description="You want a quote.", facts={"plot": "m²"})
    assert Anonymiser([goal], [], Ontology())(goal).facts == {"plot": "Example Plot"}
