export * from "./controls.js";
export { h } from "./dom.js";
export { panel } from "./panel.js";
