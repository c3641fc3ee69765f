"""Where the files that ship with Earmark are."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# The folder with Snakefile, workflow/ and config/: inside the package in a wheel, above it in a checkout.
PROJECT = PACKAGE / "_project" if (PACKAGE / "_project").is_dir() else PACKAGE.parents[1]
