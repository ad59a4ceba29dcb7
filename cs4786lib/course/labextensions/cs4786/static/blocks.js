// A notebook as a row of blocks for slides: paragraphs, formulas, code and outputs, each drawn anew.
// A block has a `node`, its `cell`'s number, and says whether it `starts` a slide or a step.

import { descriptionOf } from "./outputs.js";

const PRINTED = ["application/vnd.jupyter.stdout", "text/plain"];
const MOST_ROWS = 6;
const WAIT_FOR_WIDGET_MS = 10_000;

// Jupyter's renderers go into `made`, to be disposed of when the slides close.
async function draw(rendermime, model, made) {
  const type = rendermime.preferredMimeType(model.data, model.trusted ? "any" : "ensure");
  if (!type) return null;
  if (PRINTED.includes(type)) {
    // Jupyter fills in printed text only once it is in view, which is too late to measure it.
    const node = document.createElement("div");
    node.appendChild(document.createElement("pre")).textContent = `${model.data[type]}`.trimEnd();
    return node;
  }
  const renderer = rendermime.createRenderer(type);
  made.push(renderer);
  await renderer.renderModel(model);
  return renderer.node;
}

function withAttachments({ source, attachments = {} }) {
  return source.replace(/attachment:([^)"\s]+)/g, (whole, name) => {
    const [type, bytes] = Object.entries(attachments[decodeURIComponent(name)] ?? {})[0] ?? [];
    return type ? `data:${type};base64,${bytes}` : whole;
  });
}

// A long list, table or answer can run over several slides. An answer waits for the next key.
function* pieces(parent) {
  let afterAnswer = false;
  for (const node of [...parent.children]) {
    const starts = node.matches("h1, h2, h3") ? "slide" : afterAnswer && "step";
    afterAnswer = node.matches("details");
    if (node.matches("details")) {
      const [title, ...rest] = pieces(node);
      for (const { node } of [title, ...rest]) node.classList.add("cs4786-answer");
      yield* [{ ...title, starts: "step" }, ...rest];
    } else if (node.matches("ul, ol")) {
      for (const [index, item] of [...node.children].entries()) {
        const list = Object.assign(node.cloneNode(), { start: (node.start || 1) + index });
        list.append(item);
        yield { node: list, starts: index === 0 && starts };
      }
    } else if (node.matches("table") && node.tBodies[0]?.rows.length > MOST_ROWS + 1) {
      for (let first = true; node.tBodies[0].rows.length; first = false) {
        const part = node.cloneNode();
        if (node.tHead) part.append(node.tHead.cloneNode(true));
        part.createTBody().append(...[...node.tBodies[0].rows].slice(0, MOST_ROWS));
        yield { node: part, starts: first && starts };
      }
    } else yield { node, starts };
  }
}

async function* blocksOf(cell, rendermime, made) {
  const markdown = (text) =>
    draw(rendermime, rendermime.createModel({ data: { "text/markdown": text } }), made);
  const stored = cell.model.toJSON();
  if (stored.cell_type === "markdown") yield* pieces(await markdown(withAttachments(stored)));
  if (stored.cell_type !== "code") return;
  if (!cell.inputHidden && stored.source.trim()) {
    yield* pieces(await markdown(`~~~~~python\n${stored.source}\n~~~~~`));
  }
  for (let i = 0; i < cell.model.outputs.length; i++) {
    const output = cell.model.outputs.get(i);
    const node = await draw(rendermime, output, made);
    if (!node) continue;
    node.querySelector("img")?.setAttribute("alt", descriptionOf(cell.model));
    node.classList.add("cs4786-output");
    yield { node, isExplorer: "image/png" in output.data && !node.querySelector("img") };
  }
}

// Put the blocks of `notebook` in `page`, and return them once each has its final size.
export async function layOut(notebook, page, made) {
  const { rendermime } = notebook;
  const blocks = [];
  for (const [number, cell] of notebook.widgets.entries()) {
    const type = cell.model.getMetadata("slideshow")?.slide_type;
    if (["skip", "notes"].includes(type)) continue;
    let starts = type === "slide" ? "slide" : "step";
    for await (const block of blocksOf(cell, rendermime, made)) {
      if (block.starts !== "slide") block.starts = starts ?? block.starts;
      blocks.push({ ...block, cell: number });
      page.append(block.node);
      starts = undefined;
    }
  }
  await rendermime.latexTypesetter?.typeset(page);
  await Promise.allSettled([...page.querySelectorAll("img")].map((image) => image.decode()));
  const deadline = performance.now() + WAIT_FOR_WIDGET_MS;
  const unready = ({ node, isExplorer }) => isExplorer && !node.querySelector(".cs4786-picture");
  while (blocks.some(unready) && performance.now() < deadline) {
    await new Promise((wake) => setTimeout(wake, 50));
  }
  await document.fonts.ready;
  return blocks;
}
