"""Functions, suprema and definitions, known by their stated properties.

goals         what the prover calls
instances     learns the instances of universal premises: by `matching` their terms, or at special `places`
spelling      makes equal terms the same term
definitions   unfolds a name or a function, and ties the values of a function at equal arguments
suprema       the least bound, and finiteness; `bounds` guesses a bound that is free of a variable
degrees       a finite moment, from what the premises say of its parts
heredity      induction, for being integrable or adapted
models        witnesses, with a formula from the `menu` for each function
"""
