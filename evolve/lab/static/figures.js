// The Drift card: the genes as they are now, or any figure of the run's report.

import { geneHistograms } from "./charts.js";
import { $, setOptions, spaced } from "./dom.js";
import { recall, remember } from "./memory.js";

const LIVE = "genes now";
const NAMES = { genes: "genes over time", shares: "openers and founders", drift: "population over time" };
const REDRAW_MS = 8000; // each drawing takes the server up to a second

const menu = $("figure-name");
let drawn = {};

export function driftCard({ path, status, generation, first }) {
  setOptions(menu, [LIVE, ...Object.keys(status.figures ?? {})], (name) => NAMES[name] ?? spaced(name));
  const name = menu.value;
  $("genes").hidden = name !== LIVE;
  if (name === LIVE) {
    [drawn, $("figure-link").hidden] = [{}, true];
    $("figure-caption").textContent = status.figures?.inputs
      ? "How large this generation's formulas are, and how often they use each input."
      : "How this generation's genes are spread. Only the ratios of weights matter, so they are normalised.";
    return geneHistograms($("genes"), generation, first);
  }
  const figure = `api/${path}/figures/${name}?of=${status.identity}`;
  const due = status.state !== "running" || Date.now() - drawn.at > REDRAW_MS;
  if (figure === drawn.figure && !(due && status.generations !== drawn.generations)) return;
  drawn = { figure, generations: status.generations, at: Date.now() };
  const settle = (text, shown) => () => {
    if (menu.value === name) [$("figure-caption").textContent, $("figure-link").hidden] = [text, !shown];
  };
  $("figure-caption").textContent = "Drawing…";
  $("figure").onload = settle(`${status.figures[name]} Up to generation ${status.generations - 1}.`, true);
  $("figure").onerror = settle("This run has nothing to show here.", false);
  $("figure").alt = status.figures[name];
  $("figure").src = $("figure-link").href = `${figure}&to=${status.generations}`;
}

menu.dataset.wanted = recall("figure", LIVE);
menu.addEventListener("change", () => remember("figure", menu.value));
