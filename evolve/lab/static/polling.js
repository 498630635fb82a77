// Keeping a view up to date with the server.

import { say } from "./notices.js";

export const IDLE_MS = 1500;

/**
 * Call `refresh` again and again while a view shows, and say in its notice when that fails.
 * It may return how long to wait. The function returned cuts a wait short.
 */
export function poll(view, notice, refresh) {
  let wake;
  (async () => {
    for (;;) {
      const woken = new Promise((resolve) => { wake = resolve; });
      let wait = IDLE_MS;
      try {
        if (!view.hidden) wait = await refresh() ?? IDLE_MS;
        say(notice, "server");
      } catch (error) {
        say(notice, "server", error.message);
      }
      await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, wait))]);
    }
  })();
  return () => wake();
}
