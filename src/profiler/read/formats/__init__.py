"""The formats of dumps, each a mapping of fields. Importing them loads no numerical library."""
