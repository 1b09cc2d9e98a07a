"""What the parameters of a board game's bot are for, by their names."""

from ..bots.roles import Cast, words_of

ROLES = {
    "setting": "depth ply level alpha beta max maximizing maximising maximize ismax time seconds "
    "iterations simulations rollouts difficulty",
    "opponent": "opponent opp enemy human other rival user",
    "legal": "legal valid available possible moves actions free",
    "board": "board grid state position field cells squares matrix brd",
    "player": "player piece mark marker letter symbol sign token turn color colour side disc coin "
    "me ai computer bot pnum",
    "rows": "rows nrows height",
    "columns": "columns cols ncols width",
}
BUILT = {role: words for role, words in ROLES.items() if role not in ("board", "legal")}
_OWN = {"ai", "computer", "bot", "my", "me"}


def tell_players_apart(parameters: Cast) -> None:
    """Of `(player, computer)`, the first is the opponent."""
    players = [name for name, role in parameters.roles.items() if role == "player"]
    if len(players) == 2:
        is_second_own = _OWN & set(words_of(players[1]))
        parameters.roles[players[0 if is_second_own else 1]] = "opponent"
