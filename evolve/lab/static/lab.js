// The Lab view: start, steer and watch a run. The store is the truth, so a reload loses nothing.

import { call, exponent, reporting } from "./api.js";
import { loadCatalog } from "./catalog.js";
import { cloud, curves } from "./charts.js";
import { $, html, onSubmit, redraw, sentence, setEnabled, setOptions } from "./dom.js";
import { driftCard } from "./figures.js";
import { keepForm, recall, remember } from "./memory.js";
import { agentCard, arenaBoards, formulaLines, leaderboard } from "./population.js";

const BUSY_POLL_MS = 150;
const IDLE_POLL_MS = 1500;
// `pinned` is the generation scrubbed to, and `chosen` an agent and its generation; null follows the run.
const NO_WISHES = { pinned: null, word: "", chosen: null };
const FORMULA_TERMS = "It is the cost of leaving a group of k words, and the guess whose groups cost least is played. "
  + "The spreads say how varied a group's letters are, twins counts its look-alikes, and best_member is how well one of its words splits it.";

const guarded = (action) => reporting($("lab-notice"), action);
let watched = null;
let wake = () => {};
let pointing = false;
let starting = false;

function open(name, wishes = NO_WISHES) {
  watched = { name, path: `runs/${encodeURIComponent(name)}`, history: [], wishes: { ...wishes } };
  $("past-runs").value = name;
  $("arena-form").elements.word.value = wishes.word;
  $("run-notices").textContent = "";
  change({});
}

function change(wishes) {
  remember("run", { name: watched.name, wishes: Object.assign(watched.wishes, wishes) });
  wake();
}

/** Keep run[part] as what `path` gives, asking again only for a new path or `version`. */
async function load(run, part, path, version = "") {
  run.loaded ??= {};
  if (run.loaded[part] === path + version) return;
  [run[part], run.loaded[part], run.stale] = [await call(path), path + version, true];
}

async function refresh(run) {
  const status = await call(`${run.path}?since=${run.history.length}`);
  const { wishes } = run;
  const remade = (wishes.identity ?? status.identity) !== status.identity || status.generations < run.history.length;
  if (run !== watched) return;
  if (remade) return open(run.name);
  if (!wishes.identity) change({ identity: status.identity });
  run.stale ||= JSON.stringify(status) !== JSON.stringify(run.status);
  run.history.push(...status.history);
  run.status = status;
  if (run.stale) drawControls(run);
  if (status.generations > 0) {
    const word = wishes.word ? `word=${encodeURIComponent(wishes.word)}` : "";
    await load(run, "first", `${run.path}/generations/0`);
    await load(run, "generation", `${run.path}/generations/${wishes.pinned ?? status.generations - 1}?${word}`);
    if (wishes.chosen) await load(run, "card", `${run.path}/agents/${wishes.chosen.agent}?latest=${wishes.chosen.number}&${word}`);
  }
  if (run.stale) draw();
  if (status.outcome && run.championAt !== status.generations) {
    run.championAt = status.generations;
    call(`${run.path}/champion`).then(({ texts }) => { [run.texts, run.stale] = [texts, true]; wake(); }, () => { run.championAt = null; });
  }
}

async function watchForever() {
  let [failure, listed] = ["", 0];
  for (;;) {
    const woken = new Promise((resolve) => { wake = resolve; });
    try {
      if (!$("lab-view").hidden) {
        if (Date.now() - listed >= IDLE_POLL_MS) {
          listed = Date.now();
          listRuns(await loadCatalog());
        }
        if (watched) await refresh(watched);
      }
      if (failure && $("lab-notice").textContent === failure) $("lab-notice").textContent = "";
    } catch (error) {
      $("lab-notice").textContent = failure = sentence(error.message);
    }
    const status = watched?.status;
    const idle = !status || (["paused", "finished", "damaged"].includes(status.state) && !status.history.length);
    await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, idle ? IDLE_POLL_MS : BUSY_POLL_MS))]);
  }
}

function draw() {
  const run = watched;
  if (!run?.status || pointing) return;
  run.stale = false;
  drawControls(run);
  if (run.generation) drawGeneration(run);
  if (run.reveal) $("dashboard").firstElementChild.scrollIntoView({ block: "nearest" });
  run.reveal = false;
}

function drawControls({ name, path, status, generation, wishes, texts }) {
  if (pointing) return;
  const { state, generations } = status;
  [$("lab-empty").hidden, $("dashboard").hidden] = [true, false];
  for (const card of [...$("dashboard").children].slice(1)) card.hidden = !generation;
  redraw($("run-name"), name);
  redraw($("run-state"), state === "elsewhere" ? "running elsewhere" : state);
  redraw($("run-description"), status.description ?? "");
  redraw($("run-game"), status.game ?? "");
  redraw($("fates"), status.fates ?? "");
  redraw($("loss-cost"), status.rules?.loss_sentence ?? "");
  if (status.error) $("lab-notice").textContent = sentence(status.error);
  redraw($("toggle"), state === "paused" ? "Resume" : "Pause");
  setEnabled($("toggle"), ["paused", "running"].includes(state));
  setEnabled($("step"), state === "paused");
  $("scrub").max = Math.max(0, generations - 1);
  $("scrub").value = wishes.pinned ?? $("scrub").max;
  const waiting = generations ? "Loading" : ["paused", "damaged"].includes(state) ? "Nothing to show" : "Warming up (a first run compiles)";
  redraw($("generation-label"), generation ? `Generation ${generation.number} of ${(status.planned ?? generations) - 1}` : waiting);
  $("outcome").hidden = !status.outcome;
  redraw($("outcome-text"), status.outcome ?? "");
  const shown = formulaLines(texts);
  redraw($("champion-texts"), shown, shown.length ? html("span", { class: "muted" }, FORMULA_TERMS) : null);
  redraw($("race-champion"), status.own_lists ? "Race it on the built-in words" : "Race it");
  $("download").href = `api/${path}/champion.json`;
}

function drawGeneration(run) {
  const { generation, first, history, wishes, status: { references, planned } } = run;
  const card = wishes.chosen && run.card?.agents.some(({ agent }) => agent === wishes.chosen.agent) ? run.card : null;
  const chosen = card ? wishes.chosen.agent : generation.agents[0].agent;
  const choose = (agent) => {
    run.card = generation;
    delete run.loaded.card;
    change({ chosen: { agent, number: generation.number } });
    draw();
  };
  const visitParent = guarded(async (agent, latest) => {
    const found = await call(`${run.path}/agents/${agent}?latest=${latest}`);
    if (run !== watched) return;
    run.card = found;
    change({ chosen: { agent, number: found.number }, pinned: found.number });
  });
  const release = () => {
    change({ chosen: null });
    draw();
  };
  cloud($("cloud"), { generation, first, zoomed: $("zoom").checked, references, chosen, choose });
  curves($("curves"), { history, planned, references, shown: generation.number });
  driftCard(run);
  leaderboard(generation, choose);
  arenaBoards(generation, chosen, choose);
  agentCard(card ?? generation, chosen, visitParent, card && release, run.status.sampled);
}

const control = guarded(async (action) => {
  await call(`${watched.path}/control`, { action, pace: Number($("pace").value) });
  change(["resume", "step"].includes(action) ? { pinned: null } : {});
});

function listRuns({ runs }) {
  if (watched?.status && !runs.includes(watched.name)) {
    $("lab-notice").textContent = `The run ${watched.name} is no longer in the runs folder.`;
    [watched, $("lab-empty").hidden, $("dashboard").hidden] = [null, false, true];
  }
  $("past-runs").dataset.wanted = watched?.name ?? "";
  setOptions($("past-runs"), ["", ...runs], (name) => name || (runs.length ? "choose…" : "none yet"));
}

export function show(catalog) {
  const { name, wishes } = recall("run", {});
  if (!watched && catalog.runs.includes(name)) open(name, wishes);
  listRuns(catalog);
  draw();
  wake();
}

onSubmit($("run-form"), guarded(async (settings) => {
  if (starting) return;
  starting = true;
  const boss = settings.boss ? exponent(settings.boss) : null;
  const { name, notices } = await call("runs", { ...settings, boss, pace: Number($("pace").value) }).finally(() => { starting = false; });
  open(name);
  watched.reveal = true;
  $("run-notices").textContent = notices.join(" ");
  listRuns(await loadCatalog());
}));
onSubmit($("arena-form"), ({ word }) => change({ word: word.trim() }));
$("past-runs").onchange = guarded(({ target }) => {
  if (!target.value) return;
  open(target.value);
  watched.reveal = true;
});
$("toggle").onclick = () => control(watched.status.state === "paused" ? "resume" : "pause");
$("step").onclick = () => control("step");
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
[$("pace").value, $("zoom").checked] = [recall("pace", "0.5"), recall("zoom", false)];
keepForm($("run-form"));
watchForever();
