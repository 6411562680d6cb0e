"""Expectations, conditional ones too, and finite sums of opaque terms.

goals         what to try on a goal, and in which turn; `orders` does so for `<~`
lifting       an inequality between means or sums, from the same between variables or terms
summands      one term of a sum, and from it all of them
pointwise     inequalities at one outcome, with calculus if need be
normal        each mean as a polynomial in simpler ones, by linearity (`polynomials`), independence and conditioning
holder        Hölder's inequality, with its exponents solved for (`monomials`); Markov's and Lyapunov's are cases of it
majorants     larger variables and larger terms; `tangents` has Jensen's inequality
bounds        what the premises bound; `definitions`, what they define; `factoring` has the linear parts of a product
classical     where the table's lemmas apply; `tails` has those on tails and Orlicz norms
independence  what is measurable, independent or equal in law
finiteness    that a moment is finite; `growth` says when samples rule that out
"""
