from dataclasses import replace

import pytest

from podarki.solvers.budget import Budget
from podarki.solvers.khrendiki import Match, Setup, decide, read_position
from podarki.solvers.khrendiki.simple_players import ROSTER
from podarki.solvers.khrendiki.simulation import Simulation
from podarki.solvers.plugins import entrant

THREE = Setup(3, 26)
COMPILED = Simulation(THREE, ("shrewd", "greedy", "shrewd"), 3, keep_actions=True)
MATCH = Match.at(THREE, (677, 600, 0), (2, 0, 0))
MID_TURN = read_position(
    "field: 9H 9D 9C / ? ? ? / ? ? ?; me: KH; opponent: ?; opponent: QS; turn: flip 9C", 26
)


def with_python_seat(simulation, seat, seen):
    def shrewd_in_python(view, rng):
        seen.append(view)
        return decide(view.position, "shrewd")

    players = list(simulation.players)
    players[seat] = entrant(shrewd_in_python, ROSTER)
    return replace(simulation, players=players)


@pytest.mark.parametrize("seat", [0, 2])
@pytest.mark.parametrize(
    "simulation",
    [
        replace(COMPILED, duplicate=True),
        replace(COMPILED, match=MATCH, whole_match=True),
        replace(COMPILED, first=1, start=MID_TURN),
    ],
)
def test_a_python_seat_plays_the_games_that_its_compiled_twin_does(simulation, seat):
    compiled, mixed = (
        {name: rows.tolist() for name, rows in each.play(range(3, 7), Budget()).items()}
        for each in (simulation, with_python_seat(simulation, seat, []))
    )
    assert mixed == compiled


def test_a_python_seat_sees_the_match_as_it_stands():
    seen, match = [], Match.at(THREE, first=1)
    simulation = replace(COMPILED, match=Match.at(THREE), whole_match=True)
    log = with_python_seat(simulation, 0, seen).play(range(1, 2), Budget())
    standings = []
    for scores in log["scores"].tolist():
        standings.append(match)
        match = match.after(scores)
    assert list(dict.fromkeys(view.match for view in seen)) == standings
    assert len(standings) > 2
