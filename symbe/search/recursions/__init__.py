"""Claims about sequences that a `forall` ties to their earlier terms.

reading      the recursions among the premises
indices      one spelling for each index, so that `x(k - 1 + 1)` meets `x(k)`
knowledge    the instances of the premises that bear on a goal
steps        one step: a scalar inequality, in which each term of a sequence is a name
induction    a `forall`, from its first cases and its step
telescoping  the invariant that sums a recursion
classical    the lemmas of the table that fit a recursion
proofs       the order in which these are tried

trajectories   witnesses that follow a recursion with equality
closed_forms   witnesses by a formula in the index
unknowns       witnesses with unknown numbers in them
witnesses      what these share, with the check by the kernel
refuting       the order in which they are tried
"""
