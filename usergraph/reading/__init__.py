"""From the words of a turn to its `Reading`."""

from usergraph.reading.reader import Reader, ReadingRequest
from usergraph.schema.reading import Outcome, Question, Reading, Signal, Value

__all__ = ["Outcome", "Question", "Reader", "Reading", "ReadingRequest", "Signal", "Value"]
