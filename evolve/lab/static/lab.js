// The Lab view: steering and following one run. The store is the truth, so a reload loses nothing.

import { call } from "./api.js";
import { loadCatalog } from "./catalog.js";
import { canResume, drawGeneration, drawHeading, isGoing, showDashboard } from "./dashboard.js";
import { $, onSubmit, reveal, setOptions } from "./dom.js";
import { clearFigure } from "./figures.js";
import { recall, remember } from "./memory.js";
import { onNewRun } from "./new_run.js";
import { reporting, say } from "./notices.js";
import { IDLE_MS, poll } from "./polling.js";

const BUSY_MS = 150;
const NOT_FOUND = 404;
// `pinned` is the generation scrubbed to, and `chosen` an agent and its generation; null follows the run.
const NO_WISHES = { pinned: null, word: "", chosen: null };

const notice = $("lab-notice");
let watched = null;
let missing = null; // the name of a run whose folder went while it was watched
let solvers = [];
let listedAt = 0;
let pointing = false;

function open(name, wishes = NO_WISHES) {
  watched = { name, path: `runs/${encodeURIComponent(name)}`, history: [], loaded: {}, stepsOwed: 0, wishes: { ...wishes } };
  $("arena-form").elements.word.value = wishes.word;
  for (const topic of ["action", "run"]) say(notice, topic);
  clearFigure();
  listedAt = 0;
  change({});
}

/** Open a run that the user has asked for, and bring it on to the screen. */
export function openRun(name) {
  open(name);
  watched.wantsRevealing = true;
  location.hash = "lab";
}

function change(wishes) {
  remember("run", { name: watched.name, wishes: Object.assign(watched.wishes, wishes) });
  wake();
}

function close() {
  say(notice, "run", `The run ${watched.name} is no longer in the runs folder.`);
  missing = watched.name;
  watched = null;
  remember("run", null);
  showDashboard(false);
}

/** Keep run[part] as what `path` gives, asking again only for a new path. */
async function load(run, part, path) {
  if (run.loaded[part] === path) return;
  run[part] = await call(path);
  run.loaded[part] = path;
  run.stale = true;
}

async function loadGenerations(run) {
  const { wishes, status } = run;
  const word = wishes.word ? `word=${encodeURIComponent(wishes.word)}` : "";
  await load(run, "first", `${run.path}/generations/0`);
  await load(run, "generation", `${run.path}/generations/${wishes.pinned ?? status.generations - 1}?${word}`);
  if (wishes.chosen) await load(run, "card", `${run.path}/agents/${wishes.chosen.agent}?latest=${wishes.chosen.number}&${word}`);
}

/** Simplifying a formula can take seconds, so nothing waits for it. */
function loadChampionTexts(run) {
  const { champion, generations } = run.status;
  if (!champion || run.textsAt === generations) return;
  run.textsAt = generations;
  call(`${run.path}/champion`).then(({ texts }) => {
    run.texts = texts;
    run.stale = true;
    wake();
  }, () => { run.textsAt = null; });
}

async function refresh(run) {
  const status = await call(`${run.path}?since=${run.history.length}`).catch((error) => {
    if (error.status !== NOT_FOUND) throw error;
  });
  if (run !== watched) return;
  if (!status) return close();
  const { identity } = run.wishes;
  const remade = (identity && identity !== status.identity) || status.generations < run.history.length;
  if (remade) {
    open(run.name);
    watched.wantsRevealing = run.wantsRevealing; // a new run writes its settings again as it begins
    return;
  }
  if (!identity) change({ identity: status.identity });
  if (status.state !== run.status?.state) say(notice, "action");
  say(notice, "run", status.error);
  run.stale ||= JSON.stringify(status) !== JSON.stringify(run.status);
  run.history.push(...status.history);
  run.status = status;
  await payStep(run);
  if (!run.generation) draw(); // so that the last run's cards do not stay up meanwhile
  if (status.generations > 0) await loadGenerations(run);
  if (run.stale) draw();
  loadChampionTexts(run);
}

/** Each click on Step is one generation, even if the last is still being played. */
async function payStep(run) {
  const { state } = run.status;
  if (!run.stepsOwed || state === "pausing") return;
  if (canResume(state)) {
    run.stepsOwed -= 1;
    await control("step");
  } else {
    run.stepsOwed = 0;
  }
}

async function listRuns() {
  listedAt = Date.now();
  const [catalog, { runs }] = await Promise.all([loadCatalog(), call("runs")]);
  if (!watched && catalog.runs.includes(missing)) open(missing);
  const labels = new Map([["", runs.length ? "choose…" : "none yet"]]);
  for (const { name, algorithm, family, state, score } of runs) {
    labels.set(name, `${name}: ${[algorithm, family, state, score?.toFixed(4)].filter(Boolean).join(", ")}`);
  }
  if (watched && !labels.has(watched.name)) labels.set(watched.name, watched.name); // it is a study's
  $("past-runs").dataset.wanted = watched?.name ?? "";
  setOptions($("past-runs"), [...labels.keys()], (name) => labels.get(name));
  if (watched && String(solvers) !== String(catalog.solvers)) watched.stale = true;
  solvers = catalog.solvers;
}

const wake = poll($("lab-view"), notice, async () => {
  if (Date.now() - listedAt >= IDLE_MS) await listRuns();
  if (watched) await refresh(watched);
  const status = watched?.status;
  const isBusy = status && (isGoing(status.state) || status.history.length || watched.stepsOwed);
  return isBusy ? BUSY_MS : IDLE_MS;
});

/** `generation` is the one on the screen: a later one may have come while the pointer was down. */
function choose(agent, generation) {
  watched.card = generation;
  delete watched.loaded.card;
  change({ chosen: { agent, number: generation.number } });
  draw();
  reveal($("agent"));
}

const visit = reporting(notice, async (agent, latest) => {
  const run = watched;
  const found = await call(`${run.path}/agents/${agent}?latest=${latest}`);
  if (run !== watched) return;
  run.card = found;
  change({ chosen: { agent, number: found.number }, pinned: found.number });
  draw();
  reveal($("agent"));
});

function release() {
  change({ chosen: null, pinned: null });
  draw();
}

function draw() {
  const run = watched;
  if (!run?.status || pointing) return;
  run.stale = false;
  drawHeading(run, { visit, solvers });
  const { generation } = run;
  if (generation && run.history.length) drawGeneration(run, { choose: (agent) => choose(agent, generation), visit, release });
  if (!run.wantsRevealing) return;
  // The page may be too short to scroll that far until the charts have come.
  reveal(run.status.error ? notice : $("dashboard"));
  run.wantsRevealing = !run.generation && !run.status.error;
}

const control = reporting(notice, async (action) => {
  await call(`${watched.path}/control`, { action, pace: Number($("pace").value) });
  change(["resume", "step"].includes(action) ? { pinned: null } : {});
});

export function show() {
  const { name, wishes } = recall("run", {});
  if (!watched && name) open(name, wishes);
  draw();
  wake();
}

onNewRun(openRun);
onSubmit($("arena-form"), ({ word }) => change({ word: word.trim() }));
$("past-runs").onchange = ({ target }) => target.value && openRun(target.value);
$("toggle").onclick = () => control(canResume(watched.status.state) ? "resume" : "pause");
$("step").onclick = () => {
  watched.stepsOwed += 1;
  wake();
};
$("pace").onchange = () => {
  remember("pace", $("pace").value);
  control("pace");
};
$("scrub").oninput = ({ target }) => change({ pinned: target.value === target.max ? null : target.valueAsNumber });
$("zoom").onchange = () => {
  remember("zoom", $("zoom").checked);
  draw();
};
$("figure-name").addEventListener("change", draw);
$("race-champion").onclick = () => remember("challenge", { solver: `run:${watched.name}`, ...watched.status.race });

// What is under a pressed pointer holds still, so that the click means what the user saw.
$("dashboard").onpointerdown = ({ target }) => { pointing = !target.matches("input, select"); };
for (const end of ["pointerup", "pointercancel", "contextmenu", "blur"]) {
  addEventListener(end, () => {
    if (pointing) setTimeout(wake); // after the click
    pointing = false;
  });
}
addEventListener("resize", draw);
$("pace").value = recall("pace", "0.5");
