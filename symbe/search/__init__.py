"""Finds derivations and witnesses for the kernel to check. It is untrusted: a bug here costs an "unknown".

decide     the order in which things are tried, and the verdict
prover     goals by their logical form; `relevance` picks premises and `lifting` enters sums and expectations
constants  the constant of `<~`
models     points; `paths` moves them to infinity
workers    many claims at once, in processes that can be stopped
"""
