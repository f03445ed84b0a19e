// What the whole party shares: foes, rest, threats and the attributes' names.

import { badge, choice, counted, fold, h, note, pips, row, submit, text } from "../kit/index.js";
import { DEGREE_OPTIONS, DEGREES, isDead } from "./words.js";

const RESOURCES = ["Burden", "Luck", "Health", "Lore", "Wits", "Contacts"];

export function foesFold(view, ui) {
  const standing = view.foes.filter((foe) => !isDead(foe)).length;
  const toMove = ({ name, degree, armour }) => ({ move: "add_foe", name, degree: Number(degree), armour: Number(armour) });
  return fold({ key: "foes", title: standing ? `Foes: ${standing} standing` : "Foes" },
    view.foes.map((foe) =>
      h("div.row.game-entry", { key: `foe ${foe.name}` },
        h("p", h("b", foe.name), ` ${DEGREES[foe.degree]}`, foe.armour > 0 && `, in ${DEGREES[foe.armour]} armour`, " ",
          isDead(foe) ? badge("Dead") : pips(foe.degree - foe.harm, foe.degree, "Harm that it can take")),
        ui.button("Remove", { move: "remove_foe", foe: foe.name }))),
    ui.form({ key: "add", toMove },
      row(text("New foe", "name", { required: true })),
      row(choice("Degree", "degree", DEGREE_OPTIONS), choice("Armour", "armour", [[0, "None"], ...DEGREE_OPTIONS]), submit("Add foe"))));
}

export function restFold(view, ui) {
  const toMove = ({ threat, pressed }) =>
    pressed === "rest" ? { move: "rest", threat } : { move: "add_threat", name: threat };
  return fold({ key: "rest", title: view.camped ? "Rest and threats: in camp" : "Rest and threats" },
    view.camped
      ? [note("Armour and shields can be repaired or improved now, under Gear."), row(ui.button("Set out", { move: "set_out" }))]
      : note("A night's rest brings back every resource, and one threat advances."),
    view.threats.map(({ name, advances }) =>
      h("div.game-line", { key: `threat ${name}` },
        h("p", h("b", name), ` has advanced ${counted(advances, "time")}`),
        row(ui.button("Rest while it advances", { move: "rest", threat: name }), ui.button("Overcome", { move: "overcome", threat: name })))),
    ui.form({ key: "add", toMove },
      text("New threat", "threat", { required: true }),
      row(h("button", { value: "add" }, "Add threat"), submit("Add it and rest", { value: "rest" }))));
}

export function namesFold(view, ui) {
  const toMove = (fields) => ({ move: "rename_attributes", names: RESOURCES.map((name) => fields[name]) });
  return fold({ title: "Rename the attributes" },
    ui.form({ toMove },
      row(RESOURCES.map((name, index) => text(`Feeds ${name}`, name, { value: view.attribute_names[index], required: true }))),
      row(submit("Save names"))));
}
