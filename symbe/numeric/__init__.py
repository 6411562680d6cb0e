"""Evaluation and sampling. This is evidence, independent of the kernel, and never a proof."""
