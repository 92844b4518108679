"""A run as JUnit XML, which CI services show: one test case a dialogue."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from usergraph.runs.run import Run, gaps_in
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.errors import SetupError
from usergraph.schema.lenient import escape_controls
from usergraph.support.files import write_atomically

_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def write_junit(runs: Mapping[str, Run], path: Path) -> None:
    """Write the runs to `path` as JUnit XML: a test suite for each run, and a test case for each dialogue.

    A failed dialogue is a failure, whoever is blamed, and an unscored one is an error. Those that were not run make one
    more error together, named "the rest". Raises `SetupError` if the file cannot be written.
    """
    root = Element("testsuites")
    for name, run in runs.items():
        suite = SubElement(root, "testsuite", name=_xml_safe(name or "usergraph"))
        for dialogue in run.dialogues:
            _add_test_case(suite, dialogue)
        if (missing := run.summary["requested"] - len(run.dialogues)) > 0:
            case = SubElement(suite, "testcase", name="the rest", classname=suite.attrib["name"])
            SubElement(case, "error", message=f"{missing} dialogues were not run.")
        counts = Counter(outcome.tag for case in suite for outcome in case)
        suite.attrib |= {"tests": str(len(suite)), "failures": str(counts["failure"]), "errors": str(counts["error"])}
        if gaps := gaps_in(run):
            SubElement(suite, "system-out").text = _xml_safe("\n".join(gaps))
    indent(root)
    try:
        write_atomically(path, [tostring(root, encoding="utf-8", xml_declaration=True)])
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}.") from error


def _add_test_case(suite: Element, dialogue: Dialogue) -> None:
    """Add the dialogue's `testcase` to `suite`, with a `failure` if it failed or an `error` if it was not scored."""
    name = f"{dialogue.id}[{dialogue.trial}]" if dialogue.trial else dialogue.id
    case = SubElement(
        suite, "testcase", name=_xml_safe(name), classname=suite.attrib["name"], time=str(dialogue.seconds)
    )
    if blame := dialogue.blame:
        SubElement(case, "failure", message=_xml_safe(str(blame)), type=blame.party).text = _xml_safe(str(dialogue))
    elif not dialogue.success:
        message = _xml_safe(dialogue.unscored_reason or dialogue.error or "Not scored.")
        SubElement(case, "error", message=message, type=dialogue.end_reason).text = _xml_safe(str(dialogue))


def _xml_safe(text: str) -> str:
    """`text` with control characters spelt out, and other characters that XML forbids replaced by U+FFFD."""
    return _NOT_XML.sub("\N{REPLACEMENT CHARACTER}", escape_controls(text))
