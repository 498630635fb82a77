// What a reload must not lose.

import { setValues, valuesOf } from "./dom.js";

export const recall = (key, otherwise) => JSON.parse(sessionStorage.getItem(`kept ${key}`)) ?? otherwise;
export const remember = (key, value) => sessionStorage.setItem(`kept ${key}`, JSON.stringify(value));

export function keepForm(form) {
  setValues(form, recall(form.id, {}));
  addEventListener("pagehide", () => {
    const lasts = ([name]) => form.elements[name].type !== "password" && form.elements[name].options?.length !== 0;
    remember(form.id, { ...recall(form.id, {}), ...Object.fromEntries(Object.entries(valuesOf(form)).filter(lasts)) });
  });
}
