"""What English tells of a slot by its name alone, for slots that no ontology describes."""

import re
from typing import Any

# Each row is a pattern for the whole name, and what follows from it. Of two rows that give a key, the first wins.
_NAME_RULES: list[tuple[str, dict[str, Any]]] = [
    (r"(.* )?(date of birth|birth ?date|birthday|dob)", {"names": ["date of birth", "birth date", "birthday", "dob"]}),
    (
        r"(.* )?(tele)?phone( number)?|contact number|mobile( number)?",
        {"kind": "phone", "names": ["phone number", "phone", "telephone", "contact number", "mobile"]},
    ),
    (
        r"(.* )?(post ?code|postal code|zip( code)?)",
        {"names": ["postcode", "post code", "postal code", "zip code", "zip"]},
    ),
    (r"(.* )?e ?mail( address)?", {"names": ["email", "e mail", "email address"]}),
    (
        r"(.* )?(ref|reference|confirmation)( number| code| id)?",
        {
            "kind": "code",
            "names": ["reference", "reference number", "reference code", "confirmation number", "confirmation code"],
        },
    ),
    (r"(.* )?(opening )?hours", {"questions": ["when are you open", "when do you open", "when do you close"]}),
    (r"(.* )?(duration|eta|wait)", {"questions": ["how long"]}),
    (
        r"(.* )?(price|cost|fare|fee|total|rent|charge|premium)( per \w+)?",
        {"kind": "money", "names": ["price", "cost"], "questions": ["how much", "total", "charge", "fee", "fare"]},
    ),
    (r"(.* )?balance", {"kind": "money", "questions": ["how much"]}),
    (r"(.* )?(amount|budget)", {"kind": "money", "questions": ["how much"]}),
    (
        r"(check ?in|start|pick ?up|arrival) (date|day)",
        {"cues": ["from", "check in", "start", "begin", "pick up", "arrive"]},
    ),
    (
        r"(check ?out|end|drop ?off|return) (date|day)",
        {"cues": ["to", "until", "till", "through", "check out", "leave", "end", "drop off", "return", "back"]},
    ),
    (r"(.* )?(date|day)", {"kind": "date", "names": ["date", "day"], "phrase": "on {}"}),
    (r"(.* )?time", {"kind": "time", "phrase": "at {}"}),
    (
        r"(number of )?(people|persons|guests|adults|passengers|travell?ers|riders|seats|tickets)|(party|group) size",
        {
            "kind": "number",
            "names": ["number of people"],
            "cues": ["people", "person", "of us", "guest", "adult", "passenger", "seat", "ticket", "party of", "for"],
            "questions": ["how many"],
            "phrase": "for {} people",
        },
    ),
    (r"quantity|qty|count", {"kind": "number", "names": ["quantity"], "questions": ["how many"]}),
    (r"(.* )?address", {"questions": ["where is it", "located"], "phrase": "to {}"}),
    (
        r"origin.*|source.*|from( .*)?|.* from|departure( city| station| airport)?|pick ?up (location|city|place)",
        {"role": "from"},
    ),
    (r"destination.*|to( .*)?|.* to|(recipient|payee|beneficiary).*|drop ?off (location|city|place)", {"role": "to"}),
    (r"(recipient|payee|beneficiary)( name)?", {"questions": ["who"]}),
    (r"drug|medicine|medication|item|product|service|treatment", {"phrase": "for {}"}),
    (r"name|title", {"phrase": "called {}"}),
    (r"(.* )?(city|town|area|region)", {"questions": ["where"], "phrase": "in {}"}),
    (r"(.* )?(location|branch|store|venue|clinic)", {"questions": ["where"], "phrase": "at {}"}),
]
_ROLES = {
    "from": {"cues": ["from", "leave", "depart", "out of"], "phrase": "from {}"},
    "to": {"cues": ["to", "into", "go", "arrive", "reach"], "phrase": "to {}"},
}
_SYNONYM_GROUPS = [
    ("drug", "medicine", "medication"),
    ("item", "product", "article"),
    ("colour", "color"),
    ("food", "cuisine"),
    ("city", "town"),
    ("branch", "store", "shop", "location"),
    ("dose", "dosage", "strength"),
    ("recipient", "payee", "beneficiary"),
    ("film", "movie"),
    ("doctor", "physician"),
    ("car", "vehicle"),
    ("problem", "issue"),
    ("registration", "number plate", "licence plate", "license plate", "reg"),
    ("surname", "last name", "family name"),
    ("username", "user name", "login"),
    ("pin", "passcode"),
]
_CLASSIFIERS = {"type", "kind", "name", "number", "id", "code", "method", "option"}
_TITLES = re.compile(r"(.*[ _])?(name|title|film|movie|song|track|album|book|show|play|game|band|artist|brand)")


def holds_titles(name: str) -> bool:
    """Whether a slot of this name holds names or titles, so that `True` there is a title and not a yes."""
    return bool(_TITLES.fullmatch(name)) and not re.match(r"(is|has|can|wants?|no)[ _]", name)


def conventions_for(domain: str, name: str) -> dict[str, Any]:
    """The `Slot` fields that a slot's name implies: `names`, `questions` and perhaps `kind`, `cues` and `phrase`.

    `names` are the other ways to say it, without `name` itself. `domain` only keeps "hotel" from being a name of a
    hotel's `hotel_name`.
    """
    spaced = " ".join(re.findall(r"[^\W_]+", name)) or name
    found: dict[str, Any] = {"names": [], "questions": []}
    for pattern, row in _NAME_RULES:
        if re.fullmatch(pattern, spaced) and not ("birth" in spaced and found["names"]):
            found = _ROLES.get(row.get("role", ""), row) | found
            found |= {key: [*found[key], *row.get(key, [])] for key in ("names", "questions")}
    *others, last = spaced.split()
    if counted := re.fullmatch(r"(?:number|num|no) (?:of )?(.+)", spaced):
        found = {"kind": "number", "cues": [counted[1].removesuffix("s")], "phrase": f"with {{}} {counted[1]}"} | found
        found["questions"].append(f"how many {counted[1]}")
    elif others and others[0] in ("has", "is", "serves", "offers", "allows"):
        found["names"] += [" ".join([*others[1:], last]), *(word for word in [*others[1:], last] if word != "service")]
    elif others and last in ("allowed", "welcome", "included", "available", "required"):
        found["names"] += [" ".join(others), " ".join(others).removesuffix("s")]
    elif others and last in _CLASSIFIERS:
        subject = " ".join(others)
        found["questions"] += [f"which {subject}", f"what {subject}", f"{last} of {subject}"]
        found["names"] += [subject] if subject != domain else []
    elif others and len(last) > 3:
        found["names"].append(last)
    found["names"] += [other for alike in _SYNONYM_GROUPS if {spaced, *found["names"]} & {*alike} for other in alike]
    found["names"] = [other for other in dict.fromkeys([spaced, *found["names"]]) if other != name]
    return found
