// Turns a function that draws a view into the `render` that the dashboard calls.

import { h, morph } from "./dom.js";

document.head.append(h("link", { rel: "stylesheet", href: new URL("../games.css", import.meta.url) }));

export function panel(name, draw) {
  const panels = new WeakMap();
  return function render(container, view, send) {
    if (!panels.has(container)) panels.set(container, new Panel(container, name, draw));
    panels.get(container).show(view, send);
  };
}

class Panel {
  /** What only this phone knows, such as the character that it is looking at. */
  local = {};
  #container;
  #name;
  #draw;
  #view;
  #send;
  #nextIsInSight = true;
  // The margin keeps a card that only peeps over the bottom bar from counting as in sight.
  #lookout = new IntersectionObserver((entries) => {
    if (this.#nextIsInSight === entries.at(-1).isIntersecting) return;
    this.#nextIsInSight = !this.#nextIsInSight;
    this.show();
  }, { rootMargin: "0px 0px -160px 0px" });

  constructor(container, name, draw) {
    this.#container = container;
    this.#name = name;
    this.#draw = draw;
  }

  show(view = this.#view, send = this.#send) {
    [this.#view, this.#send] = [view, send];
    const credit = view.credit && h("p.game-credit.muted", linked(view.credit));
    const game = h("div.game", { key: this.#name }, this.#draw(view, this), credit);
    const title = !view.waiting && game.querySelector(".game-next > h3")?.textContent;
    if (title && !this.#nextIsInSight) game.append(this.#signpost(title));
    morph(this.#container, h("div", game));
    this.#lookout.disconnect();
    if (title) this.#lookout.observe(this.#container.querySelector(".game-next"));
    else this.#nextIsInSight = true;
  }

  /** On a phone the roll and its photo fill the screen, and push the decision out of sight. */
  #signpost(title) {
    const onclick = () => {
      const card = this.#container.querySelector(".game-next");
      card.scrollIntoView({ block: "nearest" });
      card.focus({ preventScroll: true });
    };
    return h("button.primary.game-signpost", { type: "button", onclick }, h("span", `Next: ${title}`));
  }

  remember(changes) {
    Object.assign(this.local, changes);
    this.show();
  }

  /** Sends a move, and shows a refusal beside `origin`. A second tap meanwhile is ignored. */
  async play(origin, move, { urgent = false } = {}) {
    if (this.#container.ariaBusy === "true" && !urgent) return false;
    this.#container.ariaBusy = "true";
    try {
      const { ok, error } = await this.#send(move);
      this.complain(origin, ok ? "" : error);
      return ok;
    } finally {
      this.#container.ariaBusy = "false";
    }
  }

  complain(origin, message) {
    this.#container.querySelectorAll(".game-error").forEach((old) => old.remove());
    if (!message) return;
    const line = h("p.game-error", { role: "alert" }, message);
    const anchor = origin.isConnected ? (origin.closest("form, .row") ?? origin) : null;
    if (anchor) anchor.after(line);
    else this.#container.querySelector(".game")?.prepend(line);
    line.scrollIntoView({ block: "nearest" });
  }

  /** `ask` is a question to confirm first; `look` is a class; the rest are attributes. */
  button(label, move, { look, ask, urgent, ...attributes } = {}) {
    const onclick = ({ currentTarget }) => {
      if (!ask || confirm(ask)) this.play(currentTarget, move, { urgent });
    };
    return h(look ? `button.${look}` : "button", { type: "button", onclick, ...attributes }, label);
  }

  /** `toMove` gets the fields by name, with the pressed button's. `keep` leaves them filled in. */
  form({ key, toMove, keep = false, onchange, done }, ...children) {
    const onsubmit = async (event) => {
      event.preventDefault();
      const form = event.currentTarget;
      const move = toMove({ ...fieldsOf(form), pressed: event.submitter?.value });
      if (!(await this.play(form, move))) return;
      if (!keep) form.reset();
      done?.(move);
    };
    const changed = onchange && ((event) => onchange(fieldsOf(event.currentTarget)));
    return h("form.game-stack", { key, onsubmit, onchange: changed }, children);
  }

  /** A row of names to choose from, and the one that is chosen. */
  picker(things, label) {
    const chosen = things.find((thing) => thing.name === this.local.picked) ?? things[0];
    const buttons = things.map(({ name }) =>
      h("button", {
        key: name,
        type: "button",
        "aria-pressed": String(name === chosen.name),
        onclick: () => this.remember({ picked: name }),
      }, name));
    return [things.length > 1 && h("div.row.game-picker", { role: "group", "aria-label": label }, buttons), chosen];
  }
}

const fieldsOf = (form) => Object.fromEntries(new FormData(form));

const linked = (words) =>
  words.split(/(https:\/\/[^\s)]+)/).map((part, index) =>
    index % 2 ? h("a", { href: part, target: "_blank", rel: "noreferrer" }, part) : part);
