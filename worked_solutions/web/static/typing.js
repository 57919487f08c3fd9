// How every box for mathematics behaves.

function fitToText(box) {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
}

export function equip(box) {
  fitToText(box);
  box.addEventListener("input", () => fitToText(box));
  window.addEventListener("resize", () => fitToText(box));
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      box.form.requestSubmit();
    }
  });
}

export function retype(box, text) {
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}
