// Messages. Each has a topic, and whoever says it takes it back once it is no longer true.

import { AWAY } from "./api.js";
import { html, redraw, reveal, sentence } from "./dom.js";

const messages = new Map();

/** Show a text in a notice, in place of the last one on that topic. With no text, take that back. */
export function say(notice, topic, text) {
  const byTopic = { ...messages.get(notice), [topic]: text };
  messages.set(notice, byTopic);
  const distinct = new Set(Object.values(byTopic).filter(Boolean));
  redraw(notice, [...distinct].map((each) => html("span", {}, sentence(each))));
}

addEventListener("reconnected", () => {
  for (const [notice, byTopic] of messages) {
    for (const [topic, text] of Object.entries(byTopic)) if (text === AWAY) say(notice, topic);
  }
});

/** Wrap an action so that its failure shows in a notice, until the next try. */
export function reporting(notice, action, topic = "action") {
  return async (...values) => {
    try {
      say(notice, topic);
      await action(...values);
    } catch (error) {
      say(notice, topic, error.message);
      reveal(notice);
    }
  };
}
