// The form that starts a run.

import { call, exponent } from "./api.js";
import { loadCatalog } from "./catalog.js";
import { $, onSubmit, reveal, setOptions, setValues } from "./dom.js";
import { keepForm } from "./memory.js";
import { reporting, say } from "./notices.js";

const NO_ROOM = 429;

const form = $("run-form");
let experiments = null;
let unsuited = {};
let starting = false;

/** These are defaults, so they leave alone what the user has typed or a reload has kept. */
function offer(settings) {
  for (const [name, value] of Object.entries(settings)) {
    const field = form.elements[name];
    if (field.options) field.dataset.usual = value ?? "";
    else if (field.type === "number") field.defaultValue = value ?? "";
  }
}

/** Take away what the chosen lists would refuse. */
function suitTheLists() {
  const { lists, algorithm, boss, hard } = form.elements;
  const refused = unsuited[lists.value] ?? [];
  for (const option of algorithm.options) option.disabled = refused.includes(option.value);
  if (refused.includes(algorithm.value)) algorithm.value = "ga";
  boss.disabled = refused.includes("boss");
  if (boss.disabled) boss.value = "";
  hard.disabled = refused.includes("hard");
  if (hard.disabled) hard.checked = false;
}

function fillMenus({ detail: catalog }) {
  $("no-room").hidden = catalog.has_room;
  if (experiments) return;
  experiments = catalog.experiments;
  const { experiment, family, algorithm, lists } = form.elements;
  setOptions(experiment, Object.keys(experiments));
  offer(experiments[experiment.value]);
  setOptions(family, catalog.families);
  setOptions(algorithm, catalog.algorithms);
  setOptions(lists, catalog.lists);
  unsuited = catalog.unsuited;
  suitTheLists();
}

/** Call `opened` with the name of each run that the form starts. */
export function onNewRun(opened) {
  onSubmit(form, reporting($("lab-notice"), async (settings) => {
    if (starting) return;
    starting = true;
    try {
      const boss = settings.boss ? exponent(settings.boss) : null;
      const { name } = await call("runs", { ...settings, boss, pace: Number($("pace").value) });
      opened(name);
    } catch (error) {
      if (error.status !== NO_ROOM) throw error;
      await loadCatalog(); // which shows why, for as long as it is so
      reveal($("no-room"));
    } finally {
      starting = false;
    }
  }, "form"));
}

form.addEventListener("input", () => say($("lab-notice"), "form"));
form.elements.experiment.onchange = ({ target }) => setValues(form, experiments[target.value]);
form.addEventListener("change", suitTheLists);
addEventListener("catalog", fillMenus);
keepForm(form);
