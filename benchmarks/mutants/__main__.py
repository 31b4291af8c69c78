import argparse
from pathlib import Path

from benchmarks import mutants

parser = argparse.ArgumentParser("python -m benchmarks.mutants", description=mutants.__doc__)
parser.add_argument("parts", nargs="*", help=f"of {', '.join(mutants.PARTS)}")
parser.add_argument("--sample", type=int, default=mutants.SAMPLE, help="how many mutants of the rest")
parser.add_argument("--matching", default="", help="only those whose description has this text")
parser.add_argument("--seconds", type=float, default=mutants.SECONDS, help="of tests for each mutant")
parser.add_argument("--log", type=Path, help="a file to resume from and to add to")
parser.add_argument(
    "--lemmas", action="store_true", help="flip each sign in the encodings, and ask the lemmas"
)
options = parser.parse_args()
if unknown := [each for each in options.parts if each not in mutants.PARTS]:
    parser.error(f"no part is named {unknown[0]}; choose from {', '.join(mutants.PARTS)}")
if options.lemmas:
    from benchmarks.mutants import signs

    signs.report(options.matching)
else:
    mutants.main(options.parts, options.sample, options.matching, options.seconds, options.log)
