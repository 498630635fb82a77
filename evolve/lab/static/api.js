// Talking to the server, which holds all game logic.

import { sentence } from "./dom.js";

/** GET, or POST if there is a body. A refusal is thrown with the server's reason. */
export async function call(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, body ? post : {}).catch(() => {
    throw new Error("the lab's server is not answering");
  });
  const reply = await response.json().catch(() => ({ detail: `the server failed (${response.status})` }));
  if (!response.ok || reply.refused) throw new Error(reply.refused ?? reply.detail);
  return reply;
}

/** Wrap an action so that its failure shows in a notice, and its success clears it. */
export function reporting(notice, action) {
  return async (...values) => {
    try {
      notice.textContent = "";
      await action(...values);
    } catch (error) {
      notice.textContent = sentence(error.message);
    }
  };
}

export const exponent = (text) => (text === "inf" ? text : Number(text));
