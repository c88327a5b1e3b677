"""A stored run as a document: a batch, a sweep, a balance or a tournament, and its settings."""

import hashlib
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from podarki.analysis.designs.balance import Balance, fairest
from podarki.analysis.designs.sweep import Setting, Sweep
from podarki.analysis.designs.tournament import Tournament
from podarki.analysis.experiment import Json
from podarki.analysis.games import part_of
from podarki.analysis.store import Entry, Run
from podarki.analysis.tally import Tally
from podarki.cli.document import Bars, CutShort, Document, Lines, Plot, Prose, Table
from podarki.cli.formats import NOTHING, amount, fill, interval, number, percent, share
from podarki.cli.language import _, ngettext
from podarki.solvers.estimates import Estimate

_MOST_LINES = 8
# Longer than any deck written out; a file's worth of deals is shown by its digest.
_LONGEST_SETTING = 200


class KeyFigure(NamedTuple):
    """One of the few figures by which a sweep's cells are compared. Text is shown as it is."""

    label: str
    estimate: Estimate | str | None
    is_share: bool = True
    about: str = ""
    """The player whose figure it is."""


def present(run: Run) -> Document:
    experiment, tally = run.experiment, run.tally
    if not tally.games:
        return [standing(run)]
    if isinstance(experiment, Balance):
        return [standing(run), *_balance(experiment, tally)]
    if isinstance(experiment, Sweep):
        return [standing(run), *_sweep(experiment, tally)]
    if isinstance(experiment, Tournament):
        return [standing(run), *_tournament(experiment, tally)]
    first, *others = part_of("cli", experiment.game, "batch").exhibits(experiment, tally)
    if experiment.group_size > 1 and isinstance(first, Table):
        text = _("Duplicate play: the intervals are over groups of games, n = {groups:number}.")
        note = fill(text, groups=tally.games // experiment.group_size)
        first = replace(first, note=f"{first.note} {note}")
    if run.goal.sprt is not None:
        others.append(_sequential_test(run))
    return [standing(run), first, *others]


def standing(run: Run) -> Prose | CutShort:
    """`Run 'a': 500 games.`, and whether that is all."""
    name, games = run.entry.name, run.tally.games
    if run.entry.finished:
        text = ngettext(
            "Run {name:quoted}: {n:number} game.", "Run {name:quoted}: {n:number} games.", games
        )
        return Prose(fill(text, name=name, n=games))
    if run.goal.precision is None and run.goal.sprt is None:
        text = _("Run {name:quoted} is unfinished. Games kept: {n:number} of {planned:number}.")
    else:
        text = _("Run {name:quoted} is unfinished. Games kept: {n:number}.")
    return CutShort(fill(text, name=name, n=games, planned=run.entry.planned))


def _sequential_test(run: Run) -> Table:
    test, player = run.summary()["sprt"], run.experiment.settings()["players"][0]
    null, other = (f"{elo:+g}" if elo else "0" for elo in test["elo"])
    if test["decision"] == "H1":
        verdict = _("H1, {other} Elo, is accepted: the lead of {player} is above {null}.")
    elif test["decision"] == "H0":
        verdict = _("H0, {null} Elo, is accepted: the lead of {player} is below {other}.")
    elif run.entry.finished:
        verdict = _("The games ran out before the test could tell {null} Elo from {other}.")
    else:
        verdict = _("The test of {null} Elo against {other} has not ended.")
    caution = _("Stopping at a decision biases the estimates above a little in its favour.")
    ratio, bounds = test["llr"], test["bounds"]
    # Enough to show on which side of its bound the ratio lies.
    digits = next((n for n in range(2, 9) if round(abs(ratio), n) != round(bounds[1], n)), 2)
    rows = [
        [_("Log-likelihood ratio"), number(ratio, digits, sign=True)],
        [_("Its bounds"), " … ".join(number(bound, digits, sign=True) for bound in bounds)],
    ]
    note = verdict.format(null=null, other=other, player=player)
    return Table(_("The sequential test"), [], rows, note + f" {caution}" * bool(test["decision"]))


def _tournament(tournament: Tournament, tally: Tally) -> Document:
    tallies = tournament.tallies(tally)
    ratings, scores = tournament.ratings(tallies), tournament.crosstable(tallies)
    labels = {name: f"{place}. {name}" for place, name in enumerate(ratings, 1)}
    standings = [[labels[name], amount(elo, sign=True)] for name, elo in ratings.items()]
    notes = [
        _(
            "Bradley-Terry ratings, with the 95% interval of each one's distance from the mean. To "
            "compare two players, see the crosstable."
        )
    ]
    if any(rating.half_width == math.inf for rating in ratings.values()):
        notes.append(_("∞: after winning or losing every game, a rating has no bound that way."))

    crosstable = []
    for name in ratings:
        row = [scores.get((name, other)) for other in ratings]
        crosstable.append([labels[name], *(percent(one.value) if one else "" for one in row)])
        crosstable.append(["", *(interval(one.interval) if one else "" for one in row)])
    header = ["", *(f"{place}." for place in range(1, len(ratings) + 1))]
    note = _(
        "Each row's score against each column, and its 95% interval. Games for each pair, in "
        "duplicate: {games:number}."
    )
    return [
        Table("", [_("Player"), _("Elo rating")], standings, " ".join(notes)),
        Bars(_("The ratings"), _("Elo rating"), list(ratings.items()), percent=False),
        Table(_("Crosstable"), header, crosstable, fill(note, games=tallies[0].games)),
    ]


def _sweep(sweep: Sweep, tally: Tally) -> Document:
    headlines, tallies = part_of("cli", sweep.game, "batch").headlines, sweep.tallies(tally)
    cells = dict(zip(sweep.values, map(headlines, sweep.cells, tallies), strict=True))
    note = _("Games in each row: {games:number}, with the same seed. The intervals are at 95%.")
    return side_by_side(sweep.names, cells, fill(note, games=tallies[0].games))


def _balance(balance: Balance, tally: Tally) -> Document:
    profiles = balance.profiles(tally)
    cells = {tuple(each["settings"].values()): balance_figures(each) for each in profiles}
    labels = [" ".join(f"{k}={v}" for k, v in each["settings"].items()) for each in profiles]
    players = dict.fromkeys(each["players"][0] for each in profiles)
    text = _("Between equals, {players:list} takes every seat. Games in each meeting: {n:number}.")
    sample = fill(text, players=players, n=profiles[0]["games"])
    if (seats := len(profiles[0]["players"])) > 2 and "seats" not in balance.names:
        text = _("Seats: {seats}, so an equal share is {share:percent}.")
        sample += " " + fill(text, seats=seats, share=1 / seats)
    notes = filter(None, [fairest_text(profiles, labels), balance_method(balance.game), sample])
    return side_by_side(balance.names[:-1], cells, "\n".join(notes))


def balance_figures(profile: Json) -> list[KeyFigure]:
    """Those that it has."""
    lengths = {"actions": _("Actions in a deal"), "deals": _("Deals in a match")}
    meeting = " – ".join(profile["players"][:2])
    headings = {
        "first_to_act": (_("The first to act"), True),
        "length": (lengths.get(profile["unit"], _("Rolls in a game")), False),
        "draws": (_("Draws"), True),
        "lead_changes": (_("Changes of lead"), False),
        "skill": (_("Skill"), True),
        "points": (_("Points in a deal"), False),
        "outright": (_("Deals won outright"), True),
    }
    return [
        KeyFigure(label, profile[key], is_share, meeting * (key == "skill"))
        for key, (label, is_share) in headings.items()
        if key in profile
    ]


def balance_method(game: str) -> str:
    text = _(
        "Skill is the stronger player's score against the weaker; luck alone would give him an "
        "equal share. The other figures are between equals, where a fair game gives the first to "
        "act an equal share too. A shared win and an unfinished game count as draws."
    )
    if game == "chess":
        return f"{text} " + _(
            "The lead is in material, each man counting his number. The rules doubles and price "
            "act only in version 2; fine changes nothing, since no computer player overbids."
        )
    return f"{text} " + _("The lead is in points.")


def fairest_text(profiles: Sequence[Json], labels: Sequence[str]) -> str:
    if len(profiles) < 2 or "first_to_act" not in profiles[0]:
        return ""
    best, *close = fairest(profiles)
    text = _("Fairest: {rules}, where the first to act scores {score}.")
    if len(close) == len(profiles) - 1:
        text = _("These games do not single out any of the rules as the fairest.")
    elif close:
        text += " " + _("These may be just as fair: {others:list}.")
    score = share(profiles[best]["first_to_act"])
    return fill(text, rules=labels[best], score=score, others=[labels[at] for at in close])


def side_by_side(
    names: Sequence[str], cells: Mapping[Any, Sequence[KeyFigure]], note: str, title: str = ""
) -> Document:
    """A table, and a plot for each key figure. Those that set the cells apart are plotted first."""
    columns: dict[str, dict[tuple[Setting, ...], KeyFigure]] = {}
    for values, its_figures in cells.items():
        for figure in its_figures:
            columns.setdefault(figure.label, {})[values] = figure

    header, rows = list(names), [list(map(str, values)) for values in cells]
    plots: list[tuple[bool, Plot]] = []
    for label, figures in columns.items():
        first = next(iter(figures.values()))
        players_differ = any(figure.about != first.about for figure in figures.values())
        header.append(f"{label}, {first.about}" if first.about and not players_differ else label)
        for row, values in zip(rows, cells, strict=True):
            figure = figures.get(values, KeyFigure(label, None))
            row.append(f"{figure.about}: " * bool(players_differ and figure.about) + _text(figure))
        estimates = {
            values: figure.estimate
            for values, figure in figures.items()
            if isinstance(figure.estimate, Estimate)
        }
        if estimates:
            plot = _plot(header[-1], names, estimates, first.is_share)
            plots.append((_all_overlap(list(estimates.values())), plot))
    plots.sort(key=lambda pair: pair[0])
    return [Table(title, header, rows, note), *(plot for _overlap, plot in plots)]


def _all_overlap(estimates: Sequence[Estimate]) -> bool:
    lows, highs = zip(*(estimate.interval for estimate in estimates), strict=True)
    return bool(max(lows) <= min(highs))


def _text(figure: KeyFigure) -> str:
    if not isinstance(figure.estimate, Estimate):
        return figure.estimate or NOTHING
    return share(figure.estimate) if figure.is_share else amount(figure.estimate)


def _plot(
    title: str, names: Sequence[str], cells: Mapping[tuple[Setting, ...], Estimate], is_share: bool
) -> Plot:
    """Lines along the first setting that is a number, or else a bar for each cell."""

    def label(values: Sequence[Setting], without: int | None = None) -> str:
        settings = enumerate(zip(names, values, strict=True))
        return " ".join(f"{name}={value}" for at, (name, value) in settings if at != without)

    scale: Literal["percent", "linear"] = "percent" if is_share else "linear"
    for axis, name in enumerate(names):
        series: dict[str, list[tuple[int, Estimate]]] = {}
        if all(isinstance(values[axis], int) for values in cells):
            for values in sorted(cells, key=lambda values: values[axis]):
                point = int(values[axis]), cells[values]
                series.setdefault(label(values, without=axis), []).append(point)
        if 0 < len(series) <= _MOST_LINES:
            return Lines(title, name, title, series, scale)
    return Bars(title, title, [(label(values), each) for values, each in cells.items()], is_share)


def mean_text(mean: Estimate, digits: int) -> str:
    value, low, high = (number(figure, digits) for figure in (mean.value, *mean.interval))
    return f"{value} ({low}–{high})"


def started(entry: Entry) -> str:
    return f"{entry.created[:16].replace('T', ' ')} UTC"


def settings_of(run: Run) -> dict[str, Any]:
    """Its goal, its rules and its settings; of a sweep, those that all the cells share."""
    settings = run.experiment.as_json()
    rules = settings.pop("rules")
    settings.pop("own_players", None)  # A report is passed around, and these are local paths.
    if run.goal.sprt is not None:
        settings["sprt"] = [run.goal.sprt.elo0, run.goal.sprt.elo1]
    if cells := settings.pop("cells", None):
        settings.pop("values", None)
        settings |= {k: v for k, v in cells[0].items() if all(cell.get(k) == v for cell in cells)}
        settings.pop("rules", None)
    return {"games": run.goal.games, "precision": run.goal.precision, **rules, **settings}


def settings_table(entry: Entry, settings: Mapping[str, Any]) -> Table:
    rows = [[_("Kind"), entry.kind], [_("Version"), entry.version], [_("Started"), started(entry)]]
    rows += [[key, _setting_text(v)] for key, v in settings.items() if v is not None and v != []]
    return Table(_("Settings"), [], rows)


def _setting_text(value: Any) -> str:
    if isinstance(value, list):
        text = " ".join(map(_setting_text, value))
    else:
        text = value if isinstance(value, str) else json.dumps(value)
    if len(text) > _LONGEST_SETTING:
        return f"sha256 {hashlib.sha256(text.encode()).hexdigest()[:16]}…"
    return text
