"""The actions of the two example worksheets. Each takes the fields that it names, or all of them as `fields`."""

import zlib


def book_table(restaurant, people, fields):
    if people > 12:
        raise ValueError(f"{restaurant} seats twelve at most.")
    return {"reference": _number("RB", fields)}


def find_student(student_id):
    if not student_id.startswith("S"):
        raise ValueError("A student ID begins with an S.")


def submit_ticket(fields):
    return {"reference": _number("TK", fields)}


def _number(prefix, fields):
    return f"{prefix}{zlib.crc32(repr(fields).encode()) % 1_000_000:06}"
