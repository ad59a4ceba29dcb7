"""The course's data. Nothing is downloaded; ``files/NAME.md`` credits each real dataset."""

from cs4786lib.datasets.dataset import Dataset
from cs4786lib.datasets.graphs import (
    communities,
    enron_ego,
    football,
    karate,
    planted_partner,
    political_books,
    small_ego,
)
from cs4786lib.datasets.images import (
    coffee,
    digit_views,
    digits,
    fashion,
    mnist,
    small_mnist,
    turning_digit,
)
from cs4786lib.datasets.networks import alarm, asia, burglary, rain_and_lawn
from cs4786lib.datasets.records import (
    adult,
    ames,
    anes,
    census,
    compas,
    polls,
    sensors,
    state_of_the_union,
)
from cs4786lib.datasets.sequences import earthquakes, moby_dick, nile, speech, talking
from cs4786lib.datasets.shapes import blobs, moons, rings, spirals, swiss_roll
from cs4786lib.datasets.studies import PROJECT_NAMES, project
from cs4786lib.datasets.tables import eurodist, faithful, penguin_sexes, penguins
from cs4786lib.public import public_file
