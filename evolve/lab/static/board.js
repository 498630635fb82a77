// Drawing rows of tiles.

import { html } from "./dom.js";

export const LENGTH = 5;
export const COLOURS = { G: "correct", Y: "elsewhere", B: "absent" };

const slotsOf = (length) => [...Array(length).keys()];

function row({ guess, tiles }, length, showLetters) {
  const spoken = slotsOf(length).map((slot) => `${guess?.[slot] ?? ""} ${COLOURS[tiles?.[slot]] ?? ""}`.trim());
  const label = spoken.filter(Boolean).join(", ") || "empty row";
  const tile = (slot) => html("span", { class: "tile", "data-tile": tiles?.[slot] }, (showLetters && guess?.[slot]) || "");
  return html("span", { class: "row", role: "img", "aria-label": label }, slotsOf(length).map(tile));
}

/** Counts belong to no slot, so they stand beside the row, like Mastermind's pegs. */
function rowWithPegs({ guess, tiles = "" }, length) {
  const pegs = [...tiles].filter((tile) => tile !== "B");
  const inPlace = pegs.filter((tile) => tile === "G").length;
  const drawn = row({ guess }, length, true);
  if (guess) drawn.ariaLabel += `: ${inPlace} in place, ${pegs.length - inPlace} elsewhere`;
  drawn.append(html("span", { class: "pegs" }, pegs.map((tile) => html("i", { "data-tile": tile }))));
  return drawn;
}

/** Rows are {guess, tiles}, either of which may be missing. A guess may be a list of letters. */
export function board(rows, size, height, feedback = "tiles") {
  const length = rows[0]?.tiles?.length ?? LENGTH;
  const showLetters = size !== "tiny";
  const drawRow = showLetters && feedback === "counts" ? rowWithPegs : row;
  const drawn = slotsOf(height).map((turn) => drawRow(rows[turn] ?? {}, length, showLetters));
  return html("span", { class: `board ${size} ${feedback}` }, drawn);
}

/** Give a text's green and yellow squares the colours that the page is using. */
export const inColours = (text) =>
  (document.documentElement.classList.contains("contrast") ? text.replaceAll("🟩", "🟧").replaceAll("🟨", "🟦") : text);
