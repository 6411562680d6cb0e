"""Expectations, conditional ones too, and finite sums of opaque terms.

goals         what to try on a goal or an order, and in which turn
lifting       an inequality between means or sums, from the same between variables or terms
pointwise     inequalities at one outcome, with calculus if need be
normal        each mean as a polynomial in simpler ones, by linearity (`polynomials`), independence and conditioning
holder        Hölder's inequality, with its exponents solved for (`monomials`); Markov's and Lyapunov's are cases of it
majorants     larger variables and larger terms; `tangents` has Jensen's inequality
classical     where the table's lemmas apply; `tails` has those on tails and Orlicz norms
independence  what is measurable, independent or equal in law
finiteness    that a moment is finite; `growth` says when samples rule that out
"""
