"""Sums, products and integrals of explicit terms.

goals       which method a goal or an order calls for
orders      what `<~` means here, and the logic of its constants
comparing   orders, by comparison with a weight
weights     sequences and densities of known total; `peaks` has those that follow the summand's own form
ratios      a term against its weight, one factor at a time; `monomials` reads the factors
extremes    a term over a block of its index, by monotonicity
estimates   bounds with the right constant: closed forms, antiderivatives, and products as exponentials
halves      a convolution, from its two halves
ranges      splitting, shifting and reversing; `limits` passes to an infinite range, `numbers` bounds closed terms
guesses     terms of about the same size, for samples; `primitives` guesses antiderivatives
"""
