// Sorts the report's tables, and opens its folds for a link or for printing. The report can be read without it.
"use strict";

const ABSENT = ["", "–"];
const byText = new Intl.Collator("en", { numeric: true }).compare;

// An interval sorts by its lower limit, "14 / 17" by its count, and "< 0.001" just below 0.001.
function numberIn(text) {
  const number = parseFloat(text.replace(/,(?=\d{3})/g, "").match(/-?\d*\.?\d+/));
  return text.startsWith("<") ? number / 2 : number;
}

function sortRows(body, rows, heading, direction) {
  const numeric = heading.classList.contains("numeric");
  const keyed = rows.map((row) => {
    const text = row.cells[heading.cellIndex].textContent.trim();
    const key = numeric ? numberIn(text) : text;
    return { row, key, absent: ABSENT.includes(text) || Number.isNaN(key) };
  });
  const compare = (a, b) => direction * (numeric ? a.key - b.key : byText(a.key, b.key));
  const sorted = [...keyed.filter((each) => !each.absent).sort(compare), ...keyed.filter((each) => each.absent)];
  body.append(...sorted.map((each) => each.row));
}

function makeSortable(table) {
  const [body] = table.tBodies;
  const [rows, headings] = [[...body.rows], [...table.tHead.rows[0].cells]];
  if (rows.length < 2) return;
  for (const heading of headings) {
    const button = Object.assign(document.createElement("button"), { type: "button", title: "Sort by this column" });
    button.append(...heading.childNodes);
    heading.append(button);
    // The third press brings back the report's own order.
    button.addEventListener("click", () => {
      const order = { null: "ascending", ascending: "descending" }[heading.getAttribute("aria-sort")];
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      if (!order) return body.append(...rows);
      heading.setAttribute("aria-sort", order);
      sortRows(body, rows, heading, order === "ascending" ? 1 : -1);
    });
  }
}
document.querySelectorAll(".report table").forEach(makeSortable);

function unfold(hash) {
  const fold = document.getElementById(hash.slice(1))?.closest("details");
  if (fold) fold.open = true;
}
unfold(location.hash);
document.querySelectorAll(".contents a").forEach((link) => link.addEventListener("click", () => unfold(link.hash)));

let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = [...document.querySelectorAll("details:not([open])")];
  openedForPrint.forEach((fold) => (fold.open = true));
});
addEventListener("afterprint", () => openedForPrint.forEach((fold) => (fold.open = false)));
