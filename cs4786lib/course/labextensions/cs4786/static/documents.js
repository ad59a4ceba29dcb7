// Open documents: the score button finds its own, and a download saves first.

const DOWNLOADS = ["docmanager:download", "filebrowser:download"];

export default function activate(app) {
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

  // On a phone, or zoomed in, the file browser would take half of the notebook's room.
  const narrow = matchMedia("(max-width: 760px)");
  const makeRoom = () => narrow.matches && app.shell.collapseLeft?.();
  narrow.addEventListener("change", makeRoom);
  app.restored.then(makeRoom);
}
