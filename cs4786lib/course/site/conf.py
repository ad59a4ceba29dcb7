"""Sphinx's settings for the site."""

from typing import Any

from docutils import nodes

author = copyright = "The cs4786 authors"
extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx.ext.mathjax",
    "sphinx-mathjax-offline",
]
exclude_patterns = ["public_files/*.md", "public_files/*.ipynb", "public_files/*.rst"]
nb_execution_mode = "off"
nb_merge_streams = True
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
default_role = "code"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
add_module_names = False
napoleon_use_ivar = True
toc_object_entries = False
suppress_warnings = ["ref.python"]  # several results have a field of the same name

html_theme = "sphinx_book_theme"
html_theme_options = {"use_download_button": False}
html_copy_source = html_use_index = False
html_static_path = ["static"]
html_css_files = ["site.css"]


def _keep_bars(app: Any, what: str, name: str, obj: Any, options: Any, lines: list[str]) -> None:
    """In our docstrings |x| is an absolute value, and not reStructuredText's substitution."""
    for number, line in enumerate(lines):
        if line.count("|") > 1 and ">>>" not in line and "``" not in line:
            lines[number] = line.replace("|", "∣")


def _keep_tags(app: Any, page: Any) -> None:
    """Sphinx wraps a formula that has a line break in `split`, where a number is an error."""
    for formula in page.findall(nodes.math_block):
        if "\\tag" in (tex := formula.astext()):
            formula[:] = [nodes.Text(tex.replace("\\\\", "\\cr "))]


def setup(app: Any) -> None:
    app.connect("doctree-read", _keep_tags)
    app.connect("autodoc-process-docstring", _keep_bars)
