"""The static site, built from a small part of the course."""

import shutil
from urllib.parse import unquote, urlparse

import pytest

from cs4786lib.course.layout import Course
from cs4786lib.course.site import build, pages
from tests import toy
from tests.browser.lab import browser
from tests.paths import ROOT


def test_the_site_works_offline_on_a_phone_and_holds_nothing_secret(tmp_path, monkeypatch):
    pytest.importorskip("myst_nb")
    monkeypatch.setattr(pages, "API", ["reduction"])
    root, site = tmp_path / "course", tmp_path / "site"
    toy.make_course(root)
    shutil.copy(ROOT / "lectures" / "01_pca.ipynb", root / "lectures")
    for folder in "solutions", "assignments":
        shutil.copytree(ROOT / folder / "hw01_pca", root / folder / "hw01_pca")
    following = toy.new_notebook(cells=[toy.new_markdown_cell("# Next")])
    toy.save(following, root / "lectures" / "02_random_projection.ipynb")
    build.build(Course(root), site)

    for path in [*site.rglob("*.html"), site / "searchindex.js"]:
        assert toy.HIDDEN_INPUT not in path.read_text("utf-8"), path
    assert not list(site.rglob("*.ipynb"))

    with browser(viewport={"width": 390, "height": 800}) as page:
        outside = []
        page.route("http*://**", lambda route: (outside.append(route.request.url), route.abort()))
        page.goto((site / "lectures" / "01_pca.html").as_uri())
        page.evaluate("MathJax.startup.promise")
        assert (
            page.locator("mjx-container").count() > 100 and not page.locator("mjx-merror").count()
        )
        assert "\\top" not in page.inner_text("article")
        assert page.locator(".cell_output img").count() >= 14
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        links = page.locator("a[href]").evaluate_all("links => links.map(link => link.href)")
        assert any(link.endswith("assignments/hw01_pca/hw01_pca.html") for link in links)
        assert any(link.endswith("#module-cs4786lib.reduction.pca") for link in links)
        for link in map(urlparse, links):
            assert link.scheme != "file" or (site / unquote(link.path)).exists(), link
        page.goto(f"{(site / 'search.html').as_uri()}?q=eigenvector")
        page.locator("#search-results a", has_text="Principal component analysis").first.wait_for()
        assert not outside
