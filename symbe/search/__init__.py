"""Finds derivations and witnesses for the kernel to check. It is untrusted: a bug here costs an "unknown".

    decide      the order in which things are tried, and the verdict; `narration` tells a proof in words
    prover      goals by their logical form, in a `scope`, down to `leaves` that an oracle closes
    moments     expectations and independence; `vectors` has norms and matrices; `objects` has functions and suprema
    analysis    normal forms, cases and derivatives; `descent` plans which derivative to take
    sums        sums, products and integrals of explicit terms
    constants   the constant of `<~`, from `templates`, a maximum, or `scales`; `differences` sizes what cancels
    models      points that meet the premises; `points` finds the rare ones
    paths       points that move to infinity; `escapes` is the menu for logarithms and exponentials
    spaces      witnesses with random variables, vectors or matrices
    recursions  sequences: induction, the classical lemmas, and witnesses that vary
    workers     many claims at once, in processes that can be stopped

`clouds`, `isolating`, `rearranging` and `relevance` make the guesses that all of these use.
"""
