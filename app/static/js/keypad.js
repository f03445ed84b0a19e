// Choosing a kind of die and a face, and typing a roll with that.

import { api } from "./api.js";
import { dieInWords, face, token } from "./dice.js";
import { button, field, h, once, openDialog, show } from "./dom.js";
import { state } from "./state.js";

export function keypad(firstKind, onFace, onKind = () => {}) {
  const element = h("div", { class: "stack" });
  function draw(kind) {
    const faces = state.faces[kind];
    const kinds = Object.keys(state.faces).sort((a, b) => a.slice(1) - b.slice(1)).map((each) =>
      button(each, () => (draw(each), onKind(each)), { "aria-pressed": each === kind }));
    show(element,
      h("div", { class: "kinds", role: "group", "aria-label": "Kind of die" }, kinds),
      h("div", { class: "faces", role: "group", "aria-label": "Value", "--across": faces.length % 5 ? (faces.length % 6 ? 4 : 6) : 5 },
        faces.map((value) => button(face(kind, value), () => onFace(kind, value)))));
  }
  draw(firstKind);
  return element;
}

export function typeRoll() {
  let kind = state.table.request?.dice[0] ?? state.table.latest?.dice[0]?.kind ?? "d20";
  const dice = [];
  const picks = h("div", { class: "picks" });
  const count = h("input", { type: "number", min: 1, max: 200, value: 1, required: true });
  const virtual = h("button");
  // If someone else answers the game meanwhile, this is refused once and not logged on top.
  let step = state.table.request ? state.table.step : null;
  const send = (path, body) => api("POST", path, { ...body, step }).then(() => dialog.close()).finally(() => (step = null));
  const log = button("Log the roll", () => send("/rolls", { dice }), { class: "primary" });

  function draw() {
    const taken = dice.map((die, index) =>
      button(token({ ...die, origin: "typed" }, die.kind), () => (dice.splice(index, 1), draw()),
        { "aria-label": `Remove ${dieInWords({ ...die, origin: "typed" })}` }));
    show(picks, dice.length ? taken : h("p", { class: "muted" }, "Tap the value of each die."));
    log.disabled = !dice.length;
    virtual.textContent = `Roll ${count.value || ""}${kind} virtually`;
  }

  count.addEventListener("input", draw);
  const rollVirtually = once(() => send("/rolls/virtual", { dice: Array(count.valueAsNumber).fill(kind) }));
  const dialog = openDialog("Type a roll",
    keypad(kind, (chosen, value) => (dice.push({ kind: chosen, value }), draw()), (chosen) => ((kind = chosen), draw())),
    picks, log,
    h("form", { class: "row", onsubmit: rollVirtually }, field("No dice at hand?", count), virtual));
  draw();
}
