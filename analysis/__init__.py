"""Many games at once: experiments, the runner, the store, statistics and reports."""
