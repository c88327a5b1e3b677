"""The store's file, and how rows are packed into it."""
