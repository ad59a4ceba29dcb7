"""The library's map from lectures to modules agrees with the lectures and the packages."""

import importlib
import re

import pytest

import cs4786lib
from cs4786lib.course.module_links import LINK
from tests.paths import COURSE, ROOT

MAP = {
    lecture: {
        (package, module)
        for package, modules in re.findall(r"(\w+): ([^;]+)", text)
        for module in re.findall(r"\w+", modules)
    }
    for lecture, text in re.findall(r"^    (\d\d_\w+) +(.+(?:\n {5,}.+)*)", cs4786lib.__doc__, re.M)
}


def test_each_lecture_on_the_map_links_to_just_those_modules():
    links = {path.stem: set(LINK.findall(path.read_text("utf-8"))) for path in COURSE.lectures}
    assert len(MAP) >= 28
    for lecture in MAP.keys() & links.keys():  # an instructor may add or drop lectures
        assert links[lecture] == MAP[lecture], lecture


@pytest.mark.parametrize(("package", "module"), sorted(set().union(*MAP.values())))
def test_a_module_on_the_map_exists_and_its_package_says_so(package, module):
    assert (ROOT / "cs4786lib" / package / f"{module}.py").is_file()
    assert f"`{module}`" in importlib.import_module(f"cs4786lib.{package}").__doc__
