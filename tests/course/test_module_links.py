"""A lecture's links to its modules, in a student's own folder."""

import subprocess
import sys

from cs4786lib.course import module_links
from tests.paths import ROOT


def test_links_open_current_copies_that_shadow_nothing(tmp_path):
    (tmp_path / "lectures").mkdir()
    links = "[a](../cs4786lib/reduction/pca.py) [b](../cs4786lib/reduction/gone.py)"
    (tmp_path / "lectures" / "01.ipynb").write_text(links)
    copy, source = (root / "cs4786lib" / "reduction" / "pca.py" for root in (tmp_path, ROOT))
    module_links.place_copies(tmp_path)
    assert copy.read_bytes() == source.read_bytes()

    for mode, kept in (0o644, True), (0o444, False):
        copy.chmod(0o644)
        copy.write_text("other = 1")
        copy.chmod(mode)
        module_links.place_copies(tmp_path)
        assert (copy.read_bytes() != source.read_bytes()) == kept

    where = "from cs4786lib.reduction import pca; print(pca.__file__)"
    found = subprocess.check_output([sys.executable, "-c", where], cwd=tmp_path, text=True)
    assert not copy.samefile(found.strip())
