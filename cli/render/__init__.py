"""The renderers of a document: one each for the terminal, the page and the report."""
