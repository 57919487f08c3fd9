// A student's answers as the plain CSV that `worked mark` reads.

// The apostrophe stops a spreadsheet from taking the cell for a formula. Marking drops it.
function cell(text) {
  return `"${text.replace(/^(?=\s*[-=+@])/, "'").replaceAll('"', '""')}"`;
}

// `columns` are pairs of a heading and its text.
export function download(name, columns) {
  const row = (at) => columns.map((column) => cell(column[at])).join(",") + "\r\n";
  const file = new Blob(["\ufeff", row(0), row(1)], { type: "text/csv" });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = `${name.replace(/[^\p{L}\p{N}_-]+/gu, "_")}.csv`;
  link.click();
}
