"""The games and their search. Nothing here prints or opens a user's file."""
