"""A real JupyterLab, and a real browser on it."""

import contextlib
import os
import re
import shutil
import subprocess
import time

import psutil
import pytest

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
OPTIONS = ["--no-browser", "--ip=127.0.0.1", "--port=0", "--allow-root", "--expose-app-in-browser"]


@contextlib.contextmanager
def server(command, folder, env=None):
    """Start JupyterLab by `command`, with a home of its own. Yield the address it prints."""
    home, log = folder / "home", folder / "server.log"
    home.mkdir(exist_ok=True)
    env = os.environ | {"HOME": str(home), "MPLCONFIGDIR": _font_cache()} | (env or {})
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, *OPTIONS], cwd=folder, env=env, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 120
        while not (
            found := re.search(r"http://127\.0\.0\.1:[1-9]\d+/\S*token=\w+", log.read_text())
        ):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield found[0]
    finally:
        with contextlib.suppress(psutil.Error):
            for each in [*psutil.Process(process.pid).children(recursive=True), process]:
                with contextlib.suppress(psutil.Error):
                    each.kill()
        process.wait()


def _font_cache():
    import matplotlib

    return matplotlib.get_cachedir()


@contextlib.contextmanager
def browser(**options):
    """Yield a page in headless Chromium."""
    playwright = pytest.importorskip("playwright.sync_api")
    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.skip("Chromium is not on PATH, and CHROMIUM does not name it")
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=path, args=QUIET)
        tabs = chromium.new_context(**{"viewport": {"width": 1280, "height": 1000}} | options)
        tabs.set_default_timeout(120_000)
        playwright.expect.set_options(timeout=120_000)
        yield tabs.new_page()
        chromium.close()


class Lab:
    """JupyterLab in `page`."""

    def __init__(self, page, address):
        self.page = page
        page.goto(address)
        page.wait_for_function("window.jupyterapp")
        page.get_by_role("heading", name="Welcome").wait_for()
        self.wait_for_kernel()

    def command(self, name, **arguments):
        script = "([name, args]) => jupyterapp.commands.execute(name, args).then(() => null)"
        self.page.evaluate(script, [name, arguments])

    def open(self, path):
        self.command("docmanager:open", path=path)
        self.wait_for_kernel()

    def close(self):
        """Shut down the current notebook's kernel, and close it unsaved."""
        script = """async () => {
            const panel = jupyterapp.shell.currentWidget;
            await panel.sessionContext.shutdown();
            panel.dispose();
        }"""
        self.page.evaluate(script)

    def new(self, source):
        """Run `source` in a new notebook, and return its cell."""
        self.command("notebook:create-new", kernelName="python3")
        self.wait_for_kernel()
        self.edit("", source)
        return self.run(source)

    def wait_for_kernel(self):
        session = "jupyterapp.shell.currentWidget?.sessionContext?.session"
        self.page.wait_for_function(f"{session}?.kernel?.status === 'idle'")

    def run_all(self):
        self.command("notebook:run-all-cells")

    def cells(self):
        script = "jupyterapp.shell.currentWidget.model.toJSON().cells"
        return self.page.evaluate(script)

    def errors(self):
        outputs = [output for cell in self.cells() for output in cell.get("outputs", ())]
        return [
            out for out in outputs if out["output_type"] == "error" or out.get("name") == "stderr"
        ]

    def go_to(self, text):
        """Select the first cell whose source holds `text`, and return its element."""
        index = next(i for i, cell in enumerate(self.cells()) if text in cell["source"])
        script = """async (index) => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = index;
            await notebook.scrollToItem(index, "start");
        }"""
        self.page.evaluate(script, index)
        return self.page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]:visible')

    def run(self, text):
        cell = self.go_to(text)
        self.command("notebook:run-cell")
        return cell

    def edit(self, text, source):
        self.go_to(text)
        script = (
            "s => jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel.setSource(s)"
        )
        self.page.evaluate(script, source)
