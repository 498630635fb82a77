// The Play view. The page knows only what the server shows it.

import { call, exponent, reporting } from "./api.js";
import { board, COLOURS, LENGTH } from "./board.js";
import { $, html, onSubmit, redraw, sentence, valuesOf } from "./dom.js";

const KEY_ROWS = [[..."qwertyuiop"], [..."asdfghjkl"], ["Enter", ..."zxcvbnm", "Backspace"]];

const form = $("race-form");
let race = null;
let typed = "";
let queue = Promise.resolve();

/** Keys typed while the server is thinking wait their turn. */
const inTurn = (action) => (...values) => {
  queue = queue.then(() => reporting($("play-notice"), action)(...values));
};

function take(view) {
  [race, typed] = [view, ""];
  sessionStorage.setItem("race", race.key);
  draw();
}

function draw() {
  $("race-title").textContent = sentence(race.title);
  $("opponent").textContent = race.solver;
  redraw($("your-board"), board([...race.rows, { guess: typed }]));
  redraw($("their-board"), board(race.solver_rows));
  redraw($("keyboard"), KEY_ROWS.map((keys) => html("div", {}, keys.map(keyButton))));
  $("result").hidden = !race.over;
  $("keyboard").hidden = $("give-up").hidden = race.over;
  $("verdict").textContent = race.verdict ?? "";
  $("share").textContent = race.share ?? "";
  $("copy").textContent = "Copy the grid";
  $("proof").textContent = [
    race.commitment && `SHA-256 of the boss's seed: ${race.commitment}`,
    race.seed && `Its seed was ${race.seed}. To verify, replay with: ${race.replay}`,
  ].filter(Boolean).join("\n");
}

function keyButton(key) {
  const tile = race.letters[key];
  return html("button", {
    class: key.length > 1 ? "long" : "",
    "data-key": key,
    "data-tile": tile,
    "aria-label": tile ? `${key}, ${COLOURS[tile]}` : key,
    onmousedown: (event) => event.preventDefault(), // so that a real Enter still submits
    onclick: () => press(key),
  }, key === "Backspace" ? "Delete" : key);
}

const press = inTurn(async (key) => {
  if (!race || race.over) return;
  if (key === "Enter") return take(await call(`races/${race.key}`, { guess: typed }));
  typed = key === "Backspace" ? typed.slice(0, -1) : (typed + key.toLowerCase()).slice(0, LENGTH);
  draw();
});

async function start() {
  const settings = valuesOf(form);
  take(await call("races", { ...settings, exponent: exponent(settings.exponent) }));
  form.elements.word.value = "";
}

export const show = inTurn(async () => {
  const challenger = sessionStorage.getItem("challenger");
  sessionStorage.removeItem("challenger");
  if (challenger) {
    form.elements.solver.value = challenger;
    await start();
  } else if (!race) {
    await call(`races/${sessionStorage.getItem("race")}`).then(take, start);
  }
});

onSubmit(form, () => {
  $("table").focus();
  inTurn(start)();
});
form.elements.mode.onchange = ({ target }) => {
  for (const field of form.querySelectorAll("[data-mode]")) field.hidden = field.dataset.mode !== target.value;
};
$("give-up").onclick = inTurn(async () => take(await call(`races/${race.key}`, { guess: null })));
$("copy").onclick = inTurn(async () => {
  await navigator.clipboard.writeText(race.share);
  $("copy").textContent = "Copied";
});
addEventListener("keydown", (event) => {
  const elsewhere = event.target.closest("input, select") || event.ctrlKey || event.metaKey || event.altKey;
  const activatesControl = event.key === "Enter" && event.target.closest("button, a");
  if ($("play-view").hidden || elsewhere || activatesControl || !/^([a-zA-Z]|Enter|Backspace)$/.test(event.key)) return;
  event.preventDefault();
  $("table").focus({ preventScroll: true });
  press(event.key);
});
