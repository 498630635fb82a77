// The Assistant view: copy a real game's rows, and get the next guess.

import { latestOnly, reporting } from "./api.js";
import { board, COLOURS, LENGTH } from "./board.js";
import { rules } from "./catalog.js";
import { $, count, html, onSubmit, percent, redraw, sentence, setEnabled, table, valuesOf } from "./dom.js";
import { keepForm, recall, remember } from "./memory.js";

const NEXT_TILE = { B: "Y", Y: "G", G: "B" };

const WON = "G".repeat(LENGTH);

const rows = recall("rows", []);
const callLatest = latestOnly();

function tileButton(row, turn, slot, clashes) {
  const [letter, tile] = [row.guess[slot], row.tiles[slot]];
  return html("button", {
    class: clashes ? "tile clash" : "tile",
    "data-tile": tile,
    "data-key": `${turn}-${slot}`,
    "aria-label": `Row ${turn + 1}, ${letter}: ${COLOURS[tile]}${clashes ? ", clashes" : ""}`,
    onclick: () => {
      row.tiles[slot] = NEXT_TILE[tile];
      show();
    },
  }, letter);
}

const add = reporting($("assistant-notice"), (typed, won) => {
  if (rows.at(-1)?.tiles.join("") === WON) throw new Error("this game is won; Clear starts another");
  if (rows.length === rules.turns) throw new Error(`a game has only ${rules.turns} rows; Undo frees one`);
  const guess = typed.toLowerCase();
  const known = (letter, slot) => rows.some((row) => row.guess[slot] === letter && row.tiles[slot] === "G");
  rows.push({ guess, tiles: [...guess].map((letter, slot) => (won || known(letter, slot) ? "G" : "B")) });
  $("row-form").reset();
  show();
});

function advice(hint) {
  if (hint.solved) return [html("h2", {}, `Solved in ${hint.clues.length}.`)];
  const figure = (value, label) => html("p", {}, html("strong", {}, value), html("span", { class: "muted" }, label));
  const suggestions = hint.suggestions.map((s) => [
    html("button", { class: "link", "data-key": s.word, onclick: () => add(s.word) }, s.word.toUpperCase()),
    s.information.toFixed(2), s.expected_remaining.toFixed(1), count(s.worst_case), percent(s.win_chance),
  ]);
  const words = hint.likeliest.length ? hint.likeliest.map((each) => `${each.word.toUpperCase()}\u00a0${percent(each.chance)}`) : hint.candidates;
  const listed = words.join(hint.likeliest.length ? ", " : " ") + (hint.remaining > words.length ? " …" : "");
  const left = `${hint.remaining > 1 ? "words" : "word"} left${hint.other_words ? " on the answer list" : ""}`;
  return [
    html("div", { class: "figures" }, figure(count(hint.remaining), left), figure(hint.bits.toFixed(2), "bits left")),
    ...hint.notices.map((notice) => html("p", {}, notice)),
    hint.clues.length ? html("p", {}, `${hint.likeliest.length ? "Likeliest" : "Still possible"}: ${listed}`) : null,
    html("h2", {}, suggestions.length ? "Best next guesses" : "No turns are left."),
    suggestions.length ? table(["guess", "bits", "words left", "worst", "wins now"], suggestions) : null,
    hint.reason ? html("p", {}, hint.reason) : null,
    html("p", { class: "muted" }, "A bit halves the words that are left. \"Words left\" is the average after that guess, and \"worst\" the most."),
    hint.history ? html("p", { class: "muted" }, hint.history) : null,
  ];
}

function drawBoard(clash = []) {
  const clashes = (turn, slot) => clash.some((at) => at[0] === turn && at[1] === slot);
  const whole = board([], "", rules.turns - rows.length);
  whole.prepend(...rows.map((row, turn) =>
    html("span", { class: "row" }, row.tiles.map((_, slot) => tileButton(row, turn, slot, clashes(turn, slot))))));
  redraw($("assistant-board"), whole);
  for (const button of ["undo", "clear"]) setEnabled($(button), rows.length > 0);
}

export async function show() {
  drawBoard();
  remember("rows", rows);
  const body = { ...valuesOf($("assistant-options")), rows: rows.map((row) => `${row.guess}=${row.tiles.join("")}`) };
  try {
    redraw($("advice"), advice(await callLatest("hint", body)));
    $("assistant-notice").textContent = "";
  } catch (error) {
    drawBoard(error.reply?.clash);
    redraw($("advice"), html("p", { class: "muted" }, "No suggestions for this board."));
    $("assistant-notice").textContent = sentence(error.message);
  }
}

keepForm($("assistant-options"));
$("won").onclick = () => {
  const box = $("row-form").elements.guess;
  if (box.value || !rows.length) return box.reportValidity() && add(box.value, true);
  rows.at(-1).tiles = [...WON];
  show();
};
onSubmit($("row-form"), ({ guess }) => add(guess));
$("assistant-options").onchange = ({ target, currentTarget: { solver, lists } }) => {
  if (target === lists && ["live", "champion"].includes(solver.value)) solver.value = lists.value === "live" ? "live" : "champion";
  show();
};
$("undo").onclick = () => {
  rows.pop();
  show();
};
$("clear").onclick = () => {
  rows.length = 0;
  show();
};
