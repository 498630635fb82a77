// The Lab view: start, steer and watch a run. The store is the truth, so a reload loses nothing.

import { call, exponent, reporting } from "./api.js";
import { cloud, curves, geneHistograms } from "./charts.js";
import { $, count, html, onSubmit, redraw, sentence, setOptions } from "./dom.js";
import { agentCard, arenaBoards, leaderboard } from "./population.js";

const BUSY_POLL_MS = 200;
const IDLE_POLL_MS = 1500;

const guarded = (action) => reporting($("lab-notice"), action);
let watched = null;
let wake = () => {};

function open(name) {
  const path = `runs/${encodeURIComponent(name)}`;
  // `pinned` is the generation scrubbed to; null follows the newest.
  watched = { name, path, history: [], pinned: null, word: "", chosen: null };
  sessionStorage.setItem("run", name);
  $("past-runs").value = name;
  $("arena-form").reset();
  wake();
}

async function refresh(run) {
  const status = await call(`${run.path}?since=${run.history.length}`);
  const changed = JSON.stringify(status) !== JSON.stringify(run.status);
  run.history.push(...status.history);
  run.status = status;
  const number = run.pinned ?? status.generations - 1;
  const query = run.word ? `?word=${encodeURIComponent(run.word)}` : "";
  const wanted = `${run.path}/generations/${number}${query}`;
  const stale = status.generations > 0 && wanted !== run.fetched;
  if (stale) {
    run.first ??= await call(`${run.path}/generations/0`);
    [run.generation, run.fetched] = [await call(wanted), wanted];
  }
  if (run === watched && (changed || stale)) draw();
}

async function watchForever() {
  let failure = "";
  for (;;) {
    const run = watched;
    const woken = new Promise((resolve) => { wake = resolve; });
    try {
      if (run && !$("lab-view").hidden) await refresh(run);
      if (failure && $("lab-notice").textContent === failure) $("lab-notice").textContent = "";
    } catch (error) {
      $("lab-notice").textContent = failure = sentence(error.message);
    }
    const idle = !run?.status || (["paused", "finished"].includes(run.status.state) && !run.status.history.length);
    await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, idle ? IDLE_POLL_MS : BUSY_POLL_MS))]);
  }
}

function draw() {
  if (!watched?.status) return;
  $("lab-empty").hidden = true;
  $("dashboard").hidden = false;
  drawControls(watched);
  for (const card of [...$("dashboard").children].slice(1)) card.hidden = !watched.generation;
  if (watched.generation) drawGeneration(watched);
}

function drawControls({ name, path, status, generation, pinned }) {
  const { state, summary, generations } = status;
  $("run-name").textContent = name;
  $("run-state").textContent = state === "elsewhere" ? "running elsewhere" : state;
  $("run-description").textContent = status.description;
  if (status.error) $("lab-notice").textContent = sentence(status.error);
  $("toggle").textContent = state === "paused" ? "Resume" : "Pause";
  $("toggle").disabled = !["paused", "running"].includes(state);
  $("step").disabled = state !== "paused";
  $("scrub").max = Math.max(0, generations - 1);
  $("scrub").value = pinned ?? $("scrub").max;
  $("generation-label").textContent = generation
    ? `Generation ${generation.number} of ${(status.planned ?? generations) - 1}`
    : "Warming up (a first run compiles)";
  $("outcome").hidden = !summary?.champion;
  if (summary?.champion) {
    const { champion, baseline } = summary;
    redraw($("outcome-text"), html("strong", {}, `Champion: ${champion.mean.toFixed(4)} guesses`),
      ` on all answers, opening ${champion.opener.toUpperCase()}, ${count(champion.losses)} lost. Entropy: ${baseline.mean.toFixed(4)}.`);
    $("download").href = `api/${path}/champion.json`;
  }
}

function drawGeneration(run) {
  const { generation, first, history, status: { references, planned } } = run;
  const { agents } = generation;
  const chosen = (agents.find((agent) => agent.agent === run.chosen) ?? agents[0]).agent;
  const choose = (id) => {
    run.chosen = id;
    draw();
  };
  cloud($("cloud"), { agents, framing: $("zoom").checked ? agents : first.agents, references, chosen, choose });
  curves($("curves"), { history, planned, references, shown: generation.number });
  geneHistograms($("genes"), generation, first);
  leaderboard(generation, choose);
  arenaBoards(generation, chosen, choose);
  agentCard(generation, chosen, (parent) => change({ chosen: parent, pinned: generation.number - 1 }));
}

function change(wishes) {
  Object.assign(watched, wishes);
  wake();
}

const control = guarded(async (action) => {
  await call(`${watched.path}/control`, { action, pace: Number($("pace").value) });
  change(["resume", "step"].includes(action) ? { pinned: null } : {});
});

function listRuns({ families, runs }) {
  setOptions($("run-form").elements.family, families);
  setOptions($("past-runs"), runs);
  $("past-runs").prepend(html("option", { value: "", disabled: "" }, runs.length ? "choose…" : "none yet"));
  $("past-runs").value = watched?.name ?? "";
}

export function show(catalog) {
  listRuns(catalog);
  const remembered = sessionStorage.getItem("run");
  if (!watched && catalog.runs.includes(remembered)) open(remembered);
  draw();
  wake();
}

onSubmit($("run-form"), guarded(async (settings) => {
  const boss = settings.boss ? exponent(settings.boss) : null;
  const { name } = await call("runs", { ...settings, boss, pace: Number($("pace").value) });
  open(name);
  listRuns(await call("catalog"));
}));
onSubmit($("arena-form"), ({ word }) => change({ word: word.trim() }));
$("past-runs").onchange = guarded((event) => open(event.target.value));
$("toggle").onclick = () => control(watched.status.state === "paused" ? "resume" : "pause");
$("step").onclick = () => control("step");
$("pace").onchange = () => control("pace");
$("scrub").oninput = ({ target }) => change({ pinned: target.value === target.max ? null : target.valueAsNumber });
$("zoom").onchange = draw;
$("race-champion").onclick = () => sessionStorage.setItem("challenger", `run:${watched.name}`);
addEventListener("resize", draw);
watchForever();
