"""Each bot's own world: its files, modules, working folder, keyboard and generators."""
