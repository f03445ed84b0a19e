// The dice that the game asks for, with the odds and the ways to answer besides the tray.

import { api, Refusal } from "./api.js";
import { face } from "./dice.js";
import { button, byId, field, h, isStale, once, show } from "./dom.js";
import { sendMove } from "./panel.js";
import { mayPlay, on, state } from "./state.js";

const card = byId("request");
const values = h("input", { inputmode: "decimal", autocomplete: "off", enterkeyhint: "done", required: true });

// An answer is for the whole table, even while the game master's other rolls are secret.
const answer = (path, body) => api("POST", path, { ...body, step: state.table.step, hidden: false });

function typedDice({ dice: kinds }) {
  const typed = values.value.normalize("NFKC").split(/[\s,.;+]+/).filter(Boolean);
  if (!typed.length || !typed.every((value) => /^\d{1,3}$/.test(value))) {
    throw new Refusal("Type each die's value, with spaces or commas between.");
  }
  const isRunTogether = typed.length === 1 && kinds.length > 1 && kinds.every((kind) => state.faces[kind].at(-1) < 10);
  const numbers = (isRunTogether ? [...typed[0]] : typed).map(Number);
  if (numbers.length > kinds.length || (state.table.request.one_throw && numbers.length < kinds.length)) {
    throw new Refusal(`The game asks for ${kinds.length}, and you typed ${numbers.length}.`);
  }
  return numbers.map((value, index) => ({ kind: kinds[index], value: kinds[index] === "d10" && !value ? 10 : value }));
}

const enter = once(async () => {
  await answer("/rolls", { dice: typedDice(state.table.request) });
  values.value = "";
});

function controls(request, claimable) {
  const isMixed = new Set(request.dice).size > 1;
  const example = request.dice.slice(0, 6).map((kind, index) => state.faces[kind].at(-1 - ((2 * index + 1) % 4)));
  values.placeholder = isMixed ? request.dice.join(" ") : `such as ${example.join(" ")}${request.dice.length > 6 ? " …" : ""}`;
  const claims = claimable.map((roll, index) =>
    button(`Use roll ${roll.number}: ${roll.dice.map((die) => face(die.kind, die.value)).join(", ")}`,
      () => api("POST", `/rolls/${roll.id}/claim`, { step: state.table.step }), { class: index ? null : "primary" }));
  return [
    claims.length > 0 && h("div", { class: "row" }, claims),
    h("form", { class: "row", onsubmit: enter },
      field("Values", values), h("button", {}, "Enter"),
      button("Virtual roll", () => answer("/rolls/virtual"))),
  ];
}

function draw() {
  const { request, claimable, screen, queued } = state.table;
  const watching = state.tray?.status === "watching" && screen !== "hiding";
  if (!isStale(card, [request, claimable, watching, queued > 0])) return;
  card.hidden = !request;
  if (!request) return show(card);
  // Dice have already been thrown, and the question about them must not be pushed off a phone.
  if (queued) return show(card, h("p", { class: "eyebrow" }, "Waiting for an unsure die"), h("h2", {}, request.text));
  if (isStale(values, request.text)) values.value = "";
  const odds = request.odds.map((chance) =>
    h("li", { title: chance.fraction, "--share": `${chance.percent}%` }, h("strong", {}, chance.text), chance.label));
  show(card,
    h("header", {},
      h("p", { class: "eyebrow" }, watching ? "Throw into the tray" : "The game asks for"),
      mayPlay() && request.can_cancel && button("Cancel", () => sendMove({ move: "cancel" }), { class: "quiet" })),
    h("h2", {}, request.text),
    odds.length > 0 && h("ul", { class: "odds", "aria-label": "Odds" }, odds),
    mayPlay() && controls(request, claimable));
}

on("table tray", draw);
