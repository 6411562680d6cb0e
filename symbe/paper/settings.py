"""What-if settings: another value for a cited constant, or a fixed value for a variable."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from symbe.errors import InputError, suggestion
from symbe.language.reading import Formula, Reader
from symbe.language.terms import Term, number
from symbe.paper.authoring import Paper


@dataclass(frozen=True)
class Settings:
    constants: dict[str, Term] = field(default_factory=dict)
    variables: dict[str, Term] = field(default_factory=dict)


def read_settings(paper: Paper, given: Mapping[str, Formula] | None) -> Settings:
    variables = {name for result in paper.results for name in result.names - result.local - result.sorts.structured}
    settings = Settings()
    for key, formula in (given or {}).items():
        name = str(key)
        if name not in paper.constants and name not in variables:
            known = [*paper.constants, *variables]
            raise InputError(f"the paper has no constant or variable {name}.{suggestion(name, known)}")
        value = Reader().term(formula).rational
        if value is None:
            raise InputError(f"{name} can be set to a rational number, and {formula} is not one")
        (settings.constants if name in paper.constants else settings.variables)[name] = number(value)
    return settings
