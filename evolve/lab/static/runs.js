// The Runs view: every run in a table, and the curves of those that are ticked.

import { call } from "./api.js";
import { loadCatalog } from "./catalog.js";
import { lines } from "./charts.js";
import { $, count, html, redraw, table } from "./dom.js";
import { openRun } from "./lab.js";
import { recall, remember } from "./memory.js";
import { say } from "./notices.js";
import { poll } from "./polling.js";
import { refreshStudy } from "./study.js";

const MOST_TICKED = 8; // as the server allows, and as many as there are colours
const COLUMNS = ["run", "score", "entropy's", "at its best", "state", "algorithm", "family", "game", "generations"];

const notice = $("runs-notice");
let ticked = recall("ticked", []);
let overlay = null;
let overlaidRows = [];

function toggle(name, box) {
  const isTooMany = box.checked && ticked.length >= MOST_TICKED;
  say(notice, "limit", isTooMany && `At most ${MOST_TICKED} runs can be drawn together.`);
  if (isTooMany) box.checked = false;
  else ticked = box.checked ? [...ticked, name] : ticked.filter((other) => other !== name);
  remember("ticked", ticked);
  wake();
}

function cellsOf({ name, score, entropy, best_entropy, state, algorithm, family, game, generations }) {
  const box = html("input", {
    type: "checkbox",
    "aria-label": `Draw ${name}`,
    disabled: generations ? undefined : "",
    onclick: ({ target }) => toggle(name, target),
  });
  box.checked = ticked.includes(name);
  const link = html("button", { class: "link", onclick: () => openRun(name) }, name);
  const cells = [...[score, entropy, best_entropy].map((mean) => mean?.toFixed(4)), state, algorithm, family, game, generations && count(generations)];
  return [html("span", { class: "named" }, box, link), ...cells.map((cell) => cell ?? "")];
}

function legendOf(name) {
  const { algorithm, score, state } = overlaidRows.find((row) => row.name === name);
  return `${name}: ${algorithm}, ${score?.toFixed(4) ?? state}`;
}

function drawOverlay() {
  $("overlay").hidden = !overlay;
  if (!overlay) return;
  const { curves, entropies, cautions } = overlay;
  lines($("overlay-chart"), {
    title: "The mean guesses of each run's fittest agent so far, by evaluations",
    series: curves.map(({ points }) => points),
    xMost: Math.max(...curves.map(({ points }) => points.at(-1)[0])),
    xLabel: "evaluations",
    zoomed: $("overlay-zoom").checked,
    references: entropies,
  });
  redraw($("overlay-legend"), curves.map(({ name }, place) => html("span", { class: `series-${place}` }, legendOf(name))));
  redraw($("overlay-cautions"), cautions.map((caution) => html("span", {}, caution)));
}

/** Ask again only when the choice has changed, or one of those runs has. */
async function refreshOverlay(runs) {
  const rows = ticked.map((name) => runs.find((run) => run.name === name));
  if (JSON.stringify(rows) === JSON.stringify(overlaidRows)) return;
  const query = new URLSearchParams(ticked.map((name) => ["run", name]));
  overlay = null;
  try {
    if (ticked.length) overlay = await call(`overlay?${query}`);
    overlaidRows = rows;
  } finally {
    drawOverlay();
  }
}

const wake = poll($("runs-view"), notice, async () => {
  const [, { runs }] = await Promise.all([loadCatalog(), call("runs")]);
  ticked = ticked.filter((name) => runs.some((run) => run.name === name && run.generations));
  const empty = html("p", {}, "There is no run yet. Start one in the Lab view.");
  redraw($("run-table"), runs.length ? table(COLUMNS, runs.map(cellsOf)) : empty);
  await Promise.all([refreshOverlay(runs), refreshStudy()]);
});

export function show() {
  drawOverlay();
  wake();
}

$("studies").addEventListener("change", wake);
$("overlay-zoom").onchange = drawOverlay;
addEventListener("resize", drawOverlay);
