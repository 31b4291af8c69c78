"""One module for each subcommand. Each imports its work late, so that `--help` stays quick."""
