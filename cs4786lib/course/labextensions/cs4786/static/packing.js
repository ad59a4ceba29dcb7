// Where to break a row of blocks into slides. As TeX does with lines, it weighs every way at once:
// a slide costs more if it is half empty or must shrink, and a break costs more inside a thought.

export const ROOM_DOWN = 640;
const GAP = 16; // as in style.css
const MOST_FILL = 1.18; // so nothing shrinks below 85%, unless one block alone is too tall

const isHeading = ({ node }) => node.matches("h1, h2, h3, h4, summary");
const isFigure = ({ node }) => Boolean(node.querySelector("img, .cs4786-picture"));

function breakCost(before, after) {
  const runsOn = before.node.matches("p") && /[\p{L},:]\s*$/u.test(before.node.lastChild?.nodeValue ?? "");
  if (isHeading(before)) return 9;
  if (runsOn || (before.node.matches("pre") && before.cell === after.cell)) return 1.5;
  if (isFigure(before) && !after.node.matches("summary")) return 0.7; // the text that reads it
  if (isFigure(after)) return 0.75; // and the text that announces it
  if (after.node.matches("summary") && before.cell === after.cell) return 0.3; // its question
  return after.starts ? 0 : 0.25;
}

function slideCost(slide) {
  const fill = slide.reduce((sum, { height }) => sum + height + GAP, -GAP) / ROOM_DOWN;
  const opens = slide.some((block, i) => block.starts === "slide" && !slide.slice(0, i).every(isHeading));
  if (opens || (fill > MOST_FILL && slide.length > 1)) return Infinity;
  return 1 + (fill > 1 ? 0.1 + 5 * (fill - 1) : (1 - fill) ** 2);
}

export function intoSlides(blocks) {
  const best = [{ cost: 0, slides: [] }]; // for each number of blocks, the cheapest way to show them
  for (let end = 1; end <= blocks.length; end++) {
    best[end] = { cost: Infinity };
    for (let start = end - 1; start >= Math.max(0, end - 30); start--) {
      const slide = blocks.slice(start, end);
      const before = best[start].cost + (start && breakCost(blocks[start - 1], slide[0]));
      const cost = before + slideCost(slide);
      if (cost < best[end].cost) best[end] = { cost, slides: [...best[start].slides, slide] };
    }
  }
  return best.at(-1).slides;
}

// Each key shows one more cell, or an answer. A step is a slide, and how many of its blocks show.
export const intoSteps = (slides) =>
  slides.flatMap((slide, number) =>
    slide
      .map((_, index) => ({ number, slide, count: index + 1 }))
      .filter(({ count }) => count === slide.length || slide[count].starts),
  );
