"""The words of the records of runs, graphs and comparisons."""

from podarki.cli.language import N_, _
from podarki.cli.messages import Wording, suggesting, words_of_json

WORDS: Wording = {
    # Runs
    "playing": N_("games: {games:number} of {planned:number}, {estimate}"),
    "run-no-goal": N_("Say how many games to play with -n, or how precisely with --precision."),
    "run-games": N_("The number of games must be from 1 to {most:number}."),
    "run-precision": N_("The precision must be a number of at least {least:f}, such as 0.001."),
    "run-name": N_("A name must have 1 to {longest} printable characters."),
    "run-name-taken": N_(
        "The name {name:quoted} is in use. Choose another, or see `podarki runs --help` to resume "
        "or delete that run."
    ),
    "run-unknown": suggesting(N_("There is no run {name:quoted} in {path}."), known="close"),
    "run-kind": N_("This version of podarki does not know runs of the kind {kind:quoted}."),
    "run-is-graph": N_("{name:quoted} is a graph, not a run."),
    "run-is-not-graph": N_("{name:quoted} is a run, not a graph."),
    "run-deleted": N_("The run {name:quoted} was deleted while it was being played."),
    "run-taken-over": N_("The run {name:quoted} has been resumed by another process."),
    "run-other-revision": N_(
        "The run {name:quoted} was started by podarki {version}, whose solver answers differently. "
        "Its games are kept. Finish it with that version, or start a new run."
    ),
    "player-unrepeatable": N_(
        "Game {index} comes out differently now: {players:list} does not play as before. A player "
        "must take all its chance from rng, keep nothing from game to game, and import nothing "
        "that has changed. The stored games are kept."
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
    "writing": N_("writing, {megabytes:number} MB"),
    "export-format": N_("This cannot be written as {format}. The formats are: {formats:list}."),
    "export-extension": N_(
        "The extension of {path:quoted} names no format that can be written here. Use: "
        "{formats:list}."
    ),
    "report-no-plots": N_("{name:quoted} has no plots. Write its tables as html, md or tex."),
    "plots-settings": N_("matplotlib cannot use your matplotlibrc or MPLBACKEND: {detail}"),
    "export-no-pgn": N_("PGN is for chess, and this is a run of {game}."),
    "export-no-moves": N_("This run did not keep its moves. Play it again with --keep-moves."),
    "export-binary": N_("Parquet is not text. Name a file with -o."),
    "extra-missing": N_("This needs an extra. Install it: pip install 'podarki[{extra}]'"),
    # Only the library raises these.
    "playouts": N_("The number of playouts cannot be {n}."),
    "value-needs-four-sides": N_("The network knows only Khrest with four sides."),
    "reset-options": N_("This environment's reset does not take the options {names:list}."),
    # Dask
    "scheduler-unreachable": N_("No Dask scheduler answers at {address:quoted}."),
    "scheduler-lost": N_("The Dask scheduler at {address:quoted} stopped answering."),
    "no-workers": N_("The Dask scheduler at {address:quoted} has no workers that answer."),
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
    "graph-too-many-moves": N_(
        "The moves alone may pass through more than {nodes:number} positions. Raise --max-nodes."
    ),
    "graph-illegal-move": lambda fields: _("Move {move} is illegal. {cause}").format(
        move=fields["move"], cause=words_of_json(fields["cause"])
    ),
    "graph-mapping": N_("mapping; nodes so far: {nodes:number}"),
    "graph-stopped": N_("The search was stopped before the graph was ready."),
    "graph-too-big-to-draw": N_(
        "A picture holds at most {most:number} nodes, and this graph has {nodes:number}. Use "
        "--max-nodes (in Khrest also --around), or another format."
    ),
    "run-not-duplicate": N_("A sequential test or a tournament needs duplicate play."),
    "sprt-hypotheses": N_("ELO0 must be less than ELO1, and both from -{most} to {most}."),
    "sprt-and-precision": N_("Give --sprt or --precision, not both."),
    "sprt-cells": N_("A sequential test is for one batch, not for a sweep or a tournament."),
    "tournament-players": N_("A tournament needs 2 to {most} players."),
    "tournament-twice": N_("The player {name:quoted} is named twice."),
    "sweep-name": N_("--vary cannot change {name:quoted}. It can change: {names:list}."),
    "sweep-form": N_("Give the values after the name, with commas: --vary {name}=V1,V2."),
    "sweep-twice": N_("--vary repeats {name:quoted}, or one of its values."),
    "sweep-cells": N_("A sweep holds 1 to {most:number} combinations of values."),
    "sweep-mixed": N_("The cells of a sweep must be of one kind, and vary the same names."),
    "sweep-standard-input": N_("--vary reads the input once for each value: give a file, not -."),
    "balance-players": N_("Name two players, the stronger first."),
    "run-empty": N_("The run {name:quoted} has no games yet."),
    "run-no-such-game": N_(
        "The run {name:quoted} has no game with index {index}. Games kept: {n:number}, from "
        "index 0."
    ),
    "extend-fewer": N_(
        "-n is the number of games in all, and the run {name:quoted} has already reached "
        "{n:number}."
    ),
    "extend-too-many": N_("The run {name:quoted} has no more deals than {n:number}."),
    "extend-decided": N_(
        "The test of the run {name:quoted} is decided. For a closer estimate, start a batch with "
        "--duplicate."
    ),
    "top-key": N_("These games cannot be ranked by {key:quoted}. They can by: {keys:list}."),
    "compare-games": N_("{first:quoted} and {second:quoted} are runs of different games."),
    "compare-cells": N_("{name:quoted} is a sweep or a tournament. Compare two plain batches."),
    "compare-no-wins": N_("There are no lengths to compare: too few of the deals were won."),
    "replay-other-answer": N_(
        "Game {index} was kept without its moves, and now comes out differently. Either its row "
        "was edited, or it needs the version of podarki that made the run."
    ),
    "export-row": N_(
        "This is not a whole row of `runs export --format jsonl`. If the export is old, make it "
        "again."
    ),
    "export-own-player": N_(
        "This row has no moves, and a file is never trusted to run {name:quoted}. Replay the run "
        "from its store, with --trust-players."
    ),
    "export-no-such-row": N_("No line of the export is a JSON object with index {index}."),
}
