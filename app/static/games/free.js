import { fold, h, note, panel, row, submit, text } from "./kit/index.js";

const EXAMPLES = [
  ["8d6", "Add them up"],
  ["2d20kh1+5", "Keep the highest, add 5 (kl keeps the lowest)"],
  ["4d6dl1", "Drop the lowest (dh drops the highest)"],
  ["10d6>=5", "Count the dice that show 5 or more"],
  ["3d6!", "Throw another die for each 6"],
  ["d%", "Percentile: a d100 with a d10"],
];

export const render = panel("free", (view, ui) => [
  note("Throw any dice for their total, or ask for a roll to see its odds first."),
  ui.form(
    { key: "ask", toMove: ({ notation }) => ({ move: "ask", notation }) },
    row(
      text("Roll", "notation", {
        placeholder: "2d20kh1+5",
        maxlength: null,
        required: true,
        autocapitalize: "none",
        spellcheck: "false",
      }),
      submit("Ask for it"),
    ),
  ),
  view.no_odds && note("There are no exact odds to show for this roll."),
  view.recent.length > 0 &&
    h("div.row", { role: "group", "aria-label": "Recent rolls" },
      view.recent.map((notation) => ui.button(notation, { move: "ask", notation }, { key: notation }))),
  fold(
    { title: "How to write a roll" },
    h("table", h("tbody", EXAMPLES.map(([notation, meaning]) => h("tr", h("th", h("code", notation)), h("td", meaning))))),
    note(`Up to ${view.max_dice} dice and ${view.max_length} characters.`),
  ),
]);
