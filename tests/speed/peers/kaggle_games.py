"""GAMES BOT: a ConnectX agent plays itself under Kaggle's own runner."""

import contextlib
import json
import runpy
import sys

games, bot = sys.argv[1:]
agent = runpy.run_path(bot)["agent"]
with contextlib.redirect_stdout(sys.stderr):  # it lists the environments that it cannot load
    import kaggle_environments

    rewards = kaggle_environments.evaluate("connectx", [agent, agent], num_episodes=int(games))
print(json.dumps([{"games": len(rewards), "forfeits": sum(None in pair for pair in rewards)}]))
