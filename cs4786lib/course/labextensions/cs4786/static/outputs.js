// A notebook's outputs: a widget whose kernel is gone becomes its picture, and pictures get names.

const WIDGET = "application/vnd.jupyter.widget-view+json";
const ASLEEP = "cs4786_asleep"; // see display/asleep.py
const GONE = ["restarting", "autorestarting", "terminating", "dead"];

const codeCells = (model) => [...model.cells].filter((cell) => cell.type === "code");
const widgetOf = (output) => output.metadata?.[ASLEEP] && output.data[WIDGET]?.model_id;

// The outputs that stand for a widget's: its picture, if it has one, and its words.
function asleep({ data, metadata: { [ASLEEP]: words, ...metadata } }) {
  const shown = (data, metadata) => ({ output_type: "display_data", data, metadata });
  const picture = data["image/png"] && shown({ "image/png": data["image/png"] }, metadata);
  return [picture, shown(words, { [ASLEEP]: true })].filter(Boolean);
}

// Whether `cell` holds a still picture that running it would wake.
export const isAsleep = (cell) =>
  cell.type === "code" && cell.outputs.toJSON().some((output) => output.metadata?.[ASLEEP] === true);

// The comment that opens a folded cell says what it shows.
export const descriptionOf = (cell) =>
  cell.sharedModel.getSource().match(/^# *(.+)/)?.[1] ?? "The figure that this cell draws";

async function putToSleep({ model, sessionContext }) {
  const outputs = codeCells(model).flatMap((cell) => cell.outputs.toJSON());
  const known = new Set(outputs.map(widgetOf).filter(Boolean));
  if (!known.size) return;
  const kernel = sessionContext.session?.kernel;
  if (kernel && !GONE.includes(kernel.status)) {
    const reply = await kernel.requestCommInfo({ target_name: "jupyter.widget" }).catch(() => {});
    for (const id of reply ? Object.keys(reply.content.comms ?? {}) : known) known.delete(id);
  }
  const { dirty } = model;
  for (const cell of codeCells(model)) {
    const before = cell.outputs.toJSON();
    const dead = (output) => known.has(widgetOf(output));
    if (before.some(dead)) cell.outputs.fromJSON(before.flatMap((o) => (dead(o) ? asleep(o) : o)));
  }
  model.dirty = dirty;
}

// A kernel that starts writes its Python's version into the notebook, which is no unsaved work.
function ignoreKernelsMetadata({ model, sessionContext }) {
  const cells = () => JSON.stringify(model.toJSON().cells.map((cell) => [cell.id, cell.source]));
  const opened = cells();
  let ran = false;
  sessionContext.iopubMessage.connect((_, { header }) => (ran ||= header.msg_type === "execute_input"));
  model.metadataChanged.connect((_, { key }) => {
    if (!["language_info", "kernelspec"].includes(key)) return;
    setTimeout(() => !ran && cells() === opened && (model.dirty = false));
  });
}

function namePictures(panel) {
  function name() {
    for (const image of panel.node.querySelectorAll(".jp-RenderedImage img:not([alt])")) {
      const cell = panel.content.widgets.find(({ node }) => node.contains(image));
      if (cell) image.alt = descriptionOf(cell.model);
    }
  }
  let pending;
  const soon = () => (pending ||= setTimeout(() => ((pending = 0), name()), 100));
  new MutationObserver(soon).observe(panel.node, { childList: true, subtree: true });
}

export default function activate(app) {
  function createNew(panel, context) {
    const session = context.sessionContext;
    const check = () => context.isDisposed || putToSleep(context);
    namePictures(panel);
    context.ready.then(async () => {
      ignoreKernelsMetadata(context);
      await session.ready;
      session.kernelChanged.connect(check);
      session.statusChanged.connect((_, status) => GONE.includes(status) && check());
      check();
    });
    return { isDisposed: false, dispose() {} };
  }
  app.docRegistry.addWidgetExtension("Notebook", { createNew });
}
