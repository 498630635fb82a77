// The server's lists of solvers and runs, in the menus that offer them.

import { call } from "./api.js";
import { setOptions } from "./dom.js";

let descriptions = {};

export const descriptionOf = (solver) => descriptions[solver] ?? "";

export function describeSolvers() {
  for (const line of document.querySelectorAll("[data-describes]")) {
    line.textContent = descriptionOf(line.closest("form").elements[line.dataset.describes].value);
  }
}

export async function loadCatalog() {
  const catalog = await call("catalog");
  descriptions = catalog.descriptions;
  for (const select of document.querySelectorAll("[data-solver]")) setOptions(select, catalog.solvers);
  describeSolvers();
  return catalog;
}

addEventListener("change", describeSolvers);
