from typing import Annotated

import typer

from symagg.cli.output import JsonFlag, Progress, finish


def prove(
    prefixes: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID-PREFIX]...", help="Such as thm-3.4 or opinion. Default: every claim."),
    ] = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show every step.")] = False,
    timeout: Annotated[float, typer.Option(help="Seconds for each claim.")] = 120,
    as_json: JsonFlag = False,
) -> None:
    """Prove or refute the claims of the papers, and the lemmas that the search rests on."""
    from symagg.claims import proving

    finish(proving.prove(*prefixes or [], verbose=verbose, timeout=timeout, progress=Progress()), as_json)
