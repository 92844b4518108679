import json
import sys
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from usergraph import Act
from usergraph.multiwoz.nlu.loading import load_act_reader, read_turn
from usergraph.support.detokenise import detokenise
from usergraph.values.shapes import as_time


def read(text, speaker="user", *earlier):
    return {".".join(filter(None, act)) for act in read_turn(text, speaker, [[Act(*act)] for act in earlier])}


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        (
            "Hey! Any chance of an inexpensive Italian place downtown?",
            "inform.restaurant.price range.cheap inform.restaurant.food.italian inform.restaurant.area.centre",
        ),
        (
            "Train to Peterbourough from Ely, getting in by 5.30pm",
            "inform.train.destination.peterborough inform.train.departure.ely inform.train.arrive by.17:30",
        ),
        (
            "Book the room for two people and three nights from Friday.",
            "inform.hotel.people.2 inform.hotel.stay.3 inform.hotel.day.friday",
        ),
        ("A guest house with stars: 3, please.", "inform.hotel.type.guesthouse inform.hotel.stars.3"),
        ("I want a restaurant that serves martian food", "inform.restaurant.food.martian"),
        (
            "A taxi from St. John\u2019s College to Nandos",
            "inform.taxi.departure.saint john's college inform.taxi.destination.nandos",
        ),
        ("Thanks so much, bye!", "bye.general"),
    ],
)
def test_free_speech(text, acts):
    assert read(text) == set(acts.replace(" inform", "\ninform").split("\n"))


def test_context_settles_what_the_words_leave_open():
    assert read("What is the phone number?", "user", ("inform", "hotel", "area", "north")) == {"request.hotel.phone"}
    assert read("What is the phone number?", "user", ("inform", "taxi")) == {"request.taxi.phone"}
    for slot in ("departure", "destination"):
        assert read("Norwich.", "user", ("request", "train", slot)) == {f"inform.train.{slot}.norwich"}
    assert read("It doesn't matter.", "user", ("request", "hotel", "area")) == {"inform.hotel.area.dontcare"}
    assert "inform.restaurant.area.west" in read(
        "A restaurant in the same price range and area.", "user", ("inform", "hotel", "area", "west")
    )


def test_negation_and_indifference():
    hotel, train = ("inform", "hotel"), ("inform", "train")
    assert read("I don't need parking, but it must have wifi.", "user", hotel) == {
        "inform.hotel.parking.no",
        "inform.hotel.internet.yes",
    }
    assert read("I don't care about the departure time.", "user", train) == {"inform.train.leave at.dontcare"}


def test_a_booking_belongs_to_the_domain_being_talked_of():
    said = "Booking was successful. Reference number is: 00000014."
    for domain in ("hotel", "restaurant", "train"):
        assert read(said, "system", ("inform", domain)) >= {f"book.{domain}", f"inform.{domain}.ref.00000014"}


@given(st.text(), st.sampled_from(["user", "system"]))
def test_any_text_gives_acts_in_multiwozs_domains(text, speaker):
    domains = {"general", "attraction", "hotel", "restaurant", "taxi", "train"}
    assert {act.domain for act in read_turn(text, speaker, [])} <= domains


@given(st.permutations(["ely", "norwich", "stevenage", "leicester"]), st.sampled_from(["monday", "thursday", "sunday"]))
def test_a_trains_stations_keep_their_roles(stations, day):
    start, end = stations[:2]
    acts = read(f"Get me on a train from {start.title()} to {end.title()} this {day.title()}.")
    assert acts == {f"inform.train.departure.{start}", f"inform.train.destination.{end}", f"inform.train.day.{day}"}


@given(st.integers(0, 23), st.integers(0, 59), st.sampled_from(["{}:{:02} {}m", "{}.{:02}{}m", "{}:{:02} {}.m."]))
def test_twelve_hour_times(hour, minute, form):
    assert as_time(form.format(hour % 12 or 12, minute, "ap"[hour >= 12])) == f"{hour:02}:{minute:02}"


def test_detokenise():
    assert detokenise("I ' m sure it is n't King 's , at 12:15 .") == "I'm sure it isn't King's, at 12:15."


def test_f1_on_human_turns(data):
    """Its templates overlap with these turns. benchmarks/nlu_f1.py has the figure without them."""
    sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
    from nlu_f1 import score

    with zipfile.ZipFile(data / "multiwoz21" / "val.json.zip") as archive:
        dialogues = list(json.loads(archive.read("val.json")).values())[-200:]
    scores = score(load_act_reader(), dialogues)
    assert scores["user, as labelled"]["f1"] >= 0.83
    assert scores["system, values normalised"]["f1"] >= 0.79
