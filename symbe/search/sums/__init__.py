"""Sums, products and integrals of explicit terms.

weights     sequences and densities of known total, and how well each fits a summand
comparing   orders, by comparison with a weight
estimates   bounds with the right constant: closed forms, antiderivatives, and products as exponentials
goals       which of these a goal or an order calls for
"""
