// The course's JupyterLab extension. It imports nothing, so it is written as Jupyter loads it,
// and there is nothing to build.
{
  const DOWNLOADS = ["docmanager:download", "filebrowser:download"];

  function activate(app) {
    const documents = () => [...app.shell.widgets("main")].filter((widget) => widget.context);
    window.cs4786 = { documentAround: (el) => documents().find(({ node }) => node.contains(el)) };

    // Jupyter downloads the file on disk, and a student means the notebook on her screen.
    async function saveThen(id, args) {
      const meant = id === DOWNLOADS[0] && app.shell.currentWidget?.context;
      for (const context of new Set(documents().map((widget) => widget.context))) {
        const writable = context.contentsModel?.writable;
        if (writable && (context.model.dirty || context === meant)) await context.save();
      }
      return execute(id, args);
    }
    const execute = app.commands.execute.bind(app.commands);
    app.commands.execute = (id, args) => (DOWNLOADS.includes(id) ? saveThen : execute)(id, args);
  }

  const plugin = { id: "cs4786:plugin", autoStart: true, activate };
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB.cs4786 = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
}
