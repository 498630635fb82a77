// The Drift card: the genes as they are now, or any figure of the run's report.

import { geneHistograms } from "./charts.js";
import { $, setOptions, spaced } from "./dom.js";
import { Frame } from "./frame.js";
import { recall, remember } from "./memory.js";

const LIVE = "genes now";
const NAMES = { genes: "genes over time", shares: "what took over", drift: "population over time" };
const REDRAW_MS = 8000; // each drawing takes the server up to a second

const menu = $("figure-name");
const frame = new Frame($("figure-caption"), $("figure-link"));
let drawnAt = 0;

export const clearFigure = () => frame.clear();

function genesCaption({ figures }, generation) {
  if (!generation.gene_names.length) return "This run's genomes are not lists of numbers, so they have no genes to draw.";
  if (figures.inputs) return "How large this generation's formulas are, and how often they use each input.";
  return "How this generation's genes are spread. Only the ratios of weights matter, so any weights are normalised.";
}

export function driftCard({ path, status, generation, first }) {
  setOptions(menu, [LIVE, ...Object.keys(status.figures)], (name) => NAMES[name] ?? spaced(name));
  const name = menu.value;
  $("genes").hidden = name !== LIVE;
  if (name === LIVE) {
    frame.clear();
    $("figure-caption").textContent = genesCaption(status, generation);
    return geneHistograms($("genes"), generation, first);
  }
  const subject = `api/${path}/figures/${name}`;
  const isRecent = subject === frame.subject && Date.now() - drawnAt < REDRAW_MS;
  if (isRecent && status.state === "running") return;
  drawnAt = Date.now();
  const text = `${status.figures[name]} Up to generation ${status.generations - 1}.`;
  frame.show(subject, `${status.identity}-${status.generations}`, text);
}

menu.dataset.wanted = recall("figure", LIVE);
menu.addEventListener("change", () => remember("figure", menu.value));
