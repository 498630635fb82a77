// The Assistant view: copy a real game's rows, and get the next guess.

import { advice } from "./advice.js";
import { latestOnly } from "./api.js";
import { board, COLOURS, LENGTH } from "./board.js";
import { rules } from "./catalog.js";
import { $, html, onSubmit, redraw, reveal, setEnabled, valuesOf } from "./dom.js";
import { keepForm, recall, remember } from "./memory.js";
import { reporting, say } from "./notices.js";

const NEXT_TILE = { B: "Y", Y: "G", G: "B" };
const WON = "G".repeat(LENGTH);

// A row is {guess, tiles}, and is drawn just so. Once added or tapped it is `uncoloured`, and not judged, until the user has done.
const rows = recall("rows", []);
const notice = $("assistant-notice");
const options = $("assistant-options");
const callLatest = latestOnly();
let showings = 0;

const awaited = () => rows.find((row) => row.uncoloured);
const isWon = () => rows.at(-1)?.tiles.join("") === WON;

function tileButton(row, turn, slot, clashes) {
  const letter = row.guess[slot];
  const tile = row.tiles[slot];
  return html("button", {
    class: clashes ? "tile clash" : "tile",
    "data-tile": tile,
    "data-key": `${turn}-${slot}`,
    "aria-label": `Row ${turn + 1}, ${letter}: ${COLOURS[tile]}${clashes ? ", clashes" : ""}`,
    onclick: () => {
      row.tiles[slot] = NEXT_TILE[tile];
      row.uncoloured = true;
      advise();
    },
  }, letter);
}

function acceptColours() {
  for (const row of rows) row.uncoloured = false;
}

/** To go on to another word is to say that the rows are right as they stand. */
function addRow(guess) {
  if (isWon()) throw new Error("this game is won; Clear starts another");
  if (rows.length === rules.turns) throw new Error(`a game has only ${rules.turns} rows; Undo frees one`);
  acceptColours();
  const known = (letter, slot) => rows.some((row) => row.guess[slot] === letter && row.tiles[slot] === "G");
  rows.push({ guess, tiles: [...guess].map((letter, slot) => (known(letter, slot) ? "G" : "B")), uncoloured: true });
}

function afterNewRow() {
  $("row-form").reset();
  advise();
  reveal($("your-puzzle"));
}

const add = reporting(notice, (typed) => {
  addRow(typed.toLowerCase());
  afterNewRow();
});

/** The word that won is the one that is typed, or else the last row while it is being coloured. */
const win = reporting(notice, () => {
  const box = $("row-form").elements.guess;
  const last = rows.at(-1);
  const guess = box.value.toLowerCase() || (last?.uncoloured && last.guess);
  if (!guess && isWon()) return;
  if (!guess) {
    box.focus();
    throw new Error("type the word that won, then press I won");
  }
  if (box.value && !box.reportValidity()) return;
  if (guess !== last?.guess) addRow(guess);
  rows.at(-1).tiles = [...WON];
  acceptColours();
  afterNewRow();
});

function drawBoard(clash = []) {
  const clashes = (turn, slot) => clash.some((at) => at[0] === turn && at[1] === slot);
  const drawRow = (row, turn) => html("span", { class: row.uncoloured ? "row uncoloured" : "row" },
    row.tiles.map((_, slot) => tileButton(row, turn, slot, clashes(turn, slot))));
  const whole = board([], "", rules.turns - rows.length);
  whole.prepend(...rows.map(drawRow));
  redraw($("assistant-board"), whole);
  for (const button of ["undo", "clear"]) setEnabled($(button), rows.length > 0);
  $("uncoloured").hidden = !awaited();
  redraw($("uncoloured").firstElementChild, "Tap its tiles until they match your game.");
}

function withoutAdvice(reason) {
  redraw($("advice"), html("p", {}, reason));
}

async function advise() {
  const showing = ++showings;
  const { lists, hard } = options.elements;
  drawBoard();
  remember("rows", rows);
  for (const topic of ["action", "board"]) say(notice, topic);
  const [name, meaning] = lists.selectedOptions[0].text.split(": ");
  redraw($("assumed"), `Assumes ${meaning} (${name}), in ${hard.checked ? "hard" : "normal"} mode.`);
  if (awaited()) return withoutAdvice(`Advice comes once ${awaited().guess.toUpperCase()} has its colours.`);
  try {
    const hint = await callLatest("hint", { ...valuesOf(options), rows: rows.map((row) => `${row.guess}=${row.tiles.join("")}`) });
    if (showing === showings) redraw($("advice"), ...advice(hint, add));
  } catch (error) {
    if (showing !== showings) return;
    withoutAdvice("No suggestions for this board.");
    drawBoard(error.reply?.clash);
    say(notice, "board", error.message);
  }
}

export const show = advise;

keepForm(options);
options.onchange = show;
onSubmit($("row-form"), ({ guess }) => add(guess));
$("row-form").oninput = () => say(notice, "action");
$("won").onclick = win;
$("coloured").onclick = () => {
  acceptColours();
  $("advice-card").focus({ preventScroll: true }); // this button is about to go
  show();
};
$("change-game").onclick = () => {
  reveal(options);
  options.elements.lists.focus();
};
$("undo").onclick = () => {
  rows.pop();
  show();
};
$("clear").onclick = () => {
  rows.length = 0;
  show();
};
