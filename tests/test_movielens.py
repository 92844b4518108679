"""Made-up films and ratings, in the formats of MovieLens 1M and 100K."""

import pytest

from usergraph import InputError
from usergraph.corpora.ratings import CatalogueItem, items_file_beside, read_items, read_ratings

FILMS = [
    CatalogueItem("The Café (1996)", ("action", "children's")),
    CatalogueItem("Dust: A Story (1971)", ("western",)),
    CatalogueItem("Moth (1988)", ("film-noir",)),
]
RATINGS = [("7", "1", "5", "978300760"), ("7", "2", "3", "978300761"), ("7", "3", "1", "978300762")]


def flagged(number, title, *genres):
    flags = ["1" if place in genres else "0" for place in range(19)]
    return "|".join([str(number), title, "01-Jan-1990", "", "", *flags])


RELEASES = {
    "1M": {
        "ratings.dat": ["::".join(row) for row in RATINGS],
        "movies.dat": [
            "1::Café, The (1996)::Action|Children's",
            "2::Dust: A Story (Polvo) (1971)::Western",
            "3::Moth (1988)::Film-Noir",
        ],
    },
    "100K": {
        "u.data": ["\t".join(row) for row in RATINGS],
        "u.item": [
            flagged(1, "Café, The (1996)", 1, 4),
            flagged(2, "Dust: A Story (Polvo) (1971) ", 18),
            flagged(3, "Moth (1988)", 10),
            flagged(4, "unknown", 0),
        ],
    },
}


def unpacked(folder, release, encoding="latin-1"):
    for name, lines in RELEASES[release].items():
        (folder / name).write_text("\n".join([*lines, ""]), encoding)
    return [folder / name for name in RELEASES[release]]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
@pytest.mark.parametrize("release", RELEASES)
def test_a_release_is_read_as_it_is_downloaded(tmp_path, release, encoding):
    ratings, _ = unpacked(tmp_path, release, encoding)
    items = read_items(items_file_beside(ratings))
    assert list(items.values()) == FILMS
    assert read_ratings(ratings, items) == {"7": dict(zip(FILMS, (5, 3, 1), strict=True))}


@pytest.mark.parametrize("release", RELEASES)
def test_a_line_that_is_cut_short_and_files_that_are_swapped_are_refused(tmp_path, release):
    ratings, films = unpacked(tmp_path, release)
    items = read_items(films)
    with pytest.raises(InputError, match=r"row 1: it should have 3 fields \(an id, a title"):
        read_items(ratings)
    ratings.write_text(ratings.read_text() + "7")
    with pytest.raises(InputError, match="row 4: it should have 4 fields"):
        read_ratings(ratings, items)


def test_only_a_whole_number_loses_its_point_and_zero(tmp_path):
    (tmp_path / "items.csv").write_text("id,title,genres\n7.0,Web 2.0,Drama\n")
    assert {key: item.title for key, item in read_items(tmp_path / "items.csv").items()} == {"7": "Web 2.0"}
