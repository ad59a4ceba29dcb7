// The score button. Each tab's button sends that tab's cells, and shows only its own answer.

const NO_NOTEBOOK =
  "This editor does not let the button read the notebook. Save it, and score it in a terminal: " +
  "python run.py check NOTEBOOK";
const OFFLINE = "Jupyter is not answering. If you stopped it, start it again and reload this page.";
const UNSAVED = "This is the notebook on your screen. It has not been saved.";
const STALE = "You have changed the notebook since this score. Press the button again.";

function add(parent, tag, text = "", className = "") {
  return Object.assign(parent.appendChild(document.createElement(tag)), {
    textContent: text,
    className,
  });
}

function addProse(parent, text) {
  text.split("`").forEach((part, index) => add(parent, index % 2 ? "code" : "span", part));
}

function showReport(parent, { tasks, summary, notes }) {
  const table = add(parent, "table");
  const head = add(table, "tr");
  for (const title of ["Task", "Points", "Hint"]) add(head, "th", title);
  for (const { name, score, max_score, hint } of tasks) {
    const row = add(table, "tr");
    add(row, "td", `${hint ? "✗" : "✓"} ${name}`, hint ? "cs4786-failed" : "cs4786-passed");
    add(row, "td", `${score} / ${max_score}`);
    addProse(add(row, "td"), hint);
  }
  add(parent, "p", summary, "cs4786-total");
  for (const note of notes) addProse(add(parent, "p", "", "cs4786-note"), note);
}

// All that scoring reads. Pictures would make the message too large to send.
function withoutPictures({ cells, metadata }) {
  const brief = ({ attachments, outputs, ...cell }) => ({
    ...cell,
    outputs: outputs?.map(({ output_type, ename }) => ({ output_type, ename })),
  });
  return { cells: cells.map(brief), metadata: { ...metadata, widgets: undefined } };
}

function textOf(context) {
  const { cells } = context.model.sharedModel;
  const written = cells.filter((cell) => cell.getSource().trim());
  return JSON.stringify(written.map((cell) => [cell.cell_type, cell.getSource()]));
}

function download(notebook, name) {
  const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function render({ model, el }) {
  el.classList.add("cs4786-score");
  const button = add(el, "button", "Score my notebook", "jupyter-button mod-primary");
  const status = add(el, "p", "", "cs4786-status");
  const result = add(el, "div");
  for (const part of [status, result]) part.setAttribute("role", "status");

  let context; // of the notebook that holds the button, once it is on the page
  let asked, scored; // the notebook that is being scored, and the one whose score is shown
  let unsaved = false;
  const connections = [];

  function update() {
    const offline = context.sessionContext.session?.kernel?.connectionStatus !== "connected";
    if (offline) asked = undefined;
    const stale = Boolean(scored) && scored.text !== textOf(context);
    const waiting = "Scoring… If a cell is running, this may wait for it.";
    const words = [offline && OFFLINE, asked ? waiting : stale && STALE];
    words.push(unsaved && context.model.dirty && UNSAVED);
    const text = words.filter(Boolean).join(" ");
    if (status.textContent !== text) status.textContent = text;
    result.classList.toggle("cs4786-stale", stale || Boolean(asked));
  }

  function connect() {
    if (context) return;
    context = window.cs4786?.documentAround(el)?.context;
    if (!context) return;
    connections.push(context.sessionContext.connectionStatusChanged, context.model.contentChanged);
    for (const signal of connections) signal.connect(update);
  }
  const appearing = new ResizeObserver(connect);
  appearing.observe(el);

  button.addEventListener("click", () => {
    connect();
    if (!context) return void (status.textContent = NO_NOTEBOOK);
    const text = textOf(context);
    if (asked?.text !== text) {
      const name = context.localPath.split("/").pop();
      asked = { id: Math.random(), text, name, notebook: context.model.toJSON() };
      model.send({ id: asked.id, notebook: withoutPictures(asked.notebook) });
      unsaved = false;
      // Jupyter itself reports a failure, or asks if another tab has saved since.
      if (context.model.dirty) context.save().catch(() => ((unsaved = true), update()));
    }
    update();
  });

  model.on("msg:custom", ({ id, report, problem }) => {
    if (id !== asked?.id) return;
    const { notebook, name } = asked;
    [scored, asked] = [asked, undefined];
    result.replaceChildren();
    if (report) showReport(result, report);
    else add(result, "p", problem, "cs4786-failed");
    const time = new Date().toLocaleTimeString();
    const last = add(result, "p", `Scored ${name} at ${time}. `);
    const offer = add(last, "button", "Download what was scored", "jupyter-button");
    offer.addEventListener("click", () => download(notebook, name));
    last.hidden = !report;
    update();
  });

  return () => {
    appearing.disconnect();
    for (const signal of connections) signal.disconnect(update);
  };
}

export default { render };
