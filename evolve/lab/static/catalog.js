// The server's lists of solvers, families and algorithms, in the menus that offer them.

import { call } from "./api.js";
import { redraw, setOptions } from "./dom.js";

let descriptions = {};

/** Those of the games that the page offers, once the catalog has come. */
export const rules = {};

export const descriptionOf = (name, kind = "solver") => descriptions[kind]?.[name] ?? "";

export function describeChoices() {
  for (const line of document.querySelectorAll("[data-describes]")) {
    const kind = line.dataset.describes;
    redraw(line, descriptionOf(line.closest("form").elements[kind].value, kind));
  }
}

/** It fires the event "catalog", so that each view can fill its own menus. */
export async function loadCatalog() {
  const catalog = await call("catalog");
  descriptions = catalog.descriptions;
  Object.assign(rules, catalog.rules);
  for (const select of document.querySelectorAll("[data-solvers]")) setOptions(select, catalog.solvers);
  dispatchEvent(new CustomEvent("catalog", { detail: catalog }));
  describeChoices();
  return catalog;
}

addEventListener("change", describeChoices);
