// Sliders, choices, toggles and players. Each is the browser's own control, so that keys, touch
// and screen readers work as they do everywhere else.

function add(parent, tag, name, properties = {}) {
  const element = Object.assign(parent.appendChild(document.createElement(tag)), properties);
  if (name) element.className = `cs4786-${name}`;
  return element;
}

// `position` says where the knob stands, and `move` puts it elsewhere. A player waits for each
// frame to be `drawn`, so that it skips none. Returns the function that shows the position.
function knob(toolbar, { kind, label, names, seconds }, position, move, drawn) {
  const row = add(toolbar, "div", "knob");
  const pause = kind === "player" && playButton(row, label, names.length - 1, seconds);
  const holder = add(row, "label");

  function playButton(parent, name, last, pace) {
    const button = add(parent, "button", "play");
    let timer;
    function set(playing) {
      clearInterval(timer);
      timer = playing && setInterval(advance, 1000 * pace);
      button.textContent = playing ? "Pause" : "Play";
      button.setAttribute("aria-label", `${button.textContent} ${name}`);
    }
    function advance() {
      if (position() < last && drawn()) move(position() + 1);
      if (position() === last || !button.isConnected) set(false);
    }
    button.addEventListener("click", () => {
      if (!timer && position() === last) move(0);
      set(!timer);
    });
    set(false);
    return () => set(false);
  }

  if (kind === "toggle") {
    const box = add(holder, "input", "", { type: "checkbox" });
    holder.append(label);
    box.addEventListener("change", () => move(Number(box.checked)));
    return () => (box.checked = Boolean(position()));
  }
  add(holder, "span", "", { textContent: label });
  if (kind === "choice") {
    const list = add(holder, "select");
    list.append(...names.map((name) => new Option(name)));
    list.setAttribute("aria-label", label);
    list.addEventListener("change", () => move(list.selectedIndex));
    return () => (list.selectedIndex = position());
  }
  const track = add(holder, "span", "track");
  const range = add(track, "input", "", { type: "range", max: names.length - 1 });
  const readout = add(track, "span", "readout", { ariaHidden: "true" });
  readout.style.minWidth = `${Math.max(...names.map((name) => name.length))}ch`;
  range.addEventListener("input", () => {
    if (pause) pause();
    move(Number(range.value));
  });
  return () => {
    range.value = position();
    range.setAttribute("aria-valuetext", (readout.textContent = names[position()]));
  };
}
