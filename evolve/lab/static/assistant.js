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

// A row is {guess, tiles}. One taken from the suggestions is `uncoloured` until the user has played it.
const rows = recall("rows", []);
const notice = $("assistant-notice");
const callLatest = latestOnly();

const awaited = () => rows.find((row) => row.uncoloured);
const isWon = () => rows.at(-1)?.tiles.join("") === WON;

function tileButton(row, turn, slot, clashes) {
  const letter = row.guess[slot];
  const tile = row.tiles[slot];
  const colour = row.uncoloured ? "no colour yet" : COLOURS[tile];
  return html("button", {
    class: clashes ? "tile clash" : "tile",
    "data-tile": tile,
    "data-key": `${turn}-${slot}`,
    "aria-label": `Row ${turn + 1}, ${letter}: ${colour}${clashes ? ", clashes" : ""}`,
    onclick: () => {
      row.tiles[slot] = NEXT_TILE[tile];
      row.uncoloured = false;
      show();
    },
  }, letter);
}

/** A new row takes the place of a suggestion that was never played. */
const add = reporting(notice, (typed, { won = false, uncoloured = false } = {}) => {
  if (awaited()) rows.pop();
  if (isWon()) throw new Error("this game is won; Clear starts another");
  if (rows.length === rules.turns) throw new Error(`a game has only ${rules.turns} rows; Undo frees one`);
  const guess = typed.toLowerCase();
  const known = (letter, slot) => rows.some((row) => row.guess[slot] === letter && row.tiles[slot] === "G");
  const tiles = [...guess].map((letter, slot) => (won || known(letter, slot) ? "G" : "B"));
  rows.push({ guess, tiles, uncoloured });
  $("row-form").reset();
  show();
  reveal($("your-puzzle"));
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
  redraw($("uncoloured").firstElementChild, `Play ${awaited()?.guess.toUpperCase()}, then click its tiles.`);
}

export async function show() {
  drawBoard();
  remember("rows", rows);
  say(notice, "action");
  const played = rows.filter((row) => !row.uncoloured);
  const body = { ...valuesOf($("assistant-options")), rows: played.map((row) => `${row.guess}=${row.tiles.join("")}`) };
  try {
    const hint = await callLatest("hint", body);
    const waiting = awaited() ? html("p", { class: "caution" }, `This advice is from before ${awaited().guess.toUpperCase()}, which has no colours yet.`) : null;
    redraw($("advice"), waiting, ...advice(hint, (word) => add(word, { uncoloured: true })));
    say(notice, "board");
  } catch (error) {
    drawBoard(error.reply?.clash);
    redraw($("advice"), html("p", { class: "muted" }, "No suggestions for this board."));
    say(notice, "board", error.message);
  }
}

keepForm($("assistant-options"));
$("won").onclick = reporting(notice, () => {
  const box = $("row-form").elements.guess;
  if (box.value) return box.reportValidity() && add(box.value, { won: true });
  if (awaited()) return add(awaited().guess, { won: true });
  if (isWon()) return;
  box.focus();
  throw new Error("type the word that won, then press I won");
});
$("row-form").oninput = () => say(notice, "action");
$("coloured").onclick = () => {
  awaited().uncoloured = false;
  show();
};
onSubmit($("row-form"), ({ guess }) => add(guess));
$("assistant-options").onchange = () => show();
$("undo").onclick = () => {
  rows.pop();
  show();
};
$("clear").onclick = () => {
  rows.length = 0;
  show();
};
