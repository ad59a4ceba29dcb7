"""Walking through a lecture's slides by the keyboard."""

STATE = """() => {
    const deck = document.querySelector(".cs4786-deck"), page = deck.querySelector(".cs4786-page");
    const all = [...page.children], here = all.filter((node) => !node.hidden);
    const shown = here.filter((node) => !node.matches(".cs4786-later"));
    const inside = ({ left, right, top, bottom }) =>
        left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
    const having = (selector) => shown.flatMap((node) => [...node.querySelectorAll(selector)]);
    const parts = [...shown, ...having("canvas, img, code, mjx-math")];
    return {
        step: deck.dataset.step.split("/").map(Number),
        slide: parseInt(deck.querySelector(".cs4786-counter").textContent),
        blocks: shown.map((node) => all.indexOf(node)),
        count: all.length,
        complete: shown.length === here.length,
        fits: parts.every((node) => inside(node.getBoundingClientRect())),
        scale: Number(page.style.scale),
        text: shown.map((node) => node.innerText).join("\\n"),
        explorers: having(".cs4786-explorer").length,
        figures: having("img").length,
    };
}"""


def present(lab):
    lab.page.locator("[data-command='cs4786:present']:visible").click()
    lab.page.locator(".cs4786-deck[data-step]").wait_for()


def state(lab):
    return lab.page.evaluate(STATE)


def walk(lab):
    """Present the current notebook, and yield what is on the screen after each press of →."""
    present(lab)
    lab.page.keyboard.press("Home")
    while True:
        yield (now := state(lab))
        if now["step"][0] == now["step"][1]:
            break
        lab.page.keyboard.press("ArrowRight")
    lab.page.keyboard.press("Escape")
