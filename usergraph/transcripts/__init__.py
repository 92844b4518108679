"""A recorded dialogue and its tool calls in one shape, whoever exported it."""
