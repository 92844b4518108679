import pytest
from hypothesis import given
from hypothesis import strategies as st

from usergraph import Goal, InputError, load_goals
from usergraph.inputs.goal_files import SUFFIXES, format_goals

CLEAN = """\
- id: one
  facts: {customer number: 01234, fee: 1.10}
  tasks:
    - domain: hotel
      constraints: {parking: no, internet: true}
      booking: {time: 12:15, people: 4, date: 2027-01-05}
      requests: [phone, postcode]
"""


def load(tmp_path, content, name="goals.yaml"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_goals(tmp_path / name)


def test_values_stay_as_typed(tmp_path):
    (goal,) = load(tmp_path, CLEAN)
    assert goal.facts == {"customer number": "01234", "fee": "1.10"}
    assert goal.tasks[0].constraints == {"parking": "no", "internet": "yes"}
    assert goal.tasks[0].booking == {"time": "12:15", "people": "4", "date": "2027-01-05"}


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("tasks", "Tasks").replace("hotel", "Hotel").replace("parking", "Parking"),
        "---\n" + CLEAN + "  persona:\n-\n\n",
        "goals:\n" + CLEAN,
        CLEAN.replace("[phone, postcode]", "phone, postcode"),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(tmp_path, saved):
    assert load(tmp_path, saved, "GOALS.YML") == load(tmp_path, CLEAN)


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 8}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("g.yaml", CLEAN.replace("constraints", "constrants"), r"goal 1: tasks\[1\].constrants: .*mean `constraints`"),
        ("g.yaml", CLEAN + CLEAN, "goal 2: it repeats goal 1"),
        ("g.yaml", CLEAN.replace("parking: no", "parking: no, Parking: yes"), "given twice"),
        ("g.yaml", "- id: x", "needs `tasks` or a `description`"),
        ("g.yaml", "- tasks: [{domain: taxi, constraints: {to: {from: meal.name}}}]", "not the id of an earlier task"),
        ("g.yaml", "- a: [\n- b", "line 2: not valid YAML"),
        ("g.yaml", "- !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("g.yaml", "", "holds no goals"),
        ("g.yaml", f"```yaml\n{CLEAN}```", "Remove the ``` lines"),
        ("g.yaml", CLEAN.replace("id: ", "id:\xa0"), "no-break spaces"),
        ("g.json", '[{"description": "a"},]', "comma before a closing bracket"),
        ("g.yaml", CLEAN.encode("utf-16"), "not UTF-8"),
        ("g.yaml", BOMB, "more than the limit"),
        ("g.yaml", "[" * 5000, "depth|deep"),
        ("g.json", "[" * 100_000, "deeper than the limit"),
        ("g.json", '[{"description": "a", "description": "b"}]', "given twice"),
        ("g.jsonl", '{"description": "a"}\n\n{oops}', "line 3: not valid JSON"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, content, name)


word = (st.sampled_from(["no", "null", "007", "1e3", "12:15", "~", "true", "0x1F"]) | st.text(min_size=1)).filter(
    str.strip
)


@given(st.dictionaries(st.sampled_from(["a", "b c"]), word), word, st.sampled_from(SUFFIXES))
def test_a_written_file_reads_back_the_same(tmp_path_factory, values, description, suffix):
    goal = Goal(description=description, tasks=[{"domain": "x", "constraints": values}])
    assert load(tmp_path_factory.mktemp("goals"), format_goals([goal], suffix), f"g{suffix}") == [goal]
