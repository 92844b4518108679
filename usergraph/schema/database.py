"""The types of a database: the entities that a bot can offer."""

Row = dict[str, str]
"""One entity, by slot. A slot whose value is not known is left out."""

Database = dict[str, list[Row]]
"""Rows by domain. What a bot says in a domain without rows cannot be checked."""
