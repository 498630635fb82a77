// One generation: its leaderboard, its arena, and the chosen agent.

import { board } from "./board.js";
import { kindOf } from "./charts.js";
import { $, html, percent, redraw, sentence, spaced, table } from "./dom.js";

const LEADERS = 8;

const whereIn = (status) => (status.has_games ? ", in the first training game" : "");
const rowsOf = (arena, place) => (arena.boards?.[place] ?? []).map(([guess, tiles]) => ({ guess: arena.letters[guess] ?? guess, tiles }));

/** An agent that trains on several games has an opener for each, so none is shown. */
export function leaderboard({ agents, arena }, { has_games: hasGames }, choose) {
  const opener = (agent, place) => (hasGames ? "" : (agent.opener ?? arena.boards?.[place][0][0] ?? "").toUpperCase());
  const rows = agents.slice(0, LEADERS).map((agent, place) => [
    html("button", { class: "link", "data-key": place, onclick: () => choose(agent.agent) }, `Agent ${agent.agent}`),
    opener(agent, place),
    agent.fitness.toFixed(4),
    agent.mean.toFixed(4),
    percent(agent.solve_rate),
  ]);
  redraw($("leaderboard"), table(["", hasGames ? "" : "opener", "fitness", "mean guesses", "solved"], rows));
}

export function arenaBoards({ agents, arena, population, turns }, status, chosen, choose) {
  const who = agents.length < population ? `the best ${agents.length} play` : "everyone plays";
  $("arena-title").textContent = arena.word ? `Arena: ${who} ${arena.word.toUpperCase()}${whereIn(status)}` : "Arena";
  if (arena.refused) return redraw($("arena"), html("p", { class: "notice full" }, sentence(arena.refused)));
  redraw($("arena"), agents.map((agent, place) => html("button", {
    class: `${kindOf(agent)} ${agent.agent === chosen ? "chosen" : ""}`,
    "aria-label": `Agent ${agent.agent}, ${kindOf(agent)}`,
    "data-key": place,
    onclick: () => choose(agent.agent),
  }, board(rowsOf(arena, place), "tiny", turns, arena.feedback))));
}

export const formulaLines = (texts) => [...new Map(Object.entries(texts ?? {}).map(([name, text]) => [text, name]))].map(([text, name]) =>
  html("span", { class: "formula" }, html("span", { class: "muted" }, `${name} `), html("code", {}, text)));

function parentsOf(agent, link) {
  const parents = [...new Set([agent.parent_1, agent.parent_2])].filter((id) => id !== null);
  if (!parents.length) return [];
  return ["Parents: ", ...parents.flatMap((id, place) => [place ? " and " : "", link(id)])];
}

/** "Founder" and "offspring" mean nothing under an algorithm that does not breed. */
const badgeOf = ({ origin, fate }, { has_parents: hasParents }) => (hasParents ? `${origin}, ${fate}` : fate);

/** Without a way to `release` it, the agent is simply the leader. */
export function agentCard({ number, agents, arena, gene_names: names, genes, turns }, { chosen, visit, release, status }) {
  const place = agents.findIndex((agent) => agent.agent === chosen);
  const agent = agents[place];
  const link = (id) => html("button", { class: "link parent", onclick: () => visit(id, number - 1) }, `Agent ${id}`);
  const fate = status.fates[agent.fate];
  const isChampion = agent.agent === status.champion?.agent;
  const game = html("div", {}, board(rowsOf(arena, place), "small", turns, arena.feedback), html("p", { class: "muted" }, `on ${arena.word?.toUpperCase()}${whereIn(status)}`));
  const values = names.map((name, gene) => [spaced(name), String(Number(genes[place][gene].toFixed(3)))]);
  const geneTable = html("div", { class: "scroll" }, table(["gene", "value"], values));
  redraw($("agent"),
    html("div", { class: "bar" },
      html("h2", { class: "grow" }, `Agent ${agent.agent} `, html("span", { class: "badge" }, badgeOf(agent, status))),
      release ? html("button", { class: "link", onclick: release }, "Follow the best") : html("span", { class: "muted" }, "the fittest here")),
    html("p", { class: "muted" },
      isChampion ? "The run's champion. " : "",
      `Fitness ${agent.fitness.toFixed(4)} in generation ${number}. `,
      fate ? `This agent ${fate}. ` : "",
      !release && fate && agent.fate === "dead" ? "Under this algorithm, being the fittest of a generation is not enough to stay. " : "",
      parentsOf(agent, link)),
    html("div", {}, formulaLines(arena.texts?.[place] ?? (agent.genome && { genome: agent.genome }))),
    html("div", { class: "agent" }, arena.word ? game : null, names.length ? geneTable : null));
}
