// Builds elements, and updates a page in place so that typing, focus and open folds survive.

const HANDLERS = ["onclick", "onsubmit", "onchange", "oninput"];

/** h("p.muted", {title: "x"}, "text", child): strings always become text, never markup. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(name)) element[name] = value;
    else if (name === "key") element.dataset.key = value;
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter((child) => child !== "" && child !== false && child != null));
  return element;
}

const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? node.className ?? ""}`;

/** Makes the children of `live` like those of `wanted`, reusing nodes with the same identity. */
export function morph(live, wanted) {
  const spare = [...live.childNodes].filter((node) => !node.classList?.contains("game-error"));
  const pairs = [...wanted.childNodes].map((node) => {
    const index = spare.findIndex((old) => identity(old) === identity(node));
    return [index < 0 ? node : spare.splice(index, 1)[0], node];
  });
  spare.forEach((node) => node.remove());
  let cursor = live.firstChild;
  for (const [node, model] of pairs) {
    if (cursor?.classList?.contains("game-error")) cursor = cursor.nextSibling;
    if (node === cursor) cursor = cursor.nextSibling;
    else live.insertBefore(node, cursor);
    if (node !== model) update(node, model);
  }
}

function update(node, model) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== model.data) node.data = model.data;
    return;
  }
  for (const name of new Set([...node.getAttributeNames(), ...model.getAttributeNames()])) {
    const value = model.getAttribute(name);
    if (name === "open" || value === node.getAttribute(name)) continue;
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  for (const name of HANDLERS) node[name] = model[name];
  morph(node, model);
}
