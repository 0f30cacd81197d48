"""Turning scikit-learn's kinds of ``random_state`` into one whole number."""

from numbers import Integral

import numpy as np

from mapcore.errors import InputError, check_count

MAX_SEED = 2**32 - 1

RandomState = int | np.random.RandomState | np.random.Generator | None


def as_seed(random_state: RandomState, name: str = "random_state", most: float = MAX_SEED) -> int:
    """Return a whole number as it is, or draw one from a generator.

    None draws from NumPy's global generator, as in scikit-learn. Call it once for each fit:
    one number can be shared among threads, blocks and processes, and saved.

    >>> as_seed(7)
    7
    >>> as_seed(np.random.default_rng(0)) == as_seed(np.random.default_rng(0))
    True
    """
    if isinstance(random_state, Integral) and not isinstance(random_state, bool):
        check_count(name, random_state, 0, most)
        return int(random_state)
    # Drawn seeds stay well below the largest, so that a caller may count up from one.
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**31 - 1))
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int((random_state or np.random).randint(2**31 - 1))
    raise InputError(
        f"{name}={random_state!r} is not known. "
        "Give a whole number, a NumPy random generator or None."
    )
