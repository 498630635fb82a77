// The Compare view: who is better over all answers and why, then each solver on one word.

import { latestOnly } from "./api.js";
import { board } from "./board.js";
import { descriptionOf } from "./catalog.js";
import { $, barLength, count, counted, html, onSubmit, redraw, reveal, table, valuesOf } from "./dom.js";
import { keepForm } from "./memory.js";
import { reporting } from "./notices.js";

const callLatest = latestOnly();

function more(guesses) {
  const noun = Math.abs(guesses) === 1 ? "guess" : "guesses";
  return `${count(Math.abs(guesses))} ${guesses < 0 ? "fewer" : "more"} ${noun}`;
}

/** The server's figures are the best solver's less this one's. */
function whyBehind({ solver, best_less_this: { solvers: [best], openers, difference, opener_difference: opener, positions } }) {
  const [theirs, ours] = openers.map((word) => word.toUpperCase());
  const split = ours === theirs ? `Both open with ${ours}.`
    : `Opening with ${ours} and not ${theirs} takes ${more(-opener)}, and its later play ${more(opener - difference)}.`;
  const places = positions.filter((at) => at.difference).map(({ rows, guesses, difference: lost }) => html("li", {},
    ours === theirs ? "After " : `Made to open with ${theirs} too, after `, rows.map(([guess, tiles]) => board([{ guess, tiles }], "in-text", 1)),
    ` it plays ${guesses[1].toUpperCase()} where ${best} plays ${guesses[0].toUpperCase()}: ${more(-lost)} over the answers that lead there.`));
  return html("div", {}, html("p", {}, html("strong", {}, solver), ` takes ${more(-difference)} in all than ${best}. ${split}`),
    html("ul", { class: "muted" }, places));
}

function standing(solvers, { lists, hard }) {
  const ranked = [...new Map(solvers.map((each) => [each.solver, each])).values()].sort((a, b) => a.score.total - b.score.total);
  const [{ score: best }] = ranked;
  const leaders = ranked.filter(({ score }) => score.total === best.total).map(({ solver }) => solver);
  const behind = ranked.slice(leaders.length);
  const lead = behind.length ? `, by ${(behind[0].score.mean - best.mean).toFixed(4)} guesses a game` : "";
  return [
    html("h2", {}, `${leaders.join(" and ")} ${leaders.length > 1 ? "tie for" : "is"} best over all ${count(best.games)} answers of the ${lists} lists${hard ? " in hard mode" : ""}${lead}`),
    table(["solver", "guesses a game (fewer is better)", "guesses in all", "games lost"],
      ranked.map(({ solver, score }) => [solver, score.mean.toFixed(4), count(score.total), count(score.losses)])),
    ...ranked.filter(({ score }) => score.openers_tried).map(({ solver, score }) =>
      html("p", { class: "muted" }, `${solver} played out ${score.openers_tried} openers to choose its own.`)),
    ...behind.map(whyBehind),
  ];
}

/** `listed` says that the words left before this turn were those of the answer list. */
function reason(turn, inWords, listed) {
  const won = !/[YB]/.test(turn.tiles);
  const left = `${counted(turn.after, "word")}${turn.off_list ? " (full dictionary)" : ""}`;
  if (turn.before === 1 && turn.was_candidate) {
    if (won) return "The only word left.";
    if (listed) return `The last word of the answer list that fitted, but the word is not on that list. That leaves ${left}.`;
  }
  return [
    `${count(turn.before)} → ${left}.`,
    `${turn.was_candidate ? "A possible answer" : "A probe"} worth ${turn.information.toFixed(2)} bits.`,
    inWords,
  ].filter(Boolean).join(" ");
}

function showing({ solver, solved, turns, reasons, score }, most) {
  const bars = [...score.histogram, score.losses].flatMap((games, place) => [
    html("span", {}, place < score.histogram.length ? String(place + 1) : "lost"),
    html("i", { style: { width: barLength(games / most) } }),
    html("span", {}, count(games)),
  ]);
  return html("div", { class: "card" },
    html("h2", {}, `${solver} `, html("span", { class: "badge" }, solved ? `this word in ${turns.length}` : "lost this word")),
    html("p", { class: "muted" }, descriptionOf(solver)),
    html("div", { class: "turns" }, turns.map((turn, row) =>
      html("div", {}, board([turn], "small", 1), html("p", { class: "muted" }, reason(turn, reasons[row], !turns[row - 1]?.off_list))))),
    html("h3", {}, `Guesses taken on all ${count(score.games)} answers`),
    html("div", { class: "histogram" }, bars));
}

const compare = reporting($("compare-notice"), async ({ first, second, third, ...options }, wasAsked) => {
  $("comparison").ariaBusy = "true";
  const { solvers } = await callLatest("compare", { ...options, solvers: [first, second, third] })
    .finally(() => { $("comparison").ariaBusy = "false"; });
  const most = Math.max(...solvers.flatMap(({ score }) => [...score.histogram, score.losses]));
  $("standing").hidden = false;
  redraw($("standing"), standing(solvers, options));
  $("one-word").textContent = `Below, each plays ${options.word.trim().toUpperCase()}. One word is mostly luck, and the weaker solver often wins it. `
    + "A probe is a guess that cannot be the answer, played for what it tells. A bit halves the words that are left.";
  redraw($("showings"), solvers.map((solver) => showing(solver, most)));
  if (wasAsked) reveal($("standing"));
});

export function show() {
  if (!$("showings").children.length) compare(valuesOf($("compare-form")));
}

keepForm($("compare-form"));
onSubmit($("compare-form"), (values) => compare(values, true));
