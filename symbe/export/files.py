"""Write a set of files so that none is left half written, and none of the user's own is lost."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from symbe.errors import InputError

MARK = "% Written by symbe."


def _require_replaceable(folder: Path, names: Iterable[str]) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: not a folder")
    for target in (folder / name for name in names):
        if target.exists() and not (target.is_file() and target.read_bytes().startswith(MARK.encode())):
            raise InputError(
                f"{target}: symbe did not write this, and will not replace it. Move it, or choose another folder"
            )


def write_all(folder: Path, files: Mapping[str, str]) -> list[Path]:
    """Every file is written in full beside its place before any is moved there."""
    try:
        _require_replaceable(folder, files)
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix=".symbe") as staging:
            for name, text in files.items():
                Path(staging, name).write_text(text, encoding="utf-8")
            for name in files:
                os.replace(Path(staging, name), folder / name)
    except OSError as error:
        raise InputError(f"{folder}: cannot write there: {error.strerror}") from None
    return [folder / name for name in files]
