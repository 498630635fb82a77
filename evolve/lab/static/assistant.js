// The Assistant view: copy a real game's rows, and get the next guess.

import { call, reporting } from "./api.js";
import { board, COLOURS, LENGTH, TURNS } from "./board.js";
import { $, count, html, onSubmit, percent, redraw, table, valuesOf } from "./dom.js";

const NEXT_TILE = { B: "Y", Y: "G", G: "B" };

const rows = JSON.parse(sessionStorage.getItem("rows") ?? "[]");
let latest = 0;

const chance = (share) => (share > 0 && share < 0.001 ? "<0.1%" : share > 0.999 && share < 1 ? ">99.9%" : percent(share));

function tileButton(row, turn, slot) {
  const [letter, tile] = [row.guess[slot], row.tiles[slot]];
  return html("button", {
    class: "tile",
    "data-tile": tile,
    "data-key": `${turn}-${slot}`,
    "aria-label": `Row ${turn + 1}, ${letter}: ${COLOURS[tile]}`,
    onclick: () => {
      row.tiles[slot] = NEXT_TILE[tile];
      show();
    },
  }, letter);
}

function add(guess) {
  if (rows.length < TURNS) rows.push({ guess: guess.toLowerCase(), tiles: Array(LENGTH).fill("B") });
  $("row-form").reset();
  show();
}

function advice(hint) {
  if (hint.solved) return [html("h2", {}, `Solved in ${hint.clues.length}.`)];
  const figure = (value, label) => html("p", {}, html("strong", {}, value), html("span", { class: "muted" }, label));
  const suggestions = hint.suggestions.map((s) => [
    html("button", { class: "link", "data-key": s.word, onclick: () => add(s.word) }, s.word.toUpperCase()),
    s.information.toFixed(2), s.expected_remaining.toFixed(1), count(s.worst_case), chance(s.win_chance),
  ]);
  const words = hint.likeliest.length ? hint.likeliest.map((each) => `${each.word.toUpperCase()}\u00a0${chance(each.chance)}`) : hint.candidates;
  const listed = words.join(hint.likeliest.length ? ", " : " ") + (hint.remaining > words.length ? " …" : "");
  const left = `${hint.remaining > 1 ? "words" : "word"} left${hint.other_words ? " on the answer list" : ""}`;
  return [
    html("div", { class: "figures" }, figure(count(hint.remaining), left), figure(hint.bits.toFixed(2), "bits left")),
    ...hint.notices.map((notice) => html("p", {}, notice)),
    hint.clues.length ? html("p", {}, `${hint.likeliest.length ? "Likeliest" : "Still possible"}: ${listed}`) : null,
    html("h2", {}, suggestions.length ? "Best next guesses" : "No turns are left."),
    suggestions.length ? table(["guess", "bits", "words left", "worst", "wins now"], suggestions) : null,
    hint.history ? html("p", { class: "muted" }, hint.history) : null,
  ];
}

export const show = reporting($("assistant-notice"), async () => {
  const filled = rows.map((row, turn) => html("div", { class: "row" }, row.tiles.map((_, slot) => tileButton(row, turn, slot))));
  const whole = board([], "", TURNS - rows.length);
  whole.prepend(...filled);
  redraw($("assistant-board"), whole);
  $("undo").disabled = $("clear").disabled = !rows.length;
  sessionStorage.setItem("rows", JSON.stringify(rows));
  const asked = ++latest;
  const body = { ...valuesOf($("assistant-options")), rows: rows.map((row) => `${row.guess}=${row.tiles.join("")}`) };
  const reply = await call("hint", body).catch((error) => error);
  if (asked !== latest) return; // the board has changed since
  redraw($("advice"), reply instanceof Error ? html("p", { class: "muted" }, "No suggestions for this board.") : advice(reply));
  if (reply instanceof Error) throw reply;
});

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
