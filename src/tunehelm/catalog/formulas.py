"""Text that a spreadsheet would run as a formula, unless an apostrophe stands before it."""

# The characters are from OWASP, "CSV Injection". Text that has such an apostrophe of its own
# matches too, so that removing one always gives the text back. Valid in Python and in DuckDB.
FORMULA_START = r"'*[-=+@\t\r\n]"
