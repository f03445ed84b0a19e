// One roll up close: correct, add or remove dice, write a note, or dismiss the throw.

import { api } from "./api.js";
import { face, headline, occasion, sentence, token } from "./dice.js";
import { button, clock, day, field, h, once, openDialog, say, select, show } from "./dom.js";
import { keypad } from "./keypad.js";
import { closeUp, hasPhoto, markedPhoto } from "./photo.js";
import { isGameMaster, mayPlay, on, state } from "./state.js";

const percent = (share) => `${Math.floor(share * 100)}%`;

function provenance(die) {
  const first = die.first ?? die;
  const was = first.origin === "read" ? "First read as" : `First ${first.origin === "typed" ? "typed" : "rolled virtually"} as`;
  const confidence = first.confidence == null ? "" : `, with ${percent(first.confidence)} confidence`;
  return `${was} ${face(first.kind, first.value)} on a ${first.kind}${confidence}.${die.confirmed ? " Checked by a player." : ""}`;
}

export function openRoll(opened, firstChosen = null) {
  let roll = opened;
  let chosen = firstChosen; // a die's id, or { at } for a die to add
  const [summary, dice, actions] = [h("div", { class: "stack" }), h("div", { class: "stack" }), h("div", { class: "row" })];

  function update(newer) {
    if (newer.id !== roll.id || newer.revision < roll.revision) return;
    roll = newer;
    draw();
  }

  async function send(method, path, body, done) {
    const reply = await api(method, `/rolls/${roll.id}${path}`, body);
    chosen = null;
    update(reply.roll);
    draw();
    say(reply.message ?? done);
  }

  function choose(next) {
    chosen = next === chosen ? null : next;
    draw();
    dice.querySelector(".faces")?.scrollIntoView({ block: "nearest" });
  }

  function changer() {
    const die = roll.dice.find((each) => each.id === chosen);
    const upClose = (more) => h("div", { class: "up-close" }, closeUp(roll, die), h("p", { class: "muted" }, provenance(die), more));
    if (die && !mayPlay()) return upClose();
    if (die) {
      return [
        upClose(" What does it show?"),
        keypad(die.kind, (kind, value) => send("PUT", `/dice/${die.id}`, { kind, value }, "Saved.")),
        roll.dice.length > 1 && button("Remove this die", () => send("DELETE", `/dice/${die.id}`, undefined, "Removed.")),
      ];
    }
    if (!mayPlay()) return null;
    if (chosen === null || typeof chosen === "number") {
      return h("p", { class: "muted" }, hasPhoto(roll) ? "Tap a die to correct it. Tap the photo where one was missed." : "Tap a die to correct it.");
    }
    const add = (kind, value) => send("POST", "/dice", { kind, value, at: chosen.at, revision: roll.revision }, "Added.");
    return [h("p", { class: "muted" }, "What does the missing die show?"), keypad(roll.dice[0].kind, add)];
  }

  function draw() {
    const onPoint = (die, at) => choose(die ? die.id : { at });
    show(summary,
      h("p", { class: "eyebrow" }, [...occasion(roll), `${day(roll.at)}, ${clock(roll.at)}`, roll.hidden && "secret"].filter(Boolean).join(" · ")),
      h("p", {}, h("strong", {}, sentence(headline(roll))), " ", roll.status === "played" && roll.outcome.detail),
      roll.not_rewound && h("p", { class: "banner" }, "Changed after play had moved on. Play was not rewound, so the outcome is the original one."),
      hasPhoto(roll) && markedPhoto(roll, { chosen, onPoint }));
    const picks = roll.dice.map((die) =>
      button(token(die, `${die.kind}\n${die.sure ? die.origin : "unsure"}`), () => choose(die.id), { "aria-pressed": die.id === chosen }));
    show(dice,
      h("div", { class: "picks" }, picks, mayPlay() && button("Add a die", () => choose({}))),
      changer(),
      roll.removed.length > 0 && h("p", { class: "muted" }, `Removed: ${roll.removed.map((die) => `${die.kind} ${face(die.kind, die.value)}`).join(", ")}.`),
      !mayPlay() && roll.note && h("p", {}, h("em", {}, roll.note)));
    const dismissed = roll.status === "dismissed";
    const mayConfirm = roll.photo && !dismissed && roll.dice.every((die) => die.sure) && roll.dice.some((die) => !die.confirmed);
    show(actions, mayPlay() && [
      mayConfirm && button("All correct", () => send("POST", "/confirm", {}, "Confirmed."), { class: "primary" }),
      roll.hidden && isGameMaster() && button("Reveal to everyone", () => send("POST", "/reveal", {}, "Revealed.")),
      button(dismissed ? "Count it after all" : "Not a roll", () => send("PATCH", "", { dismissed: !dismissed }), { class: dismissed ? null : "danger" }),
    ]);
  }

  function noteForm() {
    const note = h("textarea", { rows: 2, maxlength: 2000 }, roll.note);
    const names = new Set([roll.player, ...(state.table.session?.players ?? [])].filter(Boolean));
    const player = select([["", "Nobody"], ...[...names].map((name) => [name, name])], roll.player ?? "");
    const save = once(() => send("PATCH", "", { note: note.value, player: player.value || null }, "Saved."));
    // Closing the dialog must not lose what was written.
    dialog.addEventListener("close", () => note.value.trim() !== roll.note && note.value !== opened.note && save());
    return h("form", { class: "stack", onsubmit: save }, field("Note", note),
      h("div", { class: "row" }, names.size > 0 && field("Rolled by", player, { class: "grow" }), h("button", {}, "Save")));
  }

  const dialog = openDialog(`Roll ${roll.number}`, summary, dice, actions);
  if (mayPlay()) actions.after(noteForm());
  dialog.addEventListener("close", on("record", update));
  draw();
}
