"""A claim's formulas in a layout."""

from symbe.kernel.facts import require
from symbe.kernel.meaning import defined, unfolded
from symbe.kernel.witness.definitions import where_defined
from symbe.kernel.witness.flattening import flattened
from symbe.kernel.witness.layout import Layout
from symbe.language.claims import Claim
from symbe.language.operators import DECLARATIONS
from symbe.language.terms import TRUE, Term, all_of, both, equal, variable


class Shape(Layout):
    def flat(self, formula: Term) -> Term:
        """That an unfolded formula holds almost surely, in the variables of the tables."""
        return flattened(self, formula)

    def hypotheses(self, claim: Claim) -> Term:
        """That the variables are a model of the claim's premises."""
        names = frozenset[str]().union(*[definition.names for definition in self.defined.values()])
        require(names <= claim.names, "a definition has a name that the claim lacks")
        chances = [chance > 0 for source in self.sources for chance in self.chances(source)]
        fixed = [equal(variable(name), value) for name, value in self.fixed.items()]
        domains = [self.flat(where_defined(definition)) for definition in self.defined.values()]
        return all_of([*chances, *fixed, *domains, *map(self._premise, claim.premises)])

    def _premise(self, premise: Term) -> Term:
        if premise.op not in DECLARATIONS:
            premise = self.at_fixed(unfolded(premise))
            return self.flat(both(defined(premise), premise))
        return premise.args[0] > 0 if premise.op == "constant" else TRUE
