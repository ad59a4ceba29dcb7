// Presenting a notebook. Its blocks are packed into slides of 1280 × 720, which are then scaled to
// the window. So no lecture needs to say where its slides begin, and none overflows.

import { layOut } from "./blocks.js";
import { isAsleep } from "./outputs.js";
import { ROOM_DOWN, intoSlides, intoSteps } from "./packing.js";

const [WIDTH, HEIGHT] = [1280, 720];
const ROOM_ACROSS = 1180; // as in style.css
const [MOST_ZOOM, TALLEST_FIGURE] = [1.45, 520];
const MOVES = { ArrowRight: 1, ArrowDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1 };
const CLICKER = { PageDown: 1, PageUp: -1 }; // these work even from inside a control

function add(parent, tag, name, properties) {
  const element = parent.appendChild(document.createElement(tag));
  return Object.assign(element, { className: `cs4786-${name}`, ...properties });
}

// Figures are drawn for a page, so they are enlarged until their labels can be read from afar.
function enlarge({ node }) {
  const picture = node.querySelector("img, .cs4786-picture");
  if (!picture || !node.matches(".cs4786-output")) return;
  node.style.width = `${Math.max(picture.offsetWidth, picture.matches("img") ? 0 : 720)}px`;
  const zoom = Math.min(ROOM_ACROSS / node.offsetWidth, TALLEST_FIGURE / node.offsetHeight);
  node.style.zoom = Math.min(zoom, MOST_ZOOM);
}

async function present(app, panel) {
  const deck = add(document.body, "dialog", "deck", { ariaLabel: "Slides", tabIndex: -1 });
  deck.dataset.lmSuppressShortcuts = "true";
  const stage = add(deck, "div", "stage");
  const page = add(stage, "div", "page jp-RenderedHTMLCommon jp-RenderedMarkdown");
  const footer = add(stage, "div", "footer");
  const counter = add(footer, "span", "counter", { role: "status" });
  const made = [];
  let [steps, at, scale] = [[], 0, 1];

  function fit() {
    scale = Math.min(deck.clientWidth / WIDTH, deck.clientHeight / HEIGHT);
    stage.style.scale = scale;
    const across = page.clientWidth / page.scrollWidth;
    page.style.scale = steps.length ? Math.min(1, across, ROOM_DOWN / page.offsetHeight) : 1;
  }
  const resizes = new ResizeObserver(fit);

  function show(wanted) {
    if (!steps.length) return;
    at = Math.max(0, Math.min(steps.length - 1, wanted));
    const { number, slide, count } = steps[at];
    for (const node of page.children) node.hidden = !slide.some((block) => block.node === node);
    slide.forEach(({ node }, index) => node.classList.toggle("cs4786-later", index >= count));
    counter.textContent = `${number + 1} / ${steps.at(-1).number + 1}`;
    deck.dataset.step = `${at + 1}/${steps.length}`;
    deck.focus();
    fit();
  }

  for (const [textContent, ariaLabel, onclick] of [
    ["←", "Back", () => show(at - 1)],
    ["→", "Forward", () => show(at + 1)],
    ["✕", "Stop presenting", () => deck.close()],
  ]) {
    add(footer, "button", "turn", { textContent, ariaLabel, title: ariaLabel, onclick });
  }
  deck.addEventListener("keydown", (event) => {
    const ends = { Home: -Infinity, End: Infinity };
    const move = (event.target === deck ? { ...MOVES, ...ends, ...CLICKER } : CLICKER)[event.key];
    if (!move) return;
    event.preventDefault();
    show(at + move);
  });
  // After the mouse has moved a control, the arrows turn the slides again.
  const byMouse = ({ target }) => !target.closest("select") && setTimeout(() => deck.focus());
  deck.addEventListener("pointerup", byMouse);
  deck.addEventListener("change", ({ target }) => target.matches("select:hover") && deck.focus());
  deck.addEventListener("close", () => {
    resizes.disconnect();
    for (const renderer of made) renderer.dispose();
    deck.remove();
    if (!steps.length) return;
    panel.content.activeCellIndex = steps[at].slide[steps[at].count - 1].cell;
    panel.content.scrollToItem(panel.content.activeCellIndex, "center");
  });

  deck.showModal();
  deck.focus();
  for (const watched of [deck, page]) resizes.observe(watched);
  const first = panel.content.activeCellIndex;
  if ([...panel.model.cells].some(isAsleep)) {
    counter.textContent = "Running the notebook…";
    await panel.sessionContext.ready;
    await app.commands.execute("notebook:run-all-cells");
  }
  const blocks = await layOut(panel.content, page, made);
  blocks.forEach(enlarge);
  fit();
  for (const block of blocks) block.height = block.node.getBoundingClientRect().height / scale;
  steps = intoSteps(intoSlides(blocks));
  show(steps.findIndex(({ slide, count }) => slide[count - 1].cell >= first));
}

export default function activate(app) {
  app.commands.addCommand("cs4786:present", {
    label: "Present",
    caption: "Show this notebook as slides, from the selected cell",
    isEnabled: () => Boolean(app.shell.currentWidget?.content?.rendermime),
    execute: () => present(app, app.shell.currentWidget),
  });
}
