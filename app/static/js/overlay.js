// The overlay for OBS. It never asks for hidden rolls, whichever key it holds.
// ?seconds=N sets how long a roll stays up, and 0 keeps it.

import { occasion, signedHeadline, tokens } from "./dice.js";
import { byId, h, isStale, show } from "./dom.js";
import { follow } from "./stream.js";

const seconds = Number(new URLSearchParams(location.search).get("seconds") ?? 12);
const overlay = byId("overlay");
let timer;

function onEvent(type, table) {
  if (type !== "table") return;
  const roll = table.latest?.status === "played" ? table.latest : null;
  if (!isStale(overlay, roll && [roll.id, roll.outcome, table.then, roll.dice.map((die) => die.value)])) return;
  clearTimeout(timer);
  overlay.classList.toggle("shown", Boolean(roll));
  if (!roll) return;
  show(overlay,
    h("p", {}, occasion(roll).join(" · ")), h("p", { class: "headline" }, signedHeadline(roll)), tokens(roll),
    table.then && h("p", { class: "then" }, `Then: ${table.then.text}`));
  if (seconds > 0) timer = setTimeout(() => overlay.classList.remove("shown"), 1000 * seconds);
}

follow({ hidden: false, onEvent });
