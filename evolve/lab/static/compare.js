// The Compare view: solvers on one word, with their reasons and their records.

import { call, reporting } from "./api.js";
import { board } from "./board.js";
import { $, count, html, onSubmit, percent, redraw, spaced, valuesOf } from "./dom.js";

function reason(turn, [best, ...others], inWords) {
  if (turn.before === 1) return "The only word left.";
  const lead = (gene) => best.genes[gene] - (others[0]?.genes[gene] ?? 0);
  const [decisive] = Object.keys(best.genes).filter((gene) => lead(gene) > 0).sort((a, b) => lead(b) - lead(a));
  return [
    `${count(turn.before)} → ${count(turn.after)} words${turn.off_list ? " (full dictionary)" : ""}.`,
    `${turn.was_candidate ? "A possible answer" : "A probe"} worth ${turn.information.toFixed(2)} bits.`,
    inWords ?? (others.length && `Ahead of ${others[0].word.toUpperCase()}${decisive ? ` on ${spaced(decisive)}` : ""}.`),
  ].filter(Boolean).join(" ");
}

function showing({ solver, solved, turns, choices, reasons, score }, most) {
  const bars = [...score.histogram, score.losses].flatMap((games, place) => [
    html("span", {}, place < score.histogram.length ? String(place + 1) : "lost"),
    html("i", { style: { width: percent(games / most) } }),
    html("span", {}, count(games)),
  ]);
  return html("div", { class: "card" },
    html("h2", {}, `${solver} `, html("span", { class: "badge" }, solved ? `solved in ${turns.length}` : "lost")),
    html("div", { class: "turns" }, turns.map((turn, row) =>
      html("div", {}, board([turn], "small", 1), html("p", { class: "muted" }, reason(turn, choices[row], reasons[row]))))),
    html("h3", {}, `All ${count(score.games)} answers: mean ${score.mean.toFixed(4)}`),
    html("div", { class: "histogram" }, bars));
}

const compare = reporting($("compare-notice"), async ({ first, second, third, ...options }) => {
  $("showings").ariaBusy = "true";
  try {
    const { solvers } = await call("compare", { ...options, solvers: [first, second, third] });
    const most = Math.max(...solvers.flatMap(({ score }) => [...score.histogram, score.losses]));
    redraw($("showings"), solvers.map((solver) => showing(solver, most)));
  } finally {
    $("showings").ariaBusy = "false";
  }
});

export function show() {
  if (!$("showings").children.length) compare(valuesOf($("compare-form")));
}

onSubmit($("compare-form"), compare);
