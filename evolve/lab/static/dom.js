// Building the page. Text always goes in as text, never as markup.

export const $ = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child !== null));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replace an element's children, keeping the keyboard's place among those with a data-key. */
export function redraw(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...children.flat().filter((child) => child !== null));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export function table(columns, rows) {
  const line = (tag) => (cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
  return html("table", {}, html("thead", {}, line("th")(columns)), html("tbody", {}, rows.map(line("td"))));
}

export function setOptions(select, names, chosen = select.value) {
  select.replaceChildren(...names.map((name) => html("option", { value: name }, name)));
  select.value = chosen;
  if (!select.value) select.selectedIndex = 0;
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

export function onSubmit(form, act) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act(valuesOf(form));
  });
}

export const count = (value) => Math.round(value).toLocaleString("en");
export const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;
export const spaced = (name) => name.replaceAll("_", " ");
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
