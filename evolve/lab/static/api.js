// Talking to the server, which holds all game logic.

import { $ } from "./dom.js";

const PATIENCE_MS = 700;
const PROBE_MS = 1000;
export const AWAY = "the lab's server is not answering";

const waiting = new Set();
let probing = false;

/** After a request has gone unanswered, fire the event "reconnected" as soon as one is answered. */
async function probe() {
  if (probing) return;
  probing = true;
  do await new Promise((resolve) => setTimeout(resolve, PROBE_MS));
  while (!await fetch("icon.svg").catch(() => null));
  probing = false;
  dispatchEvent(new Event("reconnected"));
}

setInterval(() => {
  const waited = Date.now() - Math.min(...[...waiting].map(({ since }) => since));
  $("working").hidden = waited < PATIENCE_MS;
  if (waited >= PATIENCE_MS) $("working").textContent = `Working… ${Math.round(waited / 1000)} s`;
}, 250);

/** GET, or POST if there is a body. A refusal is thrown with the server's reason. */
export async function call(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const request = { since: Date.now() };
  waiting.add(request);
  const response = await fetch(`api/${path}`, body ? post : {}).catch(() => {
    probe();
    throw new Error(AWAY);
  }).finally(() => waiting.delete(request));
  const reply = await response.json().catch(() => ({ detail: `the server failed (${response.status})` }));
  if (response.ok && !reply.refused) return reply;
  throw Object.assign(new Error(reply.refused ?? reply.detail), { reply, status: response.status });
}

export const exponent = (text) => (text === "inf" ? text : Number(text));

/** Return a `call` whose older requests never settle, so that a slow reply cannot overwrite a newer one. */
export function latestOnly() {
  let latest = 0;
  return (...request) => {
    const asked = ++latest;
    return call(...request).finally(() => asked !== latest && new Promise(() => {}));
  };
}
