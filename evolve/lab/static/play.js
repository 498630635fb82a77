// The Play view. The page knows only what the server shows it.

import { call, exponent } from "./api.js";
import { board, COLOURS, inColours, LENGTH } from "./board.js";
import { describeChoices } from "./catalog.js";
import { $, ask, html, onSubmit, redraw, reveal, sentence, setValues, valuesOf } from "./dom.js";
import { keepForm, recall, remember } from "./memory.js";
import { reporting } from "./notices.js";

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
  if (view.key !== race?.key) redraw($("daily-note"));
  race = view;
  typed = "";
  remember("race", race.key);
  localStorage.setItem("race", race.key); // for a new tab
  const inGame = $("table").contains(document.activeElement);
  draw();
  if (inGame && race.over) {
    $("table").focus({ preventScroll: true });
    reveal($("result"));
  }
}

function draw() {
  if (!race) return;
  $("race-title").textContent = sentence(race.title);
  $("opponent").textContent = race.solver;
  redraw($("your-board"), board([...race.rows, { guess: typed }], "", race.turns));
  redraw($("their-board"), board(race.solver_rows, "", race.turns));
  redraw($("keyboard"), KEY_ROWS.map((keys) => html("div", {}, keys.map(keyButton))));
  $("result").hidden = !race.over;
  $("keyboard").hidden = $("give-up").hidden = race.over;
  $("verdict").textContent = race.verdict ?? "";
  $("share").textContent = inColours(race.share ?? "");
  $("copy").textContent = "Copy the grid";
  redraw($("proof"), race.commitment ? proof(race) : []);
}

const copy = inTurn(async (button, text) => {
  await navigator.clipboard.writeText(text);
  button.textContent = "Copied";
});

function proof({ commitment, seed, replay, rows }) {
  const command = (text) => html("span", { class: "bar" }, html("code", { class: "grow" }, text),
    html("button", { onclick: ({ target }) => copy(target, text) }, "Copy"));
  const guesses = rows.map(({ guess }) => guess).join(", ");
  const steps = [
    ["The boss's choices follow from a seed, fixed before your first guess. Its SHA-256 fingerprint is ", html("code", {}, commitment)],
    seed && ["Check that the seed has that fingerprint:", command(`printf %s ${seed} | sha256sum`)],
    seed && [`Replay the game${guesses && `; ${guesses} will get the same colours`}:`, command(replay)],
  ];
  return [html("h3", {}, "Is the boss fair?"), html("ol", {}, steps.filter(Boolean).map((step) => html("li", {}, step)))];
}

function keyButton(key) {
  const tile = race.letters[key];
  return html("button", {
    class: key.length > 1 ? "long" : "",
    "data-key": key,
    "data-tile": tile,
    "aria-label": tile ? `${key}, ${COLOURS[tile]}` : key,
    onmousedown: (event) => event.preventDefault(), // a key that took the focus would take Enter too
    onclick: ({ detail: clicks }) => {
      if (clicks) $("table").focus({ preventScroll: true }); // so that a real Enter is the game's
      press(key);
    },
  }, key === "Backspace" ? "Delete" : key);
}

const press = inTurn(async (key) => {
  if (!race || race.over) return;
  if (key === "Enter") return typed && move(typed);
  typed = key === "Backspace" ? typed.slice(0, -1) : (typed + key.toLowerCase()).slice(0, LENGTH);
  draw();
});

async function move(guess) {
  if (race.rows.some((row) => row.guess === guess)) throw new Error(`you have played ${guess.toUpperCase()} already`);
  const row = race.rows.length;
  take(await call(`races/${race.key}`, { guess, row }));
  if ((race.rows[row]?.guess ?? null) !== guess) throw new Error("this game had moved on, perhaps in another tab");
}

/** Return today's game on some lists, if this browser has begun it. */
async function dailyBegun(lists) {
  const { title, key } = JSON.parse(localStorage.getItem(`daily ${lists}`)) ?? {};
  const today = new Date().toISOString().slice(0, 10); // in UTC, as the server has it
  if (!title?.includes(today)) return null;
  return call(`races/${key}`).catch((error) => {
    if (!error.reply) throw error; // the server is away, and the game may still be there
  });
}

async function start(settings) {
  const wouldBeLost = race && !race.over && race.rows.length && race.mode !== "daily";
  if (wouldBeLost && !await ask("End the game that you are playing?", "End it")) return;
  const isDaily = settings.mode === "daily";
  const begun = isDaily ? await dailyBegun(settings.lists) : null;
  take(begun ?? await call("races", { ...settings, exponent: exponent(settings.exponent) }));
  if (isDaily) localStorage.setItem(`daily ${settings.lists}`, JSON.stringify({ title: race.title, key: race.key }));
  if (begun) redraw($("daily-note"), "This is today's game as you left it, with the settings that it began with. A new word comes at midnight UTC.");
  form.elements.word.value = "";
}

function showModeFields() {
  for (const field of form.querySelectorAll("[data-mode]")) field.hidden = field.dataset.mode !== form.elements.mode.value;
  form.elements.word.required = form.elements.mode.value === "chosen";
}

export const show = inTurn(async () => {
  const [challenge, key] = [recall("challenge"), recall("race", localStorage.getItem("race"))];
  remember("challenge", null);
  const lost = key && !race && await call(`races/${key}`).then(take, (error) => error);
  if (lost && !lost.reply) throw lost; // the server is away, and the game may still be there
  if (challenge) {
    const { exponent: _, ...offered } = challenge;
    setValues(form, offered);
    showModeFields();
    describeChoices();
    await start({ ...valuesOf(form), ...challenge });
  } else if (!race) {
    const settings = valuesOf(form);
    await start(settings.mode === "chosen" ? { ...settings, mode: "random" } : settings);
  }
  if (lost) throw new Error("your last game is no longer kept, so this is a new one");
});

onSubmit(form, (settings) => {
  $("table").focus({ preventScroll: true });
  reveal($("table"));
  inTurn(start)(settings);
});
form.elements.mode.onchange = showModeFields;
$("give-up").onclick = inTurn(async () => await ask("Give up this game?", "Yes, give up") && move(null));
$("copy").onclick = () => copy($("copy"), $("share").textContent);
addEventListener("lookchange", draw);
keepForm(form);
showModeFields();
addEventListener("keydown", (event) => {
  const elsewhere = event.target.closest("input:not([type=checkbox]), dialog") || event.ctrlKey || event.metaKey || event.altKey;
  // The link to this view keeps the focus after a click, and Enter would only follow it again.
  const activatesControl = event.key === "Enter" && event.target.closest("button, a:not([aria-current]), select, summary");
  if ($("play-view").hidden || elsewhere || activatesControl || !/^([a-zA-Z]|Enter|Backspace)$/.test(event.key)) return;
  event.preventDefault();
  $("table").focus({ preventScroll: true });
  press(event.key);
});
