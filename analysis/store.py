"""Runs and graphs, kept by name."""

import difflib
import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from datetime import UTC, datetime
from itertools import count
from typing import TYPE_CHECKING, Any, Self

from podarki.analysis import database, export
from podarki.analysis.database import pack, unpack
from podarki.analysis.experiment import Experiment, Json, Rows, experiment_class, load_experiment
from podarki.analysis.goal import Goal
from podarki.analysis.graphs import Graph, MoveGraph, ValueGraph
from podarki.analysis.inference.sprt import Sprt
from podarki.analysis.installation import product_version
from podarki.analysis.statistics import group_scores
from podarki.analysis.tally import Tally
from podarki.analysis.upgrade import RUN_FORMAT, upgraded_run
from podarki.analysis.workers import Chunk
from podarki.solvers.records import InvalidError, PodarkiError

if TYPE_CHECKING:
    import pandas

LONGEST_NAME = 200


@dataclass(frozen=True)
class Entry:
    """What the store lists of a run, or of a graph."""

    id: int
    name: str
    kind: str
    created: str
    """UTC, in ISO 8601."""
    version: str
    command: str
    """The command that makes it again, if a command made it."""
    games: int | None
    """The games finished so far; None for a graph."""
    planned: int | None
    finished: bool
    nodes: int | None
    """None for a run."""

    @property
    def game(self) -> str:
        return self.kind.partition(".")[0]

    @property
    def is_graph(self) -> bool:
        return self.nodes is not None


@dataclass(frozen=True)
class Run:
    """A stored run, as it stood when it was read."""

    entry: Entry
    experiment: Experiment
    goal: Goal
    revision: int
    tally: Tally

    def summary(self) -> Json:
        """What `batch --json` prints."""
        entry = self.entry
        summary = {"run": entry.name, "kind": entry.kind, "finished": entry.finished}
        summary |= self.experiment.report(self.tally)
        if self.goal.sprt is not None:
            scores, seats = group_scores(self.tally), self.experiment.group_size
            summary["sprt"] = self.goal.sprt.summary(scores, seats, entry.finished)
        return summary


@dataclass(frozen=True)
class Sitting:
    """The right to add to a run. A later sitting ends it, so no game is ever stored twice."""

    run: Run
    number: int
    missing: list[range]
    """The planned games that have no rows yet."""


_ENTRIES = """
    SELECT id, name, kind, created, version, command, games, planned, coalesce(finished, 1), nodes
    FROM entries LEFT JOIN runs USING (id) LEFT JOIN graphs USING (id)
"""


def _entry(row: Sequence[Any]) -> Entry:
    return Entry(*row[:8], finished=bool(row[8]), nodes=row[9])  # type: ignore[misc]


def _compact(value: Json) -> str:
    return json.dumps(value, separators=(",", ":"))


class Store:
    """One SQLite file, by default `PODARKI_STORE` or `results/runs.sqlite`.

    Several processes may use it at once. With `create=False` no file is made.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None, *, create: bool = True) -> None:
        self.path = database.store_path(path)
        with database.failures_explained(self.path):
            self._connection = database.connect(self.path, create=create)

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def entries(self) -> list[Entry]:
        """The runs and graphs, oldest first."""
        return [_entry(row) for row in self._select(f"{_ENTRIES} ORDER BY id")]

    def entry(self, name: str) -> Entry:
        return _entry(self._named(name, _ENTRIES))

    def run(self, name: str) -> Run:
        # One statement, so that the tally matches the count while another process adds games.
        more = "revision, goal_games, goal_precision, tally, settings"
        row = self._named(name, _ENTRIES.replace("nodes", f"nodes, {more}"))
        entry, (revision, games, precision, tally, settings) = _entry(row), row[-5:]
        if entry.is_graph:
            raise InvalidError("run-is-graph", name=name)
        experiment_class(entry.kind)  # An unknown kind is no fault of the store.
        with database.damage_explained(self.path):
            stored = upgraded_run(entry.kind, json.loads(settings))
            if (theirs := stored["format"]) > RUN_FORMAT:
                path = str(self.path)
                raise PodarkiError("store-newer", path=path, theirs=theirs, ours=RUN_FORMAT)
            try:
                experiment = load_experiment(entry.kind, stored["experiment"])
                goal = Goal(games, precision, stored["sprt"] and Sprt(*stored["sprt"]))
            except InvalidError as error:
                cause = error.reason.as_json()
                raise PodarkiError("store-unreadable", path=str(self.path), cause=cause) from error
            return Run(entry, experiment, goal, revision, Tally.from_json(json.loads(tally)))

    def chunks(self, run: Run) -> Iterator[tuple[range, Rows]]:
        """The run's rows in index order, one chunk in memory at a time."""
        return self._chunks(run, "ORDER BY start")

    def _chunks(self, run: Run, which: str, *values: int) -> Iterator[tuple[range, Rows]]:
        query = f"SELECT start, stop, arrays FROM chunks WHERE run = ? {which}"
        for start, stop, packed in self._select(query, run.entry.id, *values):
            with database.damage_explained(self.path):
                rows = unpack(packed)
            yield range(start, stop), rows

    def records(self, run: Run) -> Iterator[Json]:
        """The run's games in index order, as they are exported."""
        for indices, rows in self.chunks(run):
            yield from run.experiment.records(indices, rows)

    def rows_at(self, run: Run, indices: Sequence[int]) -> list[Json]:
        """These games as they are exported. Only their chunks are read."""
        found: dict[int, Json] = {}
        wanted = set(indices)
        for index in sorted(wanted):
            if index in found:
                continue
            for chunk in self._chunks(run, "AND start <= ? ORDER BY start DESC LIMIT 1", index):
                records = run.experiment.records(*chunk)
                found |= {each["index"]: each for each in records if each["index"] in wanted}
            if index not in found:
                games = run.tally.games
                raise InvalidError("run-no-such-game", name=run.entry.name, index=index, n=games)
        return list(export.games_sheet(run.experiment, map(found.__getitem__, indices)).rows)

    def frame(self, run: Run | str, rows: str = "games") -> "pandas.DataFrame":
        """A run, or the run of this name, as a pandas frame with the columns of its export."""
        run = self.run(run) if isinstance(run, str) else run
        return export.frame(run.experiment, self.records(run), rows)

    def delete(self, name: str) -> None:
        entry = self.entry(name)
        with self._writing() as connection:
            connection.execute("DELETE FROM entries WHERE id = ?", (entry.id,))

    def check_name(self, name: str) -> None:
        """Refuse a name that is unfit, or in use."""
        if not (name.strip() and name.isprintable() and len(name) <= LONGEST_NAME):
            raise InvalidError("run-name", longest=LONGEST_NAME)
        if self._has(name):
            raise InvalidError("run-name-taken", name=name)

    def add_run(
        self, experiment: Experiment, goal: Goal, name: str | None = None, command: str = ""
    ) -> str:
        """Enter a run with no games yet. Returns its name: by default `khrest-1` and so on."""
        with self._writing() as connection:
            if name is None:
                names = (f"{experiment.game}-{number}" for number in count(1))
                name = next(name for name in names if not self._has(name))
            sprt = goal.sprt and astuple(goal.sprt)
            stored = {"format": RUN_FORMAT, "experiment": experiment.as_json(), "sprt": sprt}
            entry = self._add_entry(name, experiment.kind, command, stored)
            planned, tally = goal.next_stage(experiment, Tally()), _compact(Tally().as_json())
            connection.execute(
                "INSERT INTO runs VALUES (?, ?, ?, ?, ?, 0, 0, 0, ?)",
                (entry, experiment.revision, goal.games, goal.precision, planned, tally),
            )
        return name

    def set_goal(self, name: str, goal: Goal, command: str) -> None:
        """Give a run more games to play. This ends any sitting, as a new one does."""
        with self._writing() as connection:
            run = self.run(name)
            entry, cells = run.entry.id, run.experiment.cell_count
            [(reached,)] = self._select("SELECT max(stop) FROM chunks WHERE run = ?", entry)
            most = goal.last_stage(run.experiment)
            if most < (reached or 0):
                raise InvalidError("extend-fewer", name=name, n=reached // cells)
            # A test may look only when all its games are in, so it first ends the stage in hand.
            planned = min(most, run.entry.planned or 0) if goal.sprt else most
            connection.execute(
                "UPDATE runs SET goal_games = ?, goal_precision = ?, planned = ?, finished = 0,"
                " sitting = sitting + 1 WHERE id = ?",
                (goal.games, goal.precision, planned, entry),
            )
            connection.execute("UPDATE entries SET command = ? WHERE id = ?", (command, entry))

    def begin_sitting(self, name: str) -> Sitting:
        with self._writing() as connection:
            run = self.run(name)
            entry, planned = run.entry.id, run.entry.planned or 0
            connection.execute("UPDATE runs SET sitting = sitting + 1 WHERE id = ?", (entry,))
            [(number,)] = self._select("SELECT sitting FROM runs WHERE id = ?", entry)
            missing, reached = [], 0
            query = "SELECT start, stop FROM chunks WHERE run = ? ORDER BY start"
            for start, stop in self._select(query, entry):
                if start > reached:
                    missing.append(range(reached, start))
                reached = stop
        return Sitting(run, number, [*missing, range(reached, planned)])

    def add_chunks(
        self, sitting: Sitting, chunks: Sequence[Chunk], planned: int, finished: bool
    ) -> None:
        """Commit the rows together with their tally, so that the two always agree."""
        entry = sitting.run.entry
        with self._writing() as connection:
            query = "SELECT sitting, tally FROM runs WHERE id = ?"
            stored = connection.execute(query, (entry.id,)).fetchone()
            if stored is None:
                raise PodarkiError("run-deleted", name=entry.name)
            if stored[0] != sitting.number:
                raise PodarkiError("run-taken-over", name=entry.name)
            with database.damage_explained(self.path):
                tally = Tally.from_json(json.loads(stored[1]))
            for chunk in chunks:
                tally.merge(chunk.tally)
                connection.execute(
                    "INSERT INTO chunks VALUES (?, ?, ?, ?)",
                    (entry.id, chunk.indices.start, chunk.indices.stop, chunk.packed_rows),
                )
            connection.execute(
                "UPDATE runs SET planned = ?, games = ?, finished = ?, tally = ? WHERE id = ?",
                (planned, tally.games, finished, _compact(tally.as_json()), entry.id),
            )

    def add_graph(self, name: str, graph: Graph, command: str = "") -> None:
        packed, summary = pack(graph.arrays), graph.summary
        with self._writing() as connection:
            entry = self._add_entry(name, summary["kind"], command, {"rules": summary["rules"]})
            connection.execute(
                "INSERT INTO graphs VALUES (?, ?, ?, ?)",
                (entry, summary["nodes"], _compact(summary), packed),
            )

    def graph_summary(self, name: str) -> Json:
        with database.damage_explained(self.path):
            summary: Json = json.loads(self._of_graph(name, "summary"))
        return summary

    def graph(self, name: str) -> Graph:
        with database.damage_explained(self.path):
            summary, arrays = self.graph_summary(name), unpack(self._of_graph(name, "arrays"))
            return (ValueGraph if "value" in summary else MoveGraph)(summary, arrays)

    def _of_graph(self, name: str, column: str) -> Any:
        (value,) = self._named(name, f"SELECT {column} FROM entries LEFT JOIN graphs USING (id)")
        if value is None:
            raise InvalidError("run-is-not-graph", name=name)
        return value

    def _add_entry(self, name: str, kind: str, command: str, settings: Json) -> int | None:
        self.check_name(name)
        created = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        # A file's name may hold bytes that are not text, and SQLite takes only text.
        command = command.encode(errors="replace").decode()
        return self._connection.execute(
            "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            (name, kind, created, product_version(), command, _compact(settings)),
        ).lastrowid

    def _has(self, name: str) -> bool:
        query = "SELECT 1 FROM entries WHERE name = ?"
        return name.isprintable() and bool(list(self._select(query, name)))

    def _named(self, name: str, query: str) -> Sequence[Any]:
        rows = list(self._select(f"{query} WHERE name = ?", name)) if name.isprintable() else []
        if not rows:
            close = difflib.get_close_matches(name, [entry.name for entry in self.entries()])
            raise InvalidError("run-unknown", name=name, path=str(self.path), close=close)
        return rows[0]

    def _select(self, query: str, *values: object) -> Iterator[Sequence[Any]]:
        with database.failures_explained(self.path):
            cursor = self._connection.execute(query, values)
            while row := cursor.fetchone():
                yield row

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with database.failures_explained(self.path), database.transaction(self._connection):
            yield self._connection
