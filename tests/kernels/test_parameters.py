import pytest

from playout.kernels import InputError, parameter
from playout.kernels.parameters import Configurable


@pytest.mark.parametrize(
    ("limits", "wanted"),
    [
        ({"high": 10}, "a whole number, at most 10"),
        ({"high": 0}, "a whole number, at most 0"),
        ({"low": 12}, "a whole number, at least 12"),
        ({"low": 0, "high": 10}, "a whole number from 0 to 10"),
        ({"choices": (3, 5)}, "3 or 5"),
    ],
)
def test_a_refusal_names_the_bound(limits, wanted):
    class Heap(Configurable):
        size: int = parameter(help="stones", **limits)

    with pytest.raises(InputError, match=f"size must be {wanted}, not 11"):
        Heap(size=11)
