"""The formats that people write: YAML, JSON, tables, workbooks and archives."""
