"""GAMES: random connect four in pgx. A board whose game ends starts the next at once."""

import json
import os
import sys

import jax
import jax.numpy as jnp
import pgx
from pgx.experimental import auto_reset

BATCH = 1024  # on one core, as quick as any from 64 to 16,384

jax.config.update("jax_platforms", "cpu")
# Like Playout, it compiles in the warm-up and finds its code in a cache afterwards.
jax.config.update("jax_compilation_cache_dir", os.environ["PLAYOUT_CACHE"] + "-jax")
jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)

game = pgx.make("connect_four")
step = jax.vmap(auto_reset(game.step, game.init))


def turn(carried):
    key, state, finished, moves = carried
    key, for_moves, for_steps = jax.random.split(key, 3)
    columns = jax.random.categorical(for_moves, jnp.where(state.legal_action_mask, 0, -jnp.inf))
    state = step(state, columns, jax.random.split(for_steps, BATCH))
    return key, state, finished + state.terminated.sum(), moves + BATCH


@jax.jit
def play(games):
    key = jax.random.key(0)
    start = key, jax.vmap(game.init)(jax.random.split(key, BATCH)), 0, 0
    return jax.lax.while_loop(lambda carried: carried[2] < games, turn, start)[2:]


games = int(sys.argv[1])
finished, moves = map(int, play(games))
# The last turn may finish a few more than were asked for.
print(json.dumps([{"games": min(finished, games), "mean_turns": moves / finished}]))
