// The questions page: a preview that follows the typing, a verdict on request, and the download.

import { download } from "./download.js";
import { Saved } from "./saved.js";
import { Display } from "./server.js";
import { equip, retype } from "./typing.js";

const PAUSE_MS = 150;

const { sheet, variant } = document.getElementById("sheet").dataset;
const saved = new Saved("sheet", sheet, variant.toLowerCase());
const answers = new Map();

class Answer {
  #pause;
  #isChecked;

  constructor(form, { text = "", checked = false } = {}) {
    this.form = form;
    this.id = form.dataset.id;
    this.box = form.querySelector("textarea");
    // On a slow connection, a student may have begun to type before this script arrived.
    this.box.value ||= text;
    this.#isChecked = checked && this.box.value === text;
    if (this.box.value !== text) this.#save();
    this.isFreeText = !form.querySelector(".feedback");
    equip(this.box);
    this.box.addEventListener("input", () => this.#edited());
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.isFreeText) this.check();
    });
    if (this.isFreeText) return;
    this.preview = new Display(form.querySelector(".preview"), "ui/preview");
    this.feedback = new Display(form.querySelector(".feedback"), "ui/mark");
    form.addEventListener("click", ({ target }) => this.#pressed(target.closest("button")));
  }

  // This answer and those that it builds on.
  get chain() {
    return [...(answers.get(this.form.dataset.follows)?.chain ?? []), this];
  }

  // Verdicts are asked for again and never stored, since the sheet may have been corrected.
  async restore() {
    if (this.isFreeText || !this.box.value) return;
    await this.preview.show(this.#request([this]));
    if (this.#isChecked) await this.check();
  }

  async check(hint = false) {
    this.#isChecked = true;
    this.#save();
    const reply = await this.feedback.show({ ...this.#request(this.chain), hint });
    if (reply) this.#setOutcome(reply.outcome);
  }

  #request(chain) {
    const texts = Object.fromEntries(chain.map((each) => [each.id, each.box.value]));
    return { sheet, variant, id: this.id, texts };
  }

  #edited() {
    this.#isChecked = false;
    this.#save();
    if (this.isFreeText) return;
    for (const other of answers.values()) {
      const leansOnThis = other.chain.includes(this) && other.form.dataset.outcome !== "right";
      if (other === this || leansOnThis) other.#withdrawVerdict();
    }
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.preview.show(this.#request([this])), PAUSE_MS);
  }

  #withdrawVerdict() {
    this.feedback.clear();
    this.#setOutcome("");
  }

  // The button is about to go, so the focus is moved first.
  #pressed(button) {
    if (button?.matches(".reading")) {
      this.box.focus();
      retype(this.box, button.dataset.text);
    } else if (button?.matches(".ask-hint")) {
      this.form.querySelector(".feedback").focus();
      this.check(true);
    }
  }

  #setOutcome(outcome) {
    this.form.dataset.outcome = outcome;
    showProgress();
  }

  #save() {
    const entry = { text: this.box.value, checked: this.#isChecked };
    saved.update((all) => (all.answers = { ...all.answers, [this.id]: entry }));
  }
}

function showProgress() {
  const keyed = [...answers.values()].filter((each) => !each.isFreeText);
  const right = keyed.filter((each) => each.form.dataset.outcome === "right").length;
  document.getElementById("progress").hidden = right === 0;
  Object.assign(document.querySelector("progress"), { max: keyed.length, value: right });
  document.getElementById("tally").textContent =
    right === keyed.length ? `All ${right} right` : `${right} of ${keyed.length} right`;
}

const earlier = saved.read() ?? {};
for (const form of document.querySelectorAll("form.answer")) {
  answers.set(form.dataset.id, new Answer(form, earlier.answers?.[form.dataset.id]));
}

const student = document.getElementById("student");
student.value ||= earlier.student ?? "";
student.addEventListener("input", () => saved.update((all) => (all.student = student.value)));
document.getElementById("download").addEventListener("submit", (event) => {
  event.preventDefault();
  const id = student.value.trim();
  download(`${sheet}-${id}`, [
    ["student", id],
    ...(variant ? [["variant", variant]] : []),
    ...[...answers.values()].map((each) => [each.id, each.box.value]),
  ]);
});

for (const answer of answers.values()) await answer.restore();
