// Building elements. Text only ever becomes text nodes, so a name such as <b> stays a name.

const SVG = "http://www.w3.org/2000/svg";

export const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return show(element, children);
}

export const h = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(SVG, tag), attributes, children);

/** Replaces the children, leaving out empty ones. The keyboard stays on the same control. */
export function show(element, ...children) {
  const name = (control) => control.id || control.getAttribute("aria-label") || control.textContent;
  const focused = element.contains(document.activeElement) && document.activeElement;
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  if (focused && focused !== element) {
    const controls = [...element.querySelectorAll("button, select, input, a")];
    const same = focused.isConnected ? focused : controls.find((each) => name(each) === name(focused));
    (same ?? controls[0])?.focus({ preventScroll: true });
  }
  return element;
}

const drawn = new WeakMap();

/** True when `inputs` differ from the last call for this element, so that it needs drawing. */
export function isStale(element, inputs) {
  const now = JSON.stringify(inputs);
  if (drawn.get(element) === now) return false;
  drawn.set(element, now);
  return true;
}

/** A message: inside the open dialog if there is one, because that covers the page. */
export function say(text, isError = false) {
  if (!text) return;
  const inDialog = [...document.querySelectorAll("dialog[open] .said")].at(-1);
  const toast = h("p", { class: isError ? "toast error" : "toast" }, text);
  show(inDialog ?? byId("toasts"), toast);
  setTimeout(() => toast.remove(), 3000 + 50 * text.length);
}

/** A handler that ignores a second tap while it runs, and tells the player if it fails. */
export function once(action) {
  let running = false;
  return async (event) => {
    event?.preventDefault();
    if (running) return;
    running = true;
    try {
      await action(event);
    } catch (error) {
      if (error.name !== "Refusal") throw error;
      say(error.message, true);
    } finally {
      running = false;
    }
  };
}

/** For controls that act at once on whatever comes next, such as the roll before a dismissed one. */
export const ignoreDoubleTaps = (element) =>
  element.addEventListener("click", (event) => event.detail > 1 && event.stopImmediatePropagation(), { capture: true });

export const button = (text, action, attributes = {}) =>
  h("button", { type: "button", onclick: once(action), ...attributes }, text);

export const field = (text, control, attributes = {}) => h("label", attributes, text, control);

/** `options` holds [value, text] pairs. */
export const select = (options, chosen, attributes = {}) =>
  h("select", attributes, options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));

export function openDialog(title, ...children) {
  const body = h("div", { class: "stack" }, children);
  const header = h("header", {}, h("h2", {}, title), button("Close", () => dialog.close(), { class: "quiet" }));
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() },
    header, body, h("div", { class: "said", role: "status" }));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Asks before something that cannot be undone. */
export function confirmFirst(title, warning, action) {
  const go = button(title, async () => {
    const done = await action();
    dialog.close();
    say(done);
  }, { class: "danger" });
  const dialog = openDialog(`${title}?`, h("p", {}, warning), h("div", { class: "row" }, go));
}

export const plural = (count, one, many = `${one}s`) => `${count.toLocaleString()} ${count === 1 ? one : many}`;
export const clock = (at) => new Date(at).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
export const day = (at) => new Date(at).toLocaleDateString([], { dateStyle: "medium" });
