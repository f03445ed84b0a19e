// The dialogs that start, rename and staff a session.

import { api, get } from "./api.js";
import { field, h, once, openDialog, select } from "./dom.js";
import { state } from "./state.js";

export const changeSession = (session, changes) => api("PATCH", `/sessions/${session.id}`, changes);

export const gameChoices = () => state.games.map((game) => [game.name, game.title]);

function openForm(title, submit, action, ...fields) {
  const onsubmit = once(async () => {
    await action();
    dialog.close();
  });
  const dialog = openDialog(title, h("form", { class: "stack", onsubmit }, fields, h("button", { class: "primary" }, submit)));
}

export async function newSession() {
  const sessions = await get("/sessions");
  const open = state.table.session;
  const last = open ?? sessions[0];
  const name = h("input", { maxlength: 60, placeholder: "Today's date", autofocus: true });
  const campaign = h("input", { maxlength: 60, value: last?.campaign, list: "campaigns" });
  const known = [...new Set(sessions.map((session) => session.campaign))];
  const game = select(gameChoices(), last?.game);
  async function start() {
    const chosen = { name: name.value.trim() || null, campaign: campaign.value.trim() || null, game: game.value };
    await api("POST", "/sessions", { ...chosen, ends: open?.id ?? 0 });
    location.hash = "#table";
  }
  openForm("New session", "Start", start,
    field("Name", name),
    field("Campaign", campaign),
    h("datalist", { id: "campaigns" }, known.map((value) => h("option", { value }))),
    field("Game", game),
    h("p", { class: "muted" }, "Players and characters carry over within a campaign. A new name starts afresh.",
      open && ` This ends ${open.name}.`));
}

export function rename(session) {
  const name = h("input", { maxlength: 60, value: session.name, required: true, autofocus: true });
  openForm("Rename the session", "Save", () => changeSession(session, { name: name.value }), field("Name", name));
}

export function editPlayers(session) {
  const names = h("textarea", { rows: 5, autofocus: true }, session.players.join("\n"));
  const takeTurns = h("input", { type: "checkbox", checked: session.take_turns });
  function save() {
    const players = names.value.split(/[\n,]/).map((name) => name.trim()).filter(Boolean);
    const turn = players.includes(state.table.session.turn) ? state.table.session.turn : (players[0] ?? null);
    return changeSession(session, { players, turn, take_turns: takeTurns.checked });
  }
  openForm("Players", "Save", save,
    field("Names, one a line", names),
    h("label", {}, takeTurns, "Pass the turn on after each roll"));
}
