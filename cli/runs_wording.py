"""Words for the records of runs, the store, Dask and graphs."""

from podarki.cli.formats import fill, suggestion
from podarki.cli.language import N_, _
from podarki.cli.wording import Fields, Wording


def _run_unknown(fields: Fields) -> str:
    message = fill(_("There is no run {name:quoted} in {path}."), **fields)
    return message + suggestion(fields["name"], fields["close"])


WORDS: Wording = {
    # Runs
    "playing": N_("{games:number} of {planned:number} games, {estimate}"),
    "run-no-goal": N_("Say how many games to play with -n, or how precisely with --precision."),
    "run-games": N_("The number of games must be from 1 to {most:number}."),
    "run-precision": N_("The precision must be a number of at least {least:f}, such as 0.001."),
    "run-name": N_("A name must have 1 to {longest} printable characters."),
    "run-name-taken": N_(
        "The name {name:quoted} is in use. Choose another, or see `podarki runs --help` to resume "
        "or delete that run."
    ),
    "run-unknown": _run_unknown,
    "run-kind": N_("This version of podarki does not know runs of the kind {kind:quoted}."),
    "run-is-graph": N_("{name:quoted} is a graph, not a run."),
    "run-is-not-graph": N_("{name:quoted} is a run, not a graph."),
    "run-deleted": N_("The run {name:quoted} was deleted while it was being played."),
    "run-taken-over": N_("The run {name:quoted} has been resumed by another process."),
    "run-other-revision": N_(
        "The run {name:quoted} was started by podarki {version}, whose solver answers differently. "
        "Its games are kept. Finish it with that version, or start a new run."
    ),
    "run-other-answers": N_(
        "The solver now plays game {index} of the run {name:quoted} differently, so nothing is "
        "added. Its games are kept. Finish it with the solver that began it, or start a new run."
    ),
    # The store
    "store-foreign": N_("{path:quoted} is not a store of podarki, and is left as it is."),
    "store-newer": N_(
        "The store {path:quoted} is in format {theirs}, and this podarki knows only up to {ours}. "
        "Use a newer podarki, or another store."
    ),
    "store-damaged": N_("The store {path:quoted} is damaged."),
    "store-locked": N_("Another program keeps the store {path:quoted} locked."),
    "store-unopenable": N_(
        "Cannot open {path:quoted} as a store. Is it a folder, or under a file?"
    ),
    "store-read-only": N_(
        "The store {path:quoted} or its folder is read-only. Name another with --store."
    ),
    "store-full": N_("The disk of the store {path:quoted} is full. What was stored is safe."),
    "store-disk": N_(
        "The disk of the store {path:quoted} failed, or is full. What was stored is safe."
    ),
    "store-too-big": N_("That is too big for the store {path:quoted}: the limit is 1 GB, packed."),
    "store-as-output": N_("{path:quoted} is the store itself. Write to another file."),
    # Exports
    "export-format": N_("This cannot be written as {format}. The formats are: {formats:list}."),
    "export-extension": N_(
        "The extension of {path:quoted} names no format. The formats are: {formats:list}."
    ),
    "export-no-pgn": N_("PGN is for chess, and this is a run of {game}."),
    "export-binary": N_("Parquet is not text. Name a file with -o."),
    "extra-missing": N_("This needs an extra. Install it: pip install 'podarki[{extra}]'"),
    # Dask
    "scheduler-unreachable": N_("No Dask scheduler answers at {address:quoted}."),
    "scheduler-lost": N_("The Dask scheduler at {address:quoted} stopped answering."),
    "no-workers": N_("The Dask scheduler at {address:quoted} has no workers."),
    "worker-version": N_(
        "A worker has podarki {theirs}, and this machine has {ours}. All must have the same."
    ),
    "worker-not-installed": N_("podarki is not installed on the worker {worker}."),
    "workers-keep-dying": N_(
        "Several workers in a row died on the same games. They may need more memory."
    ),
    "worker-failed": N_("A worker failed: {detail}"),
    # Graphs
    "graph-node-limit": N_(
        "Here --max-nodes must be from {least:number} to {most:number}, which is what "
        "{megabytes:number} MB hold (--memory-limit)."
    ),
    "graph-stopped": N_("The search was stopped before the graph was ready."),
    "graph-too-big-to-draw": N_(
        "A picture holds at most {most:number} positions, and this graph has {nodes:number}. Use "
        "--max-nodes or --around, or another format."
    ),
}
