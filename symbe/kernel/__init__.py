"""The only code that can say "proved" or "refuted".

    meaning      what a claim asserts: its hypotheses, and when a term is defined
    facts        the sealed `Fact`, and the rules of logic
    oracles      rules that ask an enclosure (intervals, box) or z3 (smt, sizes, logarithms)
    identities   a term equals its normal form (quotients); `equality` puts equals for equals
    calculus     the sign of a derivative; `integrals` compares an integral with one
    asymptotics  what holds eventually on a path (series)
    axioms       rules for monotone operators, norms and sums
    expectations  linearity, the tower rule, Hölder; `independence`; `integrability`, by the form of a variable
    vectors      inner products, by their algebra (bilinear, canonical); `matrices` has norms, eigenvalues and inverses
    quantifiers  every real number or vector, and suprema
    induction    over the integers
    lemmas       the textbook's, as data
    witness      a concrete model, and what it must satisfy
    instances    a witness against one instance of a quantified claim
    verdicts     the last check, against the claim as the user wrote it

A rule that does not apply raises `Refused`. Nothing here searches or samples.
"""
