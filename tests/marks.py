import pytest


def slow_after(count, cases):
    """For `parametrize`: a plain `pytest` runs the first `count` cases, and the others are marked slow."""
    rows = [case if isinstance(case, tuple) else (case,) for case in cases]
    return [pytest.param(*row, marks=[pytest.mark.slow] if n >= count else []) for n, row in enumerate(rows)]
