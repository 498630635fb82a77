// Building the page. Text always goes in as text, never as markup.

export const $ = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("on")) element[name] = value;
    else if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child !== null));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function patch(old, fresh) {
  if (old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
  if (old.nodeType === Node.TEXT_NODE) return old.data !== fresh.data && (old.data = fresh.data);
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (name === "style") old.style.cssText = value; // the page's policy forbids the attribute
    else if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const property of ["onclick", "onmousedown", "checked"]) old[property] = fresh[property];
  patchChildren(old, [...fresh.childNodes]);
}

function patchChildren(parent, fresh) {
  const old = [...parent.childNodes];
  fresh.forEach((node, place) => (old[place] ? patch(old[place], node) : parent.append(node)));
  for (const spare of old.slice(fresh.length)) spare.remove();
}

/** Change an element's children in place, so that focus, scrolling and a click under way survive. */
export function redraw(element, ...children) {
  const hadFocus = element.contains(document.activeElement);
  patchChildren(element, [...html("div", {}, ...children).childNodes]);
  if (hadFocus && !element.contains(document.activeElement)) element.closest("[tabindex]")?.focus({ preventScroll: true });
}

/** Scroll so that an element's top is on the screen, with as much of the rest as fits. The focus is not left behind. */
export function reveal(element) {
  const isTall = element.offsetHeight > innerHeight;
  const { top } = element.getBoundingClientRect();
  if (!isTall) element.scrollIntoView({ block: "nearest" });
  else if (top < 0 || top > innerHeight / 4) element.scrollIntoView({ block: "start" });
  const focused = document.activeElement.getBoundingClientRect();
  if (focused.bottom > 0 && focused.top < innerHeight) return;
  if (!element.hasAttribute("tabindex")) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

/** A `disabled` button would drop the keyboard's focus. */
export const setEnabled = (button, enabled) => { button.ariaDisabled = String(!enabled); };

// The second half of a double click does nothing, unless the button is meant to be pressed again and again.
addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.ariaDisabled === "true" || (event.detail > 1 && button && !button.closest("[data-repeats]"))) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

export function ask(text, yes) {
  const dialog = $("question");
  [$("question-text").textContent, $("question-yes").textContent, dialog.returnValue] = [text, yes, ""];
  dialog.showModal();
  return new Promise((resolve) => { dialog.onclose = () => resolve(dialog.returnValue === "yes"); });
}

export function table(columns, rows) {
  const line = (tag) => (cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
  return html("table", {}, html("thead", {}, line("th")(columns)), html("tbody", {}, rows.map(line("td"))));
}

/** `data-wanted` holds a choice that was made before the options were known, and `data-usual` the default. */
export function setOptions(select, names, labelOf = (name) => name) {
  const chosen = select.dataset.wanted ?? select.value;
  delete select.dataset.wanted;
  redraw(select, names.map((name) => html("option", { value: name }, labelOf(name))));
  const value = [chosen, select.dataset.usual, names[0]].find((name) => names.includes(name));
  if (select.value !== value) select.value = value;
}

/** A form's fields as JSON values. An empty number is null. */
export function valuesOf(form) {
  const value = (field) => {
    if (field.type === "checkbox") return field.checked;
    if (field.type === "number") return field.value === "" ? null : field.valueAsNumber;
    return field.value;
  };
  return Object.fromEntries([...form.elements].filter((f) => f.name).map((f) => [f.name, value(f)]));
}

export function setValues(form, values) {
  for (const [name, value] of Object.entries(values)) {
    const field = form.elements[name];
    if (field?.type === "checkbox") field.checked = value;
    else if (field?.options?.length === 0) field.dataset.wanted = value;
    else if (field) field.value = value ?? "";
  }
}

export function onSubmit(form, act) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act(valuesOf(form));
  });
}

export const count = (value) => Math.round(value).toLocaleString("en");
export const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
/** Never rounded to certainty either way. */
export const percent = (share) =>
  share > 0 && share < 0.001 ? "<0.1%" : share > 0.999 && share < 1 - 1e-9 ? ">99.9%" : `${(100 * share).toFixed(1)}%`;
export const barLength = (share) => `${(100 * share).toFixed(1)}%`;
export const spaced = (name) => name.replaceAll("_", " ");
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
