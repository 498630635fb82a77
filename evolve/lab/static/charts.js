// The Lab's charts, as SVG at the width of their card.

import { barLength, count, html, percent, redraw, spaced, svg } from "./dom.js";

const HEIGHT = 260;
const MARGIN = { left: 52, right: 22, top: 24, bottom: 36 };
const BINS = 16;
const NEAR = 0.05; // guesses a game, within which a zoomed chart keeps entropy in view
const LINE = 14; // pixels that a label takes
const LEAST_ROOM = 0.01; // guesses a game, on each side, so that a tiny lead looks tiny
const NARROW = 360; // pixels, below which five labels would touch

function ticks([low, high], least = 0, about = 5) {
  const rough = (high - low) / about;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(least, [1, 2, 5, 10].find((factor) => factor * power >= rough) * power);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

function padded(values, least) {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const room = Math.max((high - low) * 0.06, least);
  return [low - room, high + room];
}

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
const trimmed = (value) => String(Number(value.toFixed(4)));

/** Return the heights of some labels, with any that would cover the first moved above it. */
const apart = (heights) =>
  heights.map((height, place) => (place && Math.abs(height - heights[0]) < LINE ? heights[0] - LINE : height));

/** Empty axes, with scales that pin a value beyond the domain to its edge. */
function axes(holder, { title, xDomain, yDomain, xLabel, xText = trimmed, yText = trimmed, xStep = 0, yMost = Infinity }) {
  const width = holder.clientWidth || 300;
  const [right, bottom] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const scale = ([low, high], from, to) => (value) =>
    from + Math.min(1, Math.max(0, (value - low) / (high - low))) * (to - from);
  const [x, y] = [scale(xDomain, MARGIN.left, right), scale(yDomain, bottom, MARGIN.top)];
  const plot = svg("svg", { width, height: HEIGHT, role: "img", "aria-label": title },
    ticks(yDomain).filter((tick) => tick <= yMost + 1e-9).flatMap((tick) => [
      svg("line", { class: "grid", x1: MARGIN.left, x2: right, y1: y(tick), y2: y(tick) }),
      svg("text", { x: MARGIN.left - 6, y: y(tick) + 4, "text-anchor": "end" }, yText(tick)),
    ]),
    ticks(xDomain, xStep, width < NARROW ? 3 : 5).map((tick) => svg("text", { x: x(tick), y: bottom + 15, "text-anchor": "middle" }, xText(tick))),
    svg("text", { x: (MARGIN.left + right) / 2, y: HEIGHT - 3, "text-anchor": "middle" }, xLabel));
  return { plot, x, y, right, bottom };
}

export const kindOf = (agent) => (agent.origin === "immigrant" ? "immigrant" : agent.fate);

/** Say whether a population has drawn so close together that it would be one dot on its first axes. */
export function hasConverged(generation, first) {
  const width = ({ agents }) => quantile(agents.map(({ mean }) => mean), 0.75) - Math.min(...agents.map(({ mean }) => mean));
  return width(generation) < 0.03 * width(first);
}

/** The axes fit the first generation and the references, and so hold still, unless `zoomed` on this one. */
export function cloud(holder, { generation, first, zoomed, references: { entropies, optimum }, chosen, choose }) {
  const { agents } = generation;
  const { agents: framing, axis: { measure, label } } = zoomed ? generation : first;
  const [means, heights] = ["mean", measure].map((key) => framing.map((agent) => agent[key]));
  const leader = agents.reduce((a, b) => (b.mean < a.mean ? b : a));
  const isShare = !["fitness", "human_mean"].includes(measure);
  const marks = entropies.filter(({ mean }) => !zoomed || Math.abs(mean - leader.mean) < NEAR);
  const framed = zoomed ? 0.75 : 0.85;
  const xDomain = padded([leader.mean, quantile(means, framed), ...marks.flatMap(({ mean }) => [mean, optimum ?? mean])], LEAST_ROOM);
  const yDomain = padded([leader[measure], quantile(heights, 1 - framed), quantile(heights, 0.98), ...marks.map((mark) => mark[measure])], 0.0003);
  const { plot, x, y, right, bottom } = axes(holder, {
    title: `Each agent's mean guesses against: ${label}`,
    xDomain,
    yDomain,
    xLabel: "mean guesses (outliers sit on the edge)",
    yText: isShare ? (share) => `${trimmed(100 * share)}%` : trimmed,
    yMost: isShare ? 1 : Infinity,
  });
  plot.append(svg("text", { x: right, y: 10, "text-anchor": "end" }, `↑ ${label.toLowerCase()}`));
  for (const agent of [...agents.toReversed(), ...agents.filter((a) => a.agent === chosen)]) {
    const about = `Agent ${agent.agent}: ${agent.mean.toFixed(3)} guesses, ${percent(agent.solve_rate)} solved`;
    plot.append(svg("circle", {
      class: `${kindOf(agent)} ${agent.agent === chosen ? "chosen" : ""}`,
      cx: x(agent.mean), cy: y(agent[measure]), r: 4.5, onclick: () => choose(agent.agent),
    }, svg("title", {}, about)));
  }
  if (optimum > xDomain[0]) {
    plot.append(svg("line", { class: "reference", x1: x(optimum), x2: x(optimum), y1: MARGIN.top, y2: bottom }),
      svg("text", { class: "reference-label", x: x(optimum) + 4, y: MARGIN.top - 2 }, "optimum with no loss"));
  }
  const textYs = apart(entropies.map((entropy) => y(entropy[measure]) - 8));
  for (const [place, entropy] of entropies.entries()) {
    const [starX, starY] = [x(entropy.mean), y(entropy[measure])];
    const beyond = [[entropy.mean, xDomain], [entropy[measure], yDomain]].some(([at, [low, high]]) => at < low || at > high);
    const side = starX > (MARGIN.left + right) / 2 ? -1 : 1;
    plot.append(svg("path", { class: "mark", d: `M${starX} ${starY - 6}l6 6l-6 6l-6 -6z` }),
      svg("text", { class: "reference-label", x: starX + 6 * side, y: textYs[place], "text-anchor": side > 0 ? "start" : "end" },
        beyond ? `${entropy.label}: ${entropy.mean.toFixed(3)}, off the chart` : entropy.label));
  }
  redraw(holder, plot);
}

/**
 * Lines of [x, y] points, coloured by their order. The `references` are labelled levels across
 * the chart, and `marked` is an x to highlight. If `zoomed`, the first quarter of a line need not fit.
 */
export function lines(holder, { title, series, xMost, xLabel, references, marked, zoomed }) {
  const framed = series.flatMap((line) => line.slice(zoomed ? line.length / 4 : 0));
  const heights = framed.map(([, height]) => height);
  const yDomain = padded([...heights, ...references.map(({ level }) => level)], 0.0005);
  const { plot, x, y, right, bottom } = axes(holder, {
    title,
    xDomain: [0, Math.max(1, xMost)],
    yDomain,
    xLabel: zoomed ? `${xLabel} (zoomed in past the start)` : xLabel,
    xText: count,
    xStep: 1,
  });
  if (marked !== undefined) {
    plot.append(svg("line", { class: "grid", x1: x(marked), x2: x(marked), y1: MARGIN.top, y2: bottom, "stroke-width": 4 }));
  }
  for (const [place, line] of series.entries()) {
    const firstInside = line.findIndex(([, height]) => height <= yDomain[1]);
    const points = line.slice(Math.max(0, firstInside - 1)).map(([across, height]) => `${x(across)},${y(height)}`);
    // With its first point twice, a run of one generation still shows, as a dot.
    plot.append(svg("polyline", { class: `series-${place}`, "stroke-linecap": "round", points: [points[0], ...points].join(" ") }));
  }
  const textYs = apart(references.map(({ level }) => y(level) - 5));
  for (const [place, reference] of references.entries()) {
    const level = y(reference.level);
    plot.append(svg("line", { class: "reference", x1: MARGIN.left, x2: right, y1: level, y2: level }),
      svg("text", { class: "reference-label", x: right, y: textYs[place], "text-anchor": "end" }, reference.label));
  }
  redraw(holder, plot);
}

export function geneHistograms(holder, generation, first) {
  redraw(holder, generation.gene_names.map((name, gene) => {
    const [now, atFirst] = [generation, first].map((g) => g.normalised.map((genes) => genes[gene]));
    const [low, high] = [Math.min(...now, ...atFirst), Math.max(...now, ...atFirst)];
    const bins = Array(BINS).fill(0);
    for (const value of now) bins[Math.min(BINS - 1, Math.floor(((value - low) / (high - low || 1)) * BINS))] += 1;
    const bars = bins.map((size) => html("i", { style: { height: barLength(size / Math.max(...bins)) } }));
    return html("div", {}, spaced(name),
      html("div", { class: "bins", role: "img", "aria-label": `median ${quantile(now, 0.5)}` }, bars),
      html("div", { class: "ends" }, [low, high].map((end) => html("span", {}, String(Number(end.toPrecision(2)))))));
  }));
}
