"""What the essay claims about Khrendiki."""

from podarki.analysis.claims import Claim, Criterion, Evidence, Figure
from podarki.analysis.khrendiki.experiments import Deals, Matches
from podarki.analysis.khrendiki.figures import mean_score, win_rate
from podarki.analysis.lab import Lab
from podarki.analysis.statistics import difference
from podarki.solvers.khrendiki.rules import MOST_DEALS, MOST_SEATS, USUAL_DECK, Rules, Setup
from podarki.solvers.records import record

# With no win in a tenth of these, the interval still ends below one match in a thousand.
_PASSIVE_MATCHES = 50_000
_DEALS = 200_000
_MATCHES = 10_000


def _matches_won(lab: Lab, player: str, opponent: str, deck: int, games: int) -> Figure:
    tally = lab.play(Matches(Setup(2, deck), (player, opponent)), games)
    measure = record("matches-won", player=player, opponent=opponent, deck=deck)
    return Figure(measure, win_rate(tally, 0), tally.games)


def _passive_drawing_freely(lab: Lab, opponent: str) -> Figure:
    rule = "draw=any-time"
    tally = lab.play(Matches(Setup.parse(2, USUAL_DECK, [rule]), ("passive", opponent)), _MATCHES)
    measure = record("matches-won-by-rule", player="passive", opponent=opponent, rule=rule)
    return Figure(measure, win_rate(tally, 0), tally.games)


def passive_cannot_win(lab: Lab) -> Evidence:
    tables = [
        ("greedy", 36),
        ("shrewd", 36),
        ("random", 36),
        ("greedy", 52),
        ("greedy", 54),
        ("passive", 36),
    ]
    usual, *others = (_matches_won(lab, "passive", *table, _PASSIVE_MATCHES) for table in tables)
    drawing_freely = [_passive_drawing_freely(lab, opponent) for opponent in ("greedy", "shrewd")]
    return Evidence(usual, [*others, *drawing_freely])


def hunting_pays(lab: Lab) -> Evidence:
    players = ("greedy", "pips")
    usual, full = (lab.play(Deals(Setup(2, deck), players), _DEALS) for deck in (USUAL_DECK, 52))
    won = [
        Figure(
            record("deals-won", player="greedy", opponent="pips", deck=deck),
            win_rate(tally, 0),
            tally.games,
        )
        for deck, tally in ((USUAL_DECK, usual), (52, full))
    ]
    scores = [
        Figure(
            record("points-scored", player=player, opponent=players[1 - seat], deck=USUAL_DECK),
            mean_score(usual, seat, Setup()),
            usual.games,
            "number",
        )
        for seat, player in enumerate(players)
    ]
    return Evidence(won[0], [won[1], _matches_won(lab, *players, USUAL_DECK, _MATCHES)], scores)


def _match_length(lab: Lab, player: str, seats: int, deck: int, mountain: int | str) -> Figure:
    setup = Setup(seats, deck, Rules(mountain=mountain))
    tally = lab.play(Matches(setup, (player,) * seats), _MATCHES)
    measure = record("match-length", player=player, seats=seats, deck=deck, mountain=setup.mountain)
    return Figure(measure, tally.histograms["length"].mean((1, MOST_DEALS)), tally.games, "number")


def _evening_out(lab: Lab, player: str, deck: int) -> tuple[Figure, list[Figure]]:
    """By how much `auto` narrows the gap between the largest table's matches and the smallest's."""
    lengths = [
        _match_length(lab, player, seats, deck, mountain)
        for mountain in (100, "auto")
        for seats in (MOST_SEATS, 2)
    ]
    fixed, auto = (difference(lengths[at].estimate, lengths[at + 1].estimate) for at in (0, 2))
    measure = record("match-gap-narrowed", player=player, deck=deck)
    return Figure(measure, difference(fixed, auto), lengths[0].games, "number"), lengths


def mountain_by_players(lab: Lab) -> Evidence:
    narrowed, lengths = _evening_out(lab, "greedy", USUAL_DECK)
    tables = [("greedy", 52), ("shrewd", USUAL_DECK)]
    return Evidence(narrowed, [_evening_out(lab, *table)[0] for table in tables], lengths)


CLAIMS = [
    Claim("passive-cannot-win", Criterion(below=0.001), passive_cannot_win),
    Claim("hunting-pays", Criterion(above=0.5), hunting_pays),
    Claim("mountain-by-players", Criterion(above=0), mountain_by_players),
]
