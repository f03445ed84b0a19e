// The Sessions page: every session, and one session's rolls with their photos.

import { api, get } from "./api.js";
import { button, confirmFirst, day, field, h, once, plural, say, select, show } from "./dom.js";
import { entry } from "./history.js";
import { changeSession, newSession, rename } from "./sessionforms.js";
import { isGameMaster, mayPlay, on, state } from "./state.js";

const PAGE = 48;
const STATUS = { playing: "Open", paused: "Paused" };

const gameTitle = (session) => state.games.find((game) => game.name === session.game)?.title;
const about = (session) => [day(session.started_at), session.campaign, gameTitle(session), plural(session.rolls, "roll")].join(" · ");
const statusTag = (session) => STATUS[session.status] && h("span", { class: "tag" }, STATUS[session.status]);

function importer() {
  const onchange = once(async () => {
    const [file] = input.files;
    input.value = "";
    say("Importing…");
    const added = await api("POST", "/archives", file);
    say(`Imported ${added.name}.`);
    location.hash = `#sessions/${added.id}`;
  });
  const input = h("input", { id: "archive", type: "file", accept: ".zip", hidden: true, onchange });
  return [input, button("Import an archive", () => input.click())];
}

export async function sessionsPage(page) {
  let sessions;
  const list = h("ul", { class: "cards" });
  const search = h("input", { type: "search", placeholder: "Name, campaign, player or game", oninput: draw });
  function draw() {
    const wanted = search.value.trim().toLowerCase();
    const found = sessions.filter((session) => [session.name, about(session), ...session.players].join(" ").toLowerCase().includes(wanted));
    show(list, found.length ? found.map((session) =>
      h("li", {}, h("a", { class: "card", href: `#sessions/${session.id}` },
        h("h3", {}, session.name, " ", statusTag(session)),
        h("p", { class: "muted" }, about(session)),
        h("p", {}, session.players.join(", ")))))
      : h("li", { class: "muted" }, sessions.length ? "No session matches. Try fewer words." : "There are no sessions. Start one to log rolls."));
  }
  async function load() {
    sessions = await get("/sessions");
    draw();
  }
  await load();
  show(page,
    h("div", { class: "title-row" }, h("h2", {}, "Sessions"),
      isGameMaster() && importer(), mayPlay() && button("New session", newSession, { class: "primary" })),
    field("Find a session", search), list);
  return on("session", () => once(load)());
}

function sessionActions(session) {
  const isOpen = session.status !== "ended";
  async function resume() {
    await changeSession(session, { status: "playing" });
    location.hash = "#table";
  }
  const remove = () => confirmFirst("Delete the session",
    `This deletes ${session.name} with its ${plural(session.rolls, "roll")} and their photos, for good. The campaign keeps its characters.`,
    async () => {
      await api("DELETE", `/sessions/${session.id}`);
      location.hash = "#sessions";
      return `Deleted ${session.name}.`;
    });
  return h("div", { class: "row" },
    button("Rename", () => rename(session)),
    session.status !== "playing" && button("Resume", resume),
    isOpen && button("End the session", () => changeSession(session, { status: "ended" })),
    isGameMaster() && button("Delete", remove, { class: "danger" }));
}

function exportLinks(session) {
  const link = (text, path) => h("a", { class: "button", href: `/api/sessions/${session.id}/${path}`, download: true }, text);
  return [
    h("h3", {}, "Export"),
    h("div", { class: "row" }, link("Journal", "export.md"), link("CSV", "export.csv"), link("JSON", "export.json"),
      isGameMaster() && link("Archive with photos", "archive")),
    isGameMaster() && h("p", { class: "muted" }, "Only the archive holds secret rolls, and only it can be imported again."),
  ];
}

function filters(session, onChange) {
  const choice = (name, any, values) => select([["", any], ...values.map((value) => [value, value])], "", { name });
  return h("form", { class: "row", role: "search", oninput: onChange, onsubmit: once(onChange) },
    field("Words", h("input", { type: "search", name: "text", maxlength: 60, placeholder: "Notes, outcomes" }), { class: "grow" }),
    field("Player", choice("player", "Anyone", session.players), { class: "grow" }),
    field("Die", choice("kind", "Any kind", Object.keys(state.faces)), { class: "grow" }),
    field("Value was", choice("origin", "Any", ["read", "corrected", "typed", "virtual"]), { class: "grow" }),
    h("label", {}, h("input", { type: "checkbox", name: "dismissed" }), "Dismissed throws too"));
}

export async function sessionPage(page, id) {
  const find = async () => (await get("/sessions")).find((session) => session.id === id);
  const first = await find();
  if (!first) {
    show(page, h("p", {}, "That session is gone. ", h("a", { href: "#sessions" }, "See all sessions")));
    return null;
  }
  const [head, gallery] = [h("div", { class: "card stack" }), h("ol", { class: "cards gallery" })];
  const drawHead = (session) => session && show(head,
    h("div", { class: "title-row" }, h("h2", {}, session.name), statusTag(session)),
    h("p", { class: "muted" }, about(session)),
    mayPlay() && sessionActions(session), exportLinks(session));

  let [rolls, asked] = [[], 0];
  const form = filters(first, () => once(load)());
  const more = button("Show earlier rolls", () => load(rolls.at(-1).id));
  const drawRolls = () => show(gallery, rolls.length
    ? rolls.map((roll) => h("li", { class: "card" }, entry(roll)))
    : h("li", { class: "muted" }, first.rolls ? "No roll matches. Loosen the filters." : "Nothing was rolled in this session."));
  async function load(before) {
    const turn = ++asked;
    const wanted = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, value.trim()]));
    const found = (await get("/rolls", { ...wanted, session: id, before, limit: PAGE })).reverse();
    if (turn !== asked) return;
    rolls = before ? [...rolls, ...found] : found;
    more.hidden = found.length < PAGE;
    drawRolls();
  }

  drawHead(first);
  await load();
  show(page, h("a", { href: "#sessions" }, "← All sessions"), head, form, gallery, more);
  const stops = [
    on("session", () => find().then(drawHead, () => {})),
    on("record", (changed) => {
      rolls = rolls.map((roll) => (roll.id === changed.id ? changed : roll));
      if (rolls.includes(changed)) drawRolls();
    }),
  ];
  return () => stops.forEach((stop) => stop());
}
