"""Prints pgx's random connect-four games a second, on one core, at its best batch size."""

import os
import time

if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
os.environ["JAX_PLATFORMS"] = "cpu"

import jax
import jax.numpy as jnp
import pgx

game = pgx.make("connect_four")


def games_per_second(batch):
    @jax.jit
    def play(key):
        def turn(carried):
            key, state = carried
            key, own = jax.random.split(key)
            moves = jax.random.categorical(own, jnp.where(state.legal_action_mask, 0, -jnp.inf))
            return key, jax.vmap(game.step)(state, moves)

        start = key, jax.vmap(game.init)(jax.random.split(key, batch))
        return jax.lax.while_loop(lambda c: ~c[1].terminated.all(), turn, start)[1].terminated

    assert play(jax.random.key(0)).all()
    rates = []
    for seed in range(1, 6):
        key, began = jax.random.key(seed), time.perf_counter()
        play(key).block_until_ready()
        rates.append(batch / (time.perf_counter() - began))
    return max(rates)


print(max(map(games_per_second, [64, 256, 1024, 4096, 16384])))
