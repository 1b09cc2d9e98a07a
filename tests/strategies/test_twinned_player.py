import pytest

from playout.kernels.game import Deals
from playout.kernels.games.connect_four import ConnectFour
from playout.kernels.games.tic_tac_toe import TicTacToe
from playout.kernels.single_game import plain_games
from playout.strategies import player
from playout.strategies.player import Player, Seating, TwinnedPlayer
from playout.strategies.search.random import Random


@pytest.mark.parametrize(
    "game", [TicTacToe(), ConnectFour(), ConnectFour(opening=3), ConnectFour(steal=True)], ids=str
)
def test_the_twin_of_random_makes_the_moves_of_its_kernel(game):
    twinned, deals = Random().load(game), Deals(5, 2**40, 60)
    assert isinstance(twinned, TwinnedPlayer)
    players = twinned, Player(twinned.policy)
    for lane, plain in enumerate(plain_games(game, deals)):
        seatings = [Seating(game, deals.one(lane), s, lane % 2 > 0, lane % 3 > 0) for s in (0, 1)]
        askers = [[each.new_game(seating, plain) for each in players] for seating in seatings]
        while (seat := plain.seat_to_ask()) is not None:
            move, kernels_move = (ask(plain) for ask in askers[seat])
            assert move == kernels_move
            plain.make_move(move)
    assert twinned.moves == players[1].moves


def test_a_twins_move_is_charged_as_a_lane_of_its_policy(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(player, "own_time", lambda: now[0])

    def policy(turn):
        now[0] += 60 + 4 * len(turn.moves)

    game, deals, twinned = TicTacToe(), Deals(0, 0, 1), TwinnedPlayer(policy, lambda *_: 3)
    [plain] = plain_games(game, deals)
    ask = twinned.new_game(Seating(game, deals, 0), plain)
    assert [ask(plain) for _ in range(20)] == [3] * 20
    assert (twinned.seconds, twinned.moves) == (80, 20)
