"""Sums, products and integrals of explicit terms.

weights     sequences and densities of known total, and how well each fits a summand
comparing   orders, by comparison with a weight
estimates   bounds with the right constant: closed forms, antiderivatives, and products as exponentials
ranges      splitting, shifting and reversing; `limits` passes to an infinite range, `numbers` bounds closed terms
guesses     terms of about the same size, for samples; `primitives` guesses antiderivatives
goals       which of these a goal or an order calls for
"""
