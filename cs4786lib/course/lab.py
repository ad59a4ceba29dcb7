"""Starting JupyterLab with the course's settings, none of which go in the user's home."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

SETTINGS = Path(__file__).parent / "jupyter"
"""Opens the welcome page and switches off nbgrader's menus. Binder installs these too."""
INSTRUCTOR_SETTINGS = Path(__file__).parent / "jupyter_instructor"
EXTENSIONS = Path(__file__).parent / "labextensions"
"""Installing the package installs these too, but only this copy changes with `git pull`."""
WORK_VARIABLE = "CS4786_WORK"


def launch(folder: Path, options: Sequence[str], work: Path | None = None) -> None:
    """Run JupyterLab in `folder` until it is stopped: for an instructor, if `work` is given."""
    paths = [
        str(INSTRUCTOR_SETTINGS if work else SETTINGS),
        os.environ.get("JUPYTER_CONFIG_PATH", ""),
    ]
    if work:
        os.environ[WORK_VARIABLE] = str(work.resolve())
    own = (work or folder).resolve() / ".jupyter"
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
    os.environ["JUPYTERLAB_SETTINGS_DIR"] = str(own / "settings")
    os.environ["JUPYTERLAB_WORKSPACES_DIR"] = str(own / "workspaces")
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # this Python's kernel, not one from elsewhere
    os.chdir(folder)

    from jupyterlab.labapp import main  # reads those variables

    extensions = f"--LabApp.extra_labextensions_path={EXTENSIONS}"
    sys.argv = ["jupyter-lab", f"--ServerApp.root_dir={folder}", extensions, *options]
    main()
