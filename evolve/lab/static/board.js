// Drawing rows of tiles.

import { html } from "./dom.js";

export const LENGTH = 5;
export const COLOURS = { G: "correct", Y: "elsewhere", B: "absent" };

function row({ guess, tiles }, length, showLetters) {
  const slots = [...Array(length).keys()];
  const spoken = slots.map((slot) => `${guess?.[slot] ?? ""} ${COLOURS[tiles?.[slot]] ?? ""}`.trim());
  const label = spoken.filter(Boolean).join(", ") || "empty row";
  const tile = (slot) => html("span", { class: "tile", "data-tile": tiles?.[slot] }, (showLetters && guess?.[slot]) || "");
  return html("span", { class: "row", role: "img", "aria-label": label }, slots.map(tile));
}

/** Rows are {guess, tiles}, either of which may be missing. A guess may be a list of letters. */
export function board(rows, size, height) {
  const padded = Array.from({ length: height }, (_, turn) => rows[turn] ?? {});
  return html("span", { class: `board ${size}` }, padded.map((cells) => row(cells, rows[0]?.tiles?.length ?? LENGTH, size !== "tiny")));
}

/** Give a text's green and yellow squares the colours that the page is using. */
export const inColours = (text) =>
  (document.documentElement.classList.contains("contrast") ? text.replaceAll("🟩", "🟧").replaceAll("🟨", "🟦") : text);
