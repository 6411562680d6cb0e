"""Orders of expressions. Sympy proposes, rays filter, and only what the kernel then proves is reported.

order, balance    the two tasks; `questions` reads what they are asked and `answers` holds what they find
advice            on a `refutation` of `<~`: its `shortfall`, and the `fixes` that make it true
holder            the same for a step with the wrong exponents in Hölder's inequality
setting, rays     assumptions with the prover under them; paths to the edges of their domain
simplest          the search among the `candidates` for a simpler form
regimes           the ranges of the parameters in which one term dominates
closed            orders without sums or sequences, from the `estimates` of sums, products and integrals
unrolled          an expression with the guessed `solutions` of recursions in place of their terms
optimum, choices  the best values of free parameters; the value at which two terms cross
algebra, writing  terms as sympy expressions, and back as a statistician writes them
"""
