"""Checked papers and tables as JSON, as plain text and as LaTeX."""
