"""Functions, suprema and definitions, known by their stated properties.

matching    the values at which a universal premise speaks of given terms
instances   learns those instances; `spelling` makes equal terms the same term
"""
