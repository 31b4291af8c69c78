"""Whole `synthesize` and `bound` commands."""

from benchmarks.measure import report_command

COMMANDS = {
    "synthesize consensus strategy-proofness --family owa --reviewers 4": 10,
    "synthesize consensus strategy-proofness consistency --family owa --reviewers 4": 10,
    "synthesize consensus consistency --family owa": 10,
    "synthesize anonymity consensus --family weighted --reviewers 3": 10,
    "synthesize consensus consistency strategy-proofness --family any --scale 0..2 --reviewers 2": 10,
    "synthesize consensus strategy-proofness --family owa --reviewers 8": 60,
    "bound mean --delta 0.2 --scale 0..1 --reviewers 20..20 --papers 1": 10,
    "bound mean --delta 0.2 --scale 0..1 --reviewers 20..20 --papers 3": 10,
    "bound left-median --delta 1": 10,
    "bound mean --delta 1": 10,
}


def main() -> None:
    for command, target in COMMANDS.items():
        report_command(*command.split(), target=target, exit_codes=(0,))
