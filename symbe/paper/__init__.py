"""Papers: results, chains and repairs, and the rates and constants derived from them.

parts, authoring   what a proof module writes; `chains`, `defining` and `using` record its compound lines
values, arbitrary  the values at which a result is used; what a line inside `for_any` says outside it
loading, settings  find a paper; read what-if values
checking, report   each step as a claim for the kernel, and the status of each result
algebra, deriving  each premise's own bound, carried through the chain by `elimination`
orders, tables     the simplest form and the best choice; rates and the ledger of constants
"""
