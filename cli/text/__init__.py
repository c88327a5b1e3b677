"""Text for people: languages, formats, and the words of records."""
