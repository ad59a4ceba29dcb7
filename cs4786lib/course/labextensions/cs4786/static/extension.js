// The course's JupyterLab extension. It uses only what the application hands it, so it is written
// as Jupyter loads it, and there is nothing to build.
{
  const here = document.currentScript.src;
  const PARTS = ["documents.js", "outputs.js", "slides.js"];

  async function load() {
    const style = { rel: "stylesheet", href: new URL("style.css", here) };
    document.head.append(Object.assign(document.createElement("link"), style));
    const parts = await Promise.all(PARTS.map((name) => import(new URL(name, here))));
    const activate = (app) => parts.forEach((part) => part.default(app));
    return () => ({ __esModule: true, default: { id: "cs4786:plugin", autoStart: true, activate } });
  }

  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB.cs4786 = { init() {}, get: load };
}
