import numpy as np
import pytest

from mapcore import InputError
from mapcore.seeds import as_seed


@pytest.mark.parametrize("make", [np.random.default_rng, np.random.RandomState])
def test_a_generator_is_drawn_from(make):
    generator = make(3)
    first, second = as_seed(generator), as_seed(generator)
    assert first == as_seed(make(3)) != second


def test_none_gives_fresh_seeds():
    assert len({as_seed(None) for _ in range(5)}) > 1


@pytest.mark.parametrize("wrong", ["1", 1.5, True, -1, 2**32])
def test_anything_else_is_refused(wrong):
    with pytest.raises(InputError, match="random_state"):
        as_seed(wrong)
