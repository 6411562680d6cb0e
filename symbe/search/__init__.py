"""Finds derivations and witnesses for the kernel to check. It is untrusted: a bug here costs an "unknown".

    decide      the order in which things are tried, and the verdict; `narration` tells a proof in words
    prover      goals by their logical form, in a `scope`, down to `leaves` that an oracle closes
    lifting     into sums and expectations
    analysis    normal forms, cases and derivatives; `descent` plans which derivative to take
    sums        sums, products and integrals of explicit terms; `recursions` has sequences
    constants   the constant of `<~`, from `templates`, a maximum, or `scales`; `differences` sizes what cancels
    models      points that meet the premises; `points` finds the rare ones
    paths       points that move to infinity; `escapes` is the menu for logarithms and exponentials
    recursions  sequences: induction, the classical lemmas, and witnesses that vary
    workers     many claims at once, in processes that can be stopped

`clouds`, `isolating`, `rearranging` and `relevance` make the guesses that all of these use.
"""
