// Inputs with their label, their explanation, and a place for what is wrong with them.

import { el, fill } from "../dom.js";
import { capital } from "./words.js";

const idOf = (kind, name) => `${kind}-${encodeURIComponent(name)}`;
const described = (name) => ({ name, "aria-describedby": `${idOf("hint", name)} ${idOf("error", name)}` });

export const errorFor = (name) => el("p.error", { id: idOf("error", name), role: "alert" });
export const hintFor = (name, ...texts) => el("p.hint", { id: idOf("hint", name) }, texts.filter(Boolean).map(capital).join(" "));

export function select(name, entries, chosen, onchange, more) {
  const option = ([value, label]) => el("option", { value, selected: String(value) === String(chosen) }, label);
  return el("select", { ...described(name), onchange: (event) => onchange(event.target.value), ...more }, entries.map(option));
}

export const input = (name, type, value, oninput, more) =>
  el("input", { ...described(name), type, value, oninput: (event) => oninput(event.target.value), ...more });

export const checkbox = (name, checked, onchange) =>
  el("input", { ...described(name), type: "checkbox", checked, onchange: (event) => onchange(event.target.checked) });

export const field = (label, control, ...hints) =>
  el(".field", {}, el("label", {}, el("span", {}, capital(label)), control), hintFor(control.name, ...hints), errorFor(control.name));

export const group = (legend, ...children) => el("fieldset", {}, el("legend", {}, legend), children);

export function clearErrors(form) {
  for (const node of form.querySelectorAll(".error")) fill(node);
  for (const node of form.querySelectorAll("[aria-invalid]")) node.removeAttribute("aria-invalid");
}

// One whose cause has no place of its own goes to that of the whole form.
export function showError(form, { message, field: name }) {
  const place = document.getElementById(idOf("error", name)) ?? document.getElementById(idOf("error", "form"));
  const control = name && form.elements.namedItem(name);
  fill(place, capital(message));
  control?.setAttribute?.("aria-invalid", "true");
  control?.focus?.({ preventScroll: true });
  place.scrollIntoView({ block: "center" });
}
