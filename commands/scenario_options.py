"""The options that ask what would happen on a changed cluster."""

from typing import Annotated

import typer

MOST_SEEDS = 1000

Repack = Annotated[bool, typer.Option("--repack", help="Lift the movable pods and place them again.")]
WithoutNodes = Annotated[
    list[str] | None,
    typer.Option(metavar="SELECTOR", help="Take away these nodes, by label selector or names. Repeatable."),
]
AddNodes = Annotated[list[str] | None, typer.Option(metavar="NAME=COUNT", help="Add copies of a node. Repeatable.")]
Seeds = Annotated[
    int, typer.Option(metavar="N", min=1, max=MOST_SEEDS, help="Try this many seeds, counting up from --seed.")
]
By = Annotated[
    str | None,
    typer.Option(metavar="LABEL", help="With --repack, count nodes by this label. Default: a well-known pool label."),
]
