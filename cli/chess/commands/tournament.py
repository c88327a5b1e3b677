"""`podarki chess tournament`."""

from typing import TYPE_CHECKING

from podarki.cli.chess.start import position_options
from podarki.cli.commands import command
from podarki.cli.language import N_
from podarki.cli.runs.batch import Plan, entrants_option, run_options

if TYPE_CHECKING:
    from podarki.solvers.chess import Position


@command(
    "podarki chess tournament --players random,greedy,engine:1 -n 200",
    details=N_(
        "Each pair plays -n games in duplicate: the same dice twice, with the colours swapped."
    ),
)
@entrants_option
@position_options
@run_options
def tournament(players: tuple[str, ...], position: "Position", plan: Plan) -> None:
    from podarki.analysis.chess.experiments import Duel
    from podarki.analysis.designs.tournament import Tournament
    from podarki.solvers.chess import Pairing

    def meeting(first: str, second: str) -> Duel:
        return Duel(Pairing(position, (first, second), duplicate=True))

    plan.carry_out(Tournament.of(players, meeting))
