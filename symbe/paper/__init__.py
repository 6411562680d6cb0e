"""Papers: results, chains and repairs, and the rates and constants derived from them.

parts, authoring   what a proof module writes; `chains` and `using` record its two compound lines
loading, settings  find a paper; read what-if values
checking, report   each step as a claim for the kernel, and the status of each result
algebra, deriving  each premise's own bound, carried through the chain by `elimination`
orders, tables     the simplest form and the best choice; rates and the ledger of constants
"""
