from podarki.solvers.plugins import OwnPlayer, has_own_form, own_player, own_players_in
from podarki.solvers.plugins import entrant as player_name

__all__ = ["OwnPlayer", "has_own_form", "own_player", "own_players_in", "player_name"]
