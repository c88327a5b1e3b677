"""Players of one's own: naming them, loading them, and running them on all cores."""
