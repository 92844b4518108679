"""What is true of the things that a bot offers."""

Row = dict[str, str]
"""One entity, by slot. A slot whose value is not known is left out."""

Database = dict[str, list[Row]]
"""Rows by domain. What a bot says in a domain without rows cannot be checked."""
