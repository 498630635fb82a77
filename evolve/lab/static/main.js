// Switching views and looks.

import * as assistant from "./assistant.js";
import { loadCatalog } from "./catalog.js";
import * as compare from "./compare.js";
import { $ } from "./dom.js";
import * as lab from "./lab.js";
import { reporting } from "./notices.js";
import * as play from "./play.js";
import * as runs from "./runs.js";

const VIEWS = { lab, runs, play, assistant, compare };
const LOOKS = { dark: "(prefers-color-scheme: dark)", contrast: "(prefers-contrast: more)" };

function route() {
  const wanted = location.hash.slice(1);
  const name = Object.hasOwn(VIEWS, wanted) ? wanted : "lab";
  for (const link of document.querySelectorAll("nav a")) {
    const current = link.hash === `#${name}`;
    link.ariaCurrent = current ? "page" : null;
    $(`${link.hash.slice(1)}-view`).hidden = !current;
  }
  reporting($(`${name}-notice`), async () => VIEWS[name].show(await loadCatalog()), "server")();
}

for (const [look, query] of Object.entries(LOOKS)) {
  const apply = (on) => {
    $(look).ariaPressed = String(document.documentElement.classList.toggle(look, on));
  };
  apply(JSON.parse(localStorage.getItem(look)) ?? matchMedia(query).matches);
  $(look).onclick = () => {
    apply($(look).ariaPressed !== "true");
    localStorage.setItem(look, $(look).ariaPressed);
    dispatchEvent(new Event("lookchange"));
  };
}
addEventListener("hashchange", route);
addEventListener("reconnected", route);
route();
