"""Find a paper: in a Python file or package, or installed under the entry point group `symbe.papers`."""

import importlib.util
import sys
import traceback
from importlib.machinery import SourceFileLoader
from importlib.metadata import distribution, entry_points
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

from symbe.errors import InputError
from symbe.paper.authoring import Paper

_GROUP = "symbe.papers"
_loads = count()


def load_paper(source: Paper | str | Path | None = None) -> Paper:
    """`source` is a path or the name of an installed paper; by default, the one that comes with symbe.

    A proof module is a program, and loading it runs it.
    """
    if isinstance(source, Paper):
        return source
    if source is not None and Path(source).exists():
        return _paper_in(Path(source))
    installed = distribution("symbe").entry_points if source is None else entry_points(name=str(source))
    for entry in installed.select(group=_GROUP):
        paper: Paper = entry.load()
        return paper
    raise InputError(f"{source}: no such file, folder or installed paper")


def _paper_in(path: Path) -> Paper:
    file = (path / "__init__.py" if path.is_dir() else path).resolve()
    if file.suffix.lower() != ".py" or not file.is_file():
        raise InputError(f"{path}: a paper is a .py file, or a folder with __init__.py")
    try:
        module = _run(file)
    except SyntaxError as error:
        raise InputError(f"{error.filename or path}, line {error.lineno or 1}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _belongs(Path(frame.filename), file)]
        place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else str(path)
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"{place}: {cause}") from None
    papers = list({id(value): value for value in vars(module).values() if isinstance(value, Paper)}.values())
    if len(papers) != 1:
        raise InputError(f"{path}: expected one Paper(...) at the top level, found {len(papers)}")
    return papers[0]


def _belongs(frame: Path, file: Path) -> bool:
    return frame == file or frame.parent == file.parent or (file.stem == "__init__" and file.parent in frame.parents)


def _run(file: Path) -> ModuleType:
    """Under a name of its own, so that an edited copy of an installed paper is not taken for that paper.

    No bytecode is kept: it would hide an edit of the same length made within the same second.
    """
    name = f"_symbe_paper_{next(_loads)}"
    loader: Any = SourceFileLoader(name, str(file))  # also for a suffix in capitals
    spec = importlib.util.spec_from_file_location(name, file, loader=loader)
    if spec is None or spec.loader is None:
        raise InputError("Python cannot import it")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    writes, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.append(str(file.parent))
    try:
        spec.loader.exec_module(module)
    finally:
        sys.dont_write_bytecode = writes
        sys.path.remove(str(file.parent))
    return module
