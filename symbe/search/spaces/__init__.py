"""Witnesses with random variables, vectors and matrices.

roles      what the premises ask of each name: to be independent, to be known, to be adapted
layouts    the shapes that are worth a try, simplest first
equations  meet the equations among the premises by solving them
systems    the premises in one shape, in the variables that are left
margins    by how much a formula holds, at many points at once
climbing   find a point, and make it simple
scaling    find a path
finding    the order of the attempts
"""
