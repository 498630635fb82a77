// Drawing the run that the Lab view watches. Its settings and its verdict come from the server, in words.

import { cloud, hasConverged, kindOf, lines } from "./charts.js";
import { $, count, html, redraw, sentence, setEnabled } from "./dom.js";
import { driftCard } from "./figures.js";
import { recall } from "./memory.js";
import { agentCard, arenaBoards, formulaLines, leaderboard } from "./population.js";

const KINDS = ["elite", "survivor", "dead", "immigrant"];
const FORMULA_TERMS = "It is the cost of leaving a group of k words, and the guess whose groups cost least is played. "
  + "The spreads say how varied a group's letters are, twins counts its look-alikes, and best_member is how well one of its words splits it.";

const PEGS = "A guess is told only how many tiles are in place and how many are elsewhere. The round pegs show those counts, and belong to no slot.";

const said = ({ settings }, ...topics) => topics.flatMap((topic) => settings?.[topic] ?? []);

export const canResume = (state) => ["paused", "empty"].includes(state);
export const isGoing = (state) => ["running", "pausing", "elsewhere"].includes(state);

export function showDashboard(isShown) {
  $("dashboard").hidden = !isShown;
  $("lab-empty").hidden = isShown;
}

function progressLabel({ status, generation, history }) {
  if (!generation) {
    if (status.generations) return "Loading";
    return isGoing(status.state) ? "Warming up (a first run compiles)" : "No generation to show";
  }
  const { number } = generation;
  if (status.planned) return `Generation ${number} of ${status.planned - 1}`;
  const spent = history[number] ? `${count(Math.min(history[number].evaluations, status.budget))} of ` : "";
  return `Generation ${number}: ${spent}${count(status.budget)} evaluations`;
}

/** The card at the top: what the run is, its controls, and how it ended. */
export function drawHeading(run, { visit, solvers }) {
  const { name, path, status, generation, wishes, texts } = run;
  const { state, champion } = status;
  showDashboard(true);
  for (const card of [...$("dashboard").children].slice(1)) card.hidden = !generation;
  redraw($("run-name"), name);
  redraw($("run-state"), state === "elsewhere" ? "running elsewhere" : state);
  redraw($("run-description"), said(status, "Agents", "Search").join(" "));
  redraw($("run-game"), said(status, "Game", "Training").join(" "));
  redraw($("run-notices"), (status.notices ?? []).map((notice) => html("span", {}, notice)));
  $("method").hidden = !status.settings;
  redraw($("settings"), Object.values(status.settings ?? {}).map((line) => html("li", {}, line)));
  redraw($("steps"), (status.steps ?? []).map((step) => html("li", {}, step)));

  redraw($("toggle"), isGoing(state) ? "Pause" : "Resume");
  setEnabled($("toggle"), canResume(state) || state === "running");
  setEnabled($("step"), canResume(state) || state === "pausing");
  $("scrub").max = Math.max(0, status.generations - 1);
  $("scrub").value = wishes.pinned ?? $("scrub").max;
  redraw($("generation-label"), progressLabel(run));

  $("outcome").hidden = !champion;
  if (!champion) return;
  redraw($("outcome-text"), status.outcome);
  redraw($("champion"), `Champion: agent ${champion.agent}`);
  $("champion").onclick = () => visit(champion.agent, champion.generation);
  const formulas = formulaLines(texts);
  redraw($("champion-texts"), formulas, texts?.formula ? html("span", { class: "muted" }, FORMULA_TERMS) : null);
  $("race-champion").hidden = status.has_code || !solvers.includes(`run:${name}`);
  redraw($("race-champion"), status.own_lists ? "Race it on Wordle's words" : "Race it");
  $("download").href = `api/${path}/champion.json`;
}

function drawPopulation({ generation, first, status }, chosen, choose) {
  const { marks, fates, rules } = status;
  cloud($("cloud"), { generation, first, zoomed: $("zoom").checked, references: marks, chosen, choose });
  const present = new Set(generation.agents.map(kindOf));
  const kinds = KINDS.filter((kind) => kind in fates || present.has(kind));
  redraw($("kinds"), kinds.map((kind) => html("span", { class: kind }, kind)));
  const meanings = Object.entries(fates).map(([fate, meaning]) => `${sentence(fate)}: it ${meaning}.`);
  redraw($("fates"), meanings.join(" "), present.has("immigrant") ? " Immigrant: it is new and random." : "");
  redraw($("score-meaning"), rules.loss_sentence, " ", generation.arena.feedback === "counts" ? PEGS : "");
}

/** A run with a budget ends at a generation that can only be guessed, from its pace so far. */
function lastGeneration({ history, status }) {
  if (status.planned) return status.planned - 1;
  const { generation, evaluations } = history.at(-1);
  if (status.state === "finished") return generation;
  const perGeneration = evaluations - (history.at(-2)?.evaluations ?? 0);
  return generation + Math.ceil((status.budget - evaluations) / Math.max(1, perGeneration));
}

function drawFitness(run) {
  const { history, generation, status } = run;
  lines($("curves"), {
    title: "The best and median fitness by generation",
    series: ["best_fitness", "median_fitness"].map((key) => history.map((row) => [row.generation, row[key]])),
    xMost: lastGeneration(run),
    xLabel: "generation",
    references: status.marks.entropies.filter(({ fitness }) => fitness !== null).map(({ fitness, label }) => ({ level: fitness, label })),
    marked: generation.number,
    zoomed: $("zoom").checked,
  });
  redraw($("fitness-meaning"), ...said(status, "Fitness"), " Lower is better.");
  redraw($("cautions"), status.cautions);
}

/** Among equally fit agents, the algorithm has chosen who stays. */
function leaderOf({ agents }) {
  const fittest = agents.filter(({ fitness }) => fitness === agents[0].fitness);
  return fittest.find(({ fate }) => fate !== "dead") ?? fittest[0];
}

/** The cards of one generation. `choose` takes an agent of it, and `visit` one of any other. */
export function drawGeneration(run, { choose, visit, release }) {
  const { generation, wishes, status } = run;
  const hasCard = wishes.chosen && run.card?.agents.some(({ agent }) => agent === wishes.chosen.agent);
  const chosen = hasCard ? wishes.chosen.agent : leaderOf(generation).agent;
  // Until the user chooses, the charts zoom in when they must, and then stay so while the run goes on.
  if (hasConverged(generation, run.first)) run.convergedAt = Math.min(run.convergedAt ?? Infinity, generation.number);
  $("zoom").checked = recall("zoom", generation.number >= run.convergedAt);
  drawPopulation(run, chosen, choose);
  drawFitness(run);
  driftCard(run);
  leaderboard(generation, status, choose);
  arenaBoards(generation, status, chosen, choose);
  agentCard(hasCard ? run.card : generation, { chosen, visit, release: hasCard && release, status });
}
