"""Expectations, and sums of opaque terms."""
