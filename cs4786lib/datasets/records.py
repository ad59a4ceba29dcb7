"""Tables with many columns of mixed kinds. Most loaders return a dict of columns by name."""

import csv
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cs4786lib.datasets.dataset import read_table
from cs4786lib.numerics.inputs import Floats, Ints


def ames() -> dict[str, NDArray]:
    """2,930 house sales in Ames, Iowa, from 2006 to 2010. ``Sale_Price`` is in dollars.

    >>> ames()["Sale_Price"].shape
    (2930,)
    """
    return read_table("ames")


def adult() -> dict[str, NDArray]:
    """48,842 people from a 1994 US census survey, and whether each earned over $50,000.

    >>> sorted(set(adult()["sex"].tolist()))
    ['Female', 'Male']
    """
    return read_table("adult")


def anes() -> dict[str, NDArray]:
    """944 answers to the 1996 American National Election Study. ``vote`` is 1 for Dole.

    >>> anes()["vote"].shape
    (944,)
    """
    return read_table("anes96")


def sensors() -> dict[str, NDArray]:
    """18,914 readings of humidity and temperature by four sensors; ``label`` is 1 for anomalies.

    >>> int(sensors()["label"].sum())
    149
    """
    return read_table("sensors")


def polls() -> dict[str, NDArray]:
    """1,001 days of a US president's approval, by five pollsters and FiveThirtyEight's average.

    >>> polls()["gallup"].shape
    (1001,)
    """
    return read_table("polls")


def state_of_the_union() -> dict[str, NDArray]:
    """62 State of the Union speeches: ``year``, ``name``, ``party`` and ``text``.

    >>> int(state_of_the_union()["year"][0])
    1961
    """
    csv.field_size_limit(max(csv.field_size_limit(), 10**6))  # a whole speech is one field
    return read_table("sotu")


@dataclass(frozen=True, eq=False)
class Census:
    """People's features `X`, (n, d), and (n,) columns kept apart from them.

    `y` is 1 for an income over $50,000, and `features` names the columns of `X`.
    """

    X: Floats
    y: Ints
    sex: NDArray[np.str_]
    race: NDArray[np.str_]
    features: tuple[str, ...]


def census() -> tuple[Census, Census]:
    """The Adult data as numbers, in its published split: people to learn from, and held-out ones.

    Sex and race are not among the features. Quantities are standardized by the training people's
    means and spreads, and each category but the commonest of its kind has a column of 0 and 1.

    >>> train, test = census()
    >>> len(train.y), len(test.y)
    (32561, 16281)
    """
    table = adult()
    training = table["split"] == "data"
    columns = {
        "age": table["age"],
        "age squared": table["age"] ** 2,
        "education": table["education_num"],
        "hours": table["hours"],
        "capital gain": table["capital_gain"],
        "capital loss": table["capital_loss"],
    }
    for name, column in columns.items():
        columns[name] = (column - column[training].mean()) / column[training].std(ddof=1)
    for kind in "relationship", "occupation":
        values, counts = np.unique(table[kind][training], return_counts=True)
        for value in np.delete(values, counts.argmax()):
            columns[f"{kind}: {value or 'unknown'}"] = table[kind] == value
    X, y = np.column_stack(list(columns.values())), (table["income"] == ">50K").astype(np.intp)
    train, test = (
        Census(X[rows], y[rows], table["sex"][rows], table["race"][rows], tuple(columns))
        for rows in (training, ~training)
    )
    return train, test


def compas() -> tuple[Ints, tuple[str, str]]:
    """ProPublica's (2, 2, 2) tables for the COMPAS risk score, and the two groups' names.

    In ``counts[t, y, o]``, y is 1 for a new arrest within two years, and o is 1 for a rating of
    medium or high risk.

    >>> int(compas()[0].sum())
    6150
    """
    return np.array([[[990, 805], [532, 1369]], [[1139, 349], [461, 505]]]), ("Black", "white")
