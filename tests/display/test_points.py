import numpy as np
import pytest
from matplotlib.figure import Figure

from cs4786lib.display import plots, theme

X = np.array([[0, 0], [1, 1], [2, 2]])


@pytest.mark.parametrize(
    ("labels", "names", "first", "second"),
    [
        (["dog", "cat", "dog"], (), "cat", "dog"),
        (np.array(["dog", "cat", "dog"], object), (), "cat", "dog"),
        (["cat", "dog", "cat"], ["dog", "cat"], "dog", "cat"),
        (["1", "0", "1"], ["no", "yes"], "no", "yes"),
        ([True, False, True], ["no", "yes"], "no", "yes"),
    ],
)
def test_labels_may_be_words(labels, names, first, second):
    plots.points(ax := Figure().subplots(), X, labels, names)
    drawn = {line.get_label(): (line.get_color(), list(line.get_xdata())) for line in ax.lines}
    assert drawn == {first: (theme.color(0), [1]), second: (theme.color(1), [0, 2])}
    assert [text.get_text() for text in ax.get_legend().get_texts()] == [first, second]
