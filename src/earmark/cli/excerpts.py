"""The options that choose which part of each recording is heard."""

from typing import Annotated

import typer

BandOption = Annotated[
    tuple[float, float] | None,
    typer.Option(
        "--band",
        metavar="LOW HIGH",
        help="Hear only these frequencies, in Hz. A band beyond hearing is slowed or sped into it.",
    ),
]
SkipOption = Annotated[
    float,
    typer.Option(
        "--skip", metavar="SECONDS", help="Ignore each recording's start, such as a calibration tone."
    ),
]
