// A hint, as the Assistant shows it.

import { count, html, percent, table } from "./dom.js";

const USED = "†";

const figure = (value, label) => html("p", {}, html("strong", {}, value), html("span", { class: "muted" }, label));

const chanceText = (chance) => (chance === null ? "?" : percent(chance));

function riskOf({ word, lose_chance: chance }, isConditional) {
  if (chance === null) return figure("?", "chance of losing: too many words to tell");
  return figure(chanceText(chance), `chance of losing after ${word.toUpperCase()}${isConditional ? ", if listed" : ""}`);
}

/** `pick` is called with a suggestion that the user clicks. */
export function advice(hint, pick) {
  if (hint.solved) return [html("h2", {}, `Solved in ${hint.clues.length}.`)];
  const mark = (word) => (hint.used.includes(word) ? USED : "");
  const marked = (word) => word + mark(word);
  const isConditional = hint.other_words > 0;

  let possible = hint.candidates.map(marked).join(" ");
  if (hint.likeliest.length) {
    possible = hint.likeliest.map(({ word, chance }) => `${marked(word).toUpperCase()}\u00a0${percent(chance)}`).join(", ");
  }
  if (hint.remaining > (hint.likeliest.length || hint.candidates.length)) possible += " …";
  const others = hint.others.map(marked).join(" ") + (hint.other_words > hint.others.length ? " …" : "");

  const suggestions = hint.suggestions.map(({ word, information, expected_remaining, worst_case, win_chance, lose_chance }) => [
    html("span", {}, html("button", { "data-key": word, onclick: () => pick(word) }, word.toUpperCase()), mark(word)),
    information.toFixed(2),
    expected_remaining.toFixed(1),
    count(worst_case),
    percent(win_chance) + (isConditional && win_chance ? " if listed" : ""),
    chanceText(lose_chance),
  ]);
  const left = `${hint.remaining > 1 ? "words" : "word"} left${isConditional ? " on the answer list" : ""}`;
  const hasRows = hint.clues.length > 0;
  return [
    html("div", { class: "figures" }, figure(count(hint.remaining), left), suggestions.length ? riskOf(hint.suggestions[0], isConditional) : null),
    isConditional && suggestions.length ? html("p", { class: "caution" }, "These figures hold only if the answer is on the answer list.") : null,
    suggestions.length ? table(["next guess", "bits", "words left", "worst", "wins now", "loses"], suggestions) : html("h2", {}, "No turns are left."),
    hasRows ? html("p", {}, `${hint.likeliest.length ? "Likeliest" : "Still possible"}: ${possible}`) : null,
    ...hint.notices.map((notice) => html("p", {}, notice)),
    hasRows && isConditional ? html("p", { id: "other-words" }, `Off the list: ${others}`) : null,
    hint.reason ? html("p", {}, hint.reason) : null,
    html("p", { class: "muted" }, `${hint.bits.toFixed(2)} bits are left, and each halves the words. `, "\"Words left\" is the average after that guess, and \"worst\" the most. \"Loses\" is the chance of running out of turns, with the best play found."),
    html("p", { class: "muted" }, `${USED} marks a word that has been the New York Times's answer. ${hint.used_as_of}`),
  ];
}
