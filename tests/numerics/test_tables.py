"""Missing values in every guise, and tables whose columns have names."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from cs4786lib.numerics import inputs

pd = pytest.importorskip("pandas")

GUISES = {
    "nan": [1, np.nan, 0],
    "None": [1, None, 0],
    "NA in a list": [1, pd.NA, 0],
    "masked": np.ma.masked_equal([1, -9999, 0], -9999),
    "masked, but plausible": np.ma.array([1, 1, 0], mask=[0, 1, 0]),
    "duration": np.array([1, "NaT", 0], "timedelta64[D]"),
    "nullable integers": pd.Series([1, None, 0], dtype="Int64"),
    "nullable booleans": pd.Series([1, None, 0], dtype="boolean"),
    "category": pd.Series([1, None, 0], dtype="category"),
}


@pytest.mark.parametrize("guise", GUISES)
@pytest.mark.parametrize("check", [inputs.as_floats, inputs.as_labels, inputs.as_bits])
def test_a_missing_number_is_named(check, guise):
    with pytest.raises(ValueError, match=r"y\[1\] is"):
        check(GUISES[guise], "y")


@pytest.mark.parametrize("blank", [np.nan, None, pd.NA, pd.NaT, ""])
@pytest.mark.parametrize("form", [list, np.array, pd.Series])
def test_a_missing_label_is_no_class(form, blank):
    with pytest.raises(ValueError, match=r"y\[1\] is missing"):
        inputs.as_labels(form(["a", blank, "b"]))


def test_masks_are_seen_in_a_list_of_rows_and_an_empty_mask_does_no_harm():
    X = np.ma.masked_equal([[1, 2], [3, -1]], -1)
    with pytest.raises(ValueError, match=r"X\[1, 1\] is missing"):
        inputs.as_points(list(X))
    assert_array_equal(inputs.as_points(X[:1]), [[1, 2]])


@pytest.mark.parametrize(
    "column", [[1, np.nan], [1, "Ithaca"], [1, pd.NA], pd.array([1, None], "Int64"), [1, np.inf]]
)
def test_an_error_names_the_column(column):
    with pytest.raises(ValueError, match=r"X\[1, 1\], in column 'city', is"):
        inputs.as_points(pd.DataFrame({"age": [30, 40], "city": column}))


def test_columns_are_matched_by_name_or_refused():
    table = pd.DataFrame({"b": [2], "extra": ["text"], "a": [1]})
    assert_array_equal(inputs.as_points(table, names=("a", "b")), [[1, 2]])
    with pytest.raises(ValueError, match="X has no column 'c'"):
        inputs.as_points(table, names=("a", "c"))
    with pytest.raises(ValueError, match="Two columns are called 'a'"):
        inputs.as_points(pd.DataFrame([[1, 2, 3]], columns=list("aab")), names=("b", "a"))


def test_columns_without_names_go_by_position():
    for X in [[1, 2]], pd.DataFrame([[1, 2]]):
        assert_array_equal(inputs.as_points(X, names=("b", "a")), [[1, 2]])


def test_rounding_in_a_table_of_pairs_is_mended():
    X = np.random.default_rng(0).normal(size=(60, 30))
    U = X / np.linalg.norm(X, axis=1, keepdims=True)
    D = inputs.as_distances(1 - U @ U.T)
    assert D.min() == 0 and not D.diagonal().any()
    A = inputs.as_adjacency(np.abs(np.corrcoef(X, dtype=np.float32)))
    assert_array_equal(A, A.T)
