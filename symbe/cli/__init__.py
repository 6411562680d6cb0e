"""The command line: `commands` calls the API, `claim_files` reads JSON Lines, and `display` prints."""

from symbe.cli.commands import main

__all__ = ["main"]
