// A study's card: the tables and figures of its report, and a way into its runs.

import { call } from "./api.js";
import { $, html, redraw, sentence, setOptions, table } from "./dom.js";
import { Frame } from "./frame.js";
import { openRun } from "./lab.js";
import { recall, remember } from "./memory.js";

const HOW_TO_MAKE = "A study repeats runs over many seeds, and tests the differences. Make one in a terminal with: evolve study";

const menu = $("studies");
const frame = new Frame($("study-caption"), $("study-figure"));
let asked = null;
let shown = null;

function drawFigure() {
  const name = $("study-figure-name").value;
  if (!name) return frame.clear();
  frame.show(`api/${shown.path}/figures/${name}`, shown.version, shown.figures[name]);
}

function draw(failure) {
  $("study").hidden = !shown;
  if (!shown) return redraw($("study-lead"), menu.value ? sentence(failure ?? "loading…") : HOW_TO_MAKE);
  redraw($("study-lead"), shown.lead);
  redraw($("study-tables"), shown.tables.map(({ caption, columns, rows }) =>
    html("div", {}, html("h3", {}, caption), html("div", { class: "scroll list" }, table(columns, rows)))));
  setOptions($("study-figure-name"), Object.keys(shown.figures));
  setOptions($("study-runs"), ["", ...shown.runs], (name) => name.slice(shown.name.length + 2) || "choose…");
  drawFigure();
}

/** Reading a study takes a while, so it is read again only when its runs have changed. */
export async function refreshStudy() {
  const name = menu.value;
  const path = `studies/${encodeURIComponent(name)}`;
  if (name !== asked) {
    asked = name;
    shown = null;
    draw();
  }
  if (!name) return;
  try {
    const { version } = await call(`${path}/version`);
    if (version === shown?.version) return;
    const study = await call(path);
    if (name !== menu.value) return;
    shown = { name, path, version, ...study };
    draw();
  } catch (error) {
    shown = null;
    draw(error.message);
  }
}

addEventListener("catalog", ({ detail: { studies } }) => {
  setOptions(menu, ["", ...studies], (name) => name || (studies.length ? "choose…" : "none yet"));
});
menu.dataset.wanted = recall("study", "");
menu.addEventListener("change", () => remember("study", menu.value));
$("study-figure-name").onchange = drawFigure;
$("study-runs").onchange = ({ target }) => {
  if (target.value) openRun(target.value);
  target.value = "";
};
