"""Scoring from a notebook on Colab or in VS Code, where the button cannot read the page."""

import sys
from types import SimpleNamespace

from cs4786lib.course import button
from tests import toy


def test_on_colab_the_cell_scores_the_notebook_that_colab_hands_it(tmp_path, monkeypatch, capsys):
    toy.make_course(tmp_path)
    monkeypatch.chdir(tmp_path)
    replies = {"get_ipynb": {"ipynb": toy.strip(toy.submission("return 0"), ids=True)}}
    message = SimpleNamespace(blocking_request=lambda kind, timeout_sec: replies[kind])
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace(_message=message))
    button.score_button()
    assert "7 of 10 points" in capsys.readouterr().out


def test_in_vs_code_it_scores_the_saved_file_and_says_so(tmp_path, monkeypatch, capsys):
    toy.make_course(tmp_path)
    monkeypatch.chdir(tmp_path)
    names = {"__vsc_ipynb_file__": str(toy.save(toy.submission(), tmp_path / "mine.ipynb"))}
    monkeypatch.setattr(button, "get_ipython", lambda: SimpleNamespace(user_ns=names))
    button.score_button()
    printed = capsys.readouterr().out
    assert "10 of 10 points" in printed and "as last saved" in printed
