"""A small interior-point method in floats, on many problems at once. Its answers are guesses."""

from typing import Any

import numpy as np

Array = Any
TOLERANCE = 2e-7
_MAX_STEPS, _GAP = 45, 1e-9


def _step(matrix: Array, change: Array, vector: Array, shift: Array) -> Array:
    """How far each pair can move and stay well inside its cone."""
    root = np.linalg.inv(np.linalg.cholesky(matrix))
    worst = np.minimum(np.linalg.eigvalsh(root @ change @ root.mT)[:, 0], (shift / vector).min(1))
    return 0.95 / np.maximum(-worst, 0.95)


def deepest(blocks: Array, lines: Array) -> Array | None:
    """For each problem, a point `z`, with `z[0] == 1`, well inside a set; None if some problem seems to have none.

    The set is where `sum of z[i]*blocks[i]` is positive semidefinite and `sum of z[i]*lines[i] >= 0`. It is bounded.
    """
    count, _, size, _ = blocks.shape
    eye, order = np.broadcast_to(np.eye(size), (count, size, size)), size + lines.shape[2]
    a = np.concatenate([blocks[:, 1:], -eye[:, None]], 1)  # the last unknown is the depth
    b = np.concatenate([lines[:, 1:], -np.ones_like(lines[:, :1])], 1)
    flat, y = a.reshape(count, -1, size * size), np.zeros(a.shape[:2])
    y[:, -1] = np.minimum(np.linalg.eigvalsh(blocks[:, 0])[:, 0], lines[:, 0].min(1)) - 1
    big_x, x, centring = eye / order, np.ones_like(lines[:, 0]) / order, np.full(count, 0.3)
    for _ in range(_MAX_STEPS):
        big_s = blocks[:, 0] + (y[:, None] @ flat).reshape(eye.shape)
        s = lines[:, 0] + (y[:, None] @ b)[:, 0]
        gap = (big_x * big_s).sum((1, 2)) + (x * s).sum(1)
        is_open = gap > np.maximum(_GAP, abs(y[:, -1]) / 4)
        if not is_open.any() or (~is_open & (y[:, -1] < -TOLERANCE)).any():
            break
        try:
            inverse, target = np.linalg.inv(big_s), centring * gap / order
            scaled = (big_x[:, None] @ a @ inverse[:, None]).reshape(flat.shape)
            system = scaled @ flat.mT + (b * (x / s)[:, None]) @ b.mT
            right = target[:, None, None] * (flat @ inverse.reshape(count, -1, 1) + b @ (1 / s)[..., None])
            right[:, -1] += 1
            system += 1e-15 * system * np.eye(system.shape[1])
            dy = np.linalg.solve(system, right).mT * is_open[:, None, None]
            big_ds, ds = (dy @ flat).reshape(eye.shape), (dy @ b)[:, 0]
            big_dx = target[:, None, None] * inverse - big_x - big_x @ big_ds @ inverse
            big_dx, dx = (big_dx + big_dx.mT) / 2, target[:, None] / s - x - x * ds / s
            primal, dual = _step(big_x, big_dx, x, dx) * is_open, _step(big_s, big_ds, s, ds)
        except np.linalg.LinAlgError:
            break
        big_x, x = big_x + primal[:, None, None] * big_dx, x + primal[:, None] * dx
        y, centring = y + dual[:, None] * dy[:, 0], np.clip((1 - np.minimum(primal, dual)) ** 2, 0.03, 0.6)
    return np.concatenate([np.ones((count, 1)), y[:, :-1]], 1) if (y[:, -1] > -TOLERANCE).all() else None
