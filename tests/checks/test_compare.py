import numpy as np
import pytest

from cs4786lib import checks
from cs4786lib.checks import compare
from cs4786lib.checks.failure import Failure


def hint_of(check, *arguments, **options):
    with pytest.raises(Failure) as caught:
        check(*arguments, "general", **options)
    return caught.value.hint


def test_close_names_the_mistake_that_matches():
    mistakes = {"doubled": [2, 4], "summed": 3}
    checks.close((1, 2 + 1e-9), [1, 2], "general", mistakes=mistakes)
    assert hint_of(checks.close, [2, 4], [1, 2], mistakes=mistakes) == "doubled"
    assert hint_of(checks.close, 3, [1, 2], mistakes=mistakes) == "summed"
    assert hint_of(checks.close, [1, 3], [1, 2], mistakes=mistakes) == "general"


@pytest.mark.parametrize(
    ("got", "cause"),
    [
        (1, "shape"),
        ([[1], [1]], "shape"),
        ([1, np.nan], "NaN"),
        ([1, [1]], "numbers"),
        ([1, 1j], "complex"),
    ],
)
def test_close_never_broadcasts_or_lets_nan_through(got, cause):
    assert cause in hint_of(checks.close, got, [1, 1])


def test_only_whole_columns_may_change_sign():
    checks.close_up_to_sign([[-1, 2], [-3, 4]], [[1, 2], [3, 4]], "general")
    assert hint_of(checks.close_up_to_sign, [[-1, 2], [3, 4]], [[1, 2], [3, 4]]) == "general"


def test_partitions_may_be_renamed_but_not_split_or_merged():
    checks.same_partition([7, 7, 2, 0], [0, 0, 1, 2], "general")
    for wrong in [0, 0, 1, 1], [0, 1, 2, 3], [0, 1, 1, 2]:
        assert hint_of(checks.same_partition, wrong, [0, 0, 1, 2]) == "general"


def test_frequencies_accept_fair_draws_and_catch_biased_ones():
    p = [0.1, 0.0, 0.9]
    for seed in range(200):
        checks.frequencies(np.random.default_rng(seed).choice(3, 1000, p=p), p, "general")
    assert hint_of(checks.frequencies, [0] * 200 + [2] * 800, p) == "general"
    assert hint_of(checks.frequencies, [0] * 100 + [2] * 899 + [1], p) == "general"


def test_frequencies_are_fair_to_rare_outcomes():
    """Seven of 700 at a chance of 1 in 750 happen by luck once in 19,000 tries; 15 do not."""
    p = [749 / 750, 1 / 750]
    checks.frequencies([0] * 693 + [1] * 7, p, "general")
    assert hint_of(checks.frequencies, [0] * 685 + [1] * 15, p) == "general"


def test_coins_must_be_independent_and_come_from_rng():
    p, elsewhere = [0.5, 0.5, 0.5, 0.5], np.random.default_rng(1)
    checks.coins(lambda rng: rng.random(4) < 0.5, p, "general")
    checks.coins(lambda rng: rng.binomial(1, [[0.2], [0.9]]), [[0.2], [0.9]], "general")
    assert hint_of(checks.coins, lambda rng: rng.permutation([0, 0, 1, 1]), p) == "general"
    assert "rng" in hint_of(checks.coins, lambda _: elsewhere.random(4) < 0.5, p)
    assert "rng" in hint_of(checks.coins, lambda _: np.random.default_rng(1).random(4) < 0.5, p)


def test_parts_may_come_in_a_tuple_a_list_or_an_array():
    for holder in tuple, list, np.array:
        assert checks.parts(holder([1, 2]), "a", "b") == (1, 2)
    for wrong in np.array(1), np.ones(3), {1, 2}, "ab":
        with pytest.raises(Failure, match="Return 2 values"):
            checks.parts(wrong, "a", "b")


@pytest.mark.parametrize("holder", [np.asarray, np.ndarray.tolist])
def test_single_precision_is_allowed_its_error_for_the_rest_of_its_test(holder):
    turn = np.array([[0.6, -0.8], [0.8, 0.6]])
    with compare.one_test():
        W = checks.shape(holder(turn.astype(np.float32)), (2, 2))
        checks.close(W.T @ turn, np.eye(2), "general")
        checks.close(W - turn, np.zeros((2, 2)), "general")
        assert "float32" in hint_of(checks.close, W + 1e-4, turn)
        assert "general" in hint_of(checks.close, W - turn, np.zeros((2, 2)), atol=0)
    assert hint_of(checks.close, W.T @ turn, np.eye(2)) == "general"


def test_round_numbers_are_no_sign_of_single_precision():
    with compare.one_test():
        checks.shape([0.5, 0.375, 1e6], (3,))
        assert hint_of(checks.close, 400_001.0, 400_000, rtol=0) == "general"
        assert "float16" in hint_of(checks.close, np.float16(1), 1)
