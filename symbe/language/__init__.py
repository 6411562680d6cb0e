"""Terms, relations and assumptions, to and from text, LaTeX and sympy."""
