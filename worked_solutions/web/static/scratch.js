// The scratch pad: any derivation, with each step marked.

import { Saved } from "./saved.js";
import { Display } from "./server.js";
import { equip, retype } from "./typing.js";

const form = document.getElementById("scratch");
const { text, given, example } = form.elements;
const region = form.querySelector(".feedback");
const result = new Display(region, "ui/scratch");
const saved = new Saved("scratch");

function givens() {
  return given.value.split("\n").filter((line) => line.trim());
}

const earlier = saved.read() ?? {};
for (const box of [text, given]) {
  box.value ||= earlier[box.id] ?? "";
  equip(box);
  box.addEventListener("input", () => {
    saved.update((all) => (all[box.id] = box.value));
    result.clear();
    example.hidden = text.value !== "";
  });
}
example.hidden = text.value !== "";

form.addEventListener("submit", (event) => {
  event.preventDefault();
  result.show({ text: text.value, given: givens() });
});

form.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button === example) retype(text, text.placeholder);
  else if (button?.dataset.given) retype(given, [...givens(), button.dataset.given].join("\n"));
  else return;
  region.focus();
  form.requestSubmit();
});
