"""One module a subcommand. They import heavy things only when called, so `--help` is quick."""
