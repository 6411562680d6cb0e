"""The functions of a witness, as a user sees them."""

from collections.abc import Callable
from typing import Any

from symbe.kernel.interpretations import Interpreted
from symbe.kernel.verdicts import Certificate
from symbe.kernel.witness import Witness
from symbe.language.claims import Claim
from symbe.language.parser import parse
from symbe.language.terms import ARROW, Indexed, Term, fresh_name, substitute, variable
from symbe.search.rearranging import tidy

Record = dict[str, Any]


def shown(certificate: Certificate, witness: Witness, describe: Callable[[Claim, Witness], Record]) -> Record:
    """Each function joins the `values`, with the coefficients that are plain numbers written into its formula."""
    if not isinstance(certificate, Interpreted):
        return describe(certificate.claim, witness)
    record, own = describe(certificate.concrete.claim, witness), certificate.claim.names
    scalars = record["path" if "path" in record else "point"]
    coefficients = {name: parse(scalars.pop(name)).term for name in scalars.keys() - own}
    formulas = certificate.interpretation.formulas
    functions = dict(_entry(name, formulas[name], coefficients, own) for name in sorted(formulas))
    return {**record, "values": functions | record.get("values", {})}


def _entry(name: str, formula: Indexed, coefficients: dict[str, Term], taken: frozenset[str]) -> tuple[str, str]:
    names: dict[str, Term] = {}
    for argument, stem in zip(formula.arguments, "xyz" + "w" * len(formula.arguments), strict=False):
        fresh = fresh_name(stem, formula.names | taken | {x.leaf.removeprefix(ARROW) for x in names.values()})
        names[argument] = variable(ARROW * argument.startswith(ARROW) + fresh)
    body = tidy(substitute(formula.body, {**coefficients, **names}))
    return str(Term("apply", tuple(names.values()), name)), str(body)
