// Draws the transcript. Only the current row has controls.
import { clock, element } from "./dom.js";

const FLAGS = {
  no_words: "A voice, but no words were made out",
  repeat: "Repeats itself",
  doubtful: "Doubtful text",
  other_language: "Seems to be in another language",
  overlap: "May repeat words of a neighbour",
};
const POLARITIES = ["humanlike", "botlike", "neutral"];
const STATES = {
  coded: "Reviewed",
  coded_once: "Coded once, so not counted yet",
  agreed: "The coders agree",
  disputed: "The coders disagree",
  settled: "Settled",
  context: "Not the judge: context only",
};
const NOBODY = "Nobody named";
const NO_FACTOR = "Verdict only";

export const isReviewed = (line) => ["coded", "agreed", "disputed", "settled"].includes(line.state);
export const isOpen = (line) => line.state !== "context" && !isReviewed(line);
export const mayDelete = (line) => line.actions.includes("delete") && !line.text && !(line.state !== "uncoded" && line.tags.length);
export const mayMerge = (line, next) =>
  Boolean(next) &&
  [line, next].every(({ actions }) => actions.includes("merge")) &&
  line.said_by === next.said_by &&
  (!line.speaker || !next.speaker || line.speaker === next.speaker);

const button = (action, label, className = "") => element("button", { className, dataset: { do: action } }, label);

function select(name, label, options, chosen) {
  const items = options.map(([value, text]) => element("option", { value, selected: value === chosen }, text));
  return element("select", { name, ariaLabel: label }, items);
}

function chip(tag, { factors }) {
  const factor = factors.find(({ key }) => key === tag.factor)?.name ?? NO_FACTOR;
  const isDisputed = tag.status === "disputed";
  const words = [tag.target || NOBODY, factor, tag.polarity, isDisputed && "disputed"].filter(Boolean);
  return element("span", { className: `tag ${tag.polarity}${isDisputed ? " disputed" : ""}` }, words.join(" · "));
}

function editableChip(tag, index, isFocused, { factors, aliases }) {
  return element(
    "span",
    { className: `tag ${tag.polarity}${isFocused ? " focused" : ""}`, dataset: { index } },
    select("target", "Player", [["", NOBODY], ...aliases.map((alias) => [alias, alias])], tag.target),
    select("factor", "Factor", [["", NO_FACTOR], ...factors.map(({ key, name }) => [key, name])], tag.factor),
    select("polarity", "Polarity", POLARITIES.map((polarity) => [polarity, polarity]), tag.polarity),
    Object.assign(button("removeTag", "×"), { ariaLabel: "Remove this tag" }),
  );
}

function row(line, pageData, { isCurrent, focusedTag, canMerge }) {
  const mayCode = line.actions.includes("code");
  const tags = line.tags.map((tag, index) =>
    isCurrent && mayCode ? editableChip(tag, index, index === focusedTag && line.tags.length > 1, pageData) : chip(tag, pageData),
  );
  const state = line.state === "uncoded" ? tags.length > 0 && "Suggested" : STATES[line.state] + (isReviewed(line) && !tags.length ? ": no remark" : "");
  const actions = isCurrent && [
    mayCode && button("accept", tags.length ? "Accept" : "No remark", "primary"),
    mayCode && tags.length > 0 && button("reject", "Reject"),
    mayCode && button("addTag", "Add tag"),
    button("edit", line.actions.includes("split") ? "Edit or split" : "Edit"),
    canMerge && button("merge", "Merge with next"),
    line.original && button("restore", "Restore the original"),
    mayDelete(line) && button("remove", "Delete this empty line"),
  ];
  return element(
    "li",
    { id: `u${line.id}`, className: `line ${isReviewed(line) ? "coded" : line.state}`, tabIndex: -1, ariaCurrent: isCurrent || null, dataset: { id: line.id } },
    Object.assign(button("hear", clock(line.start_ms), "time"), { tabIndex: isCurrent ? 0 : -1 }),
    element(
      "div",
      {},
      element("p", { className: "text" }, line.speaker && element("b", {}, `Speaker ${line.speaker}: `), line.text || "…"),
      line.original && element("p", { className: "original muted" }, isCurrent ? `Originally: “${line.original}”` : "Corrected"),
      line.flags.map((flag) => element("p", { className: "warn flag" }, FLAGS[flag] ?? flag)),
      element("div", { className: "bar tags" }, tags, state && element("small", { className: isReviewed(line) ? "good" : "muted" }, state)),
      actions && element("div", { className: "bar actions" }, actions),
    ),
  );
}

const gapRow = ({ start_ms, end_ms }) =>
  element("li", { className: "gap warn" }, `Gap: nothing was recorded from ${clock(start_ms)} to ${clock(end_ms)}.`);

let drawn = new Map();

/** Rebuild only the rows that differ, so that an open menu or editor elsewhere is left alone. */
export function drawRows(list, pageData, gaps, { currentId, focusedTag, editingId }) {
  const codebook = JSON.stringify([pageData.factors, pageData.aliases]);
  const items = [...pageData.lines, ...gaps.map(([start_ms, end_ms]) => ({ id: `gap ${start_ms}`, start_ms, end_ms }))];
  const next = new Map();
  for (const item of items.sort((a, b) => a.start_ms - b.start_ms)) {
    const view = item.id === currentId ? { isCurrent: true, focusedTag, canMerge: mayMerge(item, pageData.lines[pageData.lines.indexOf(item) + 1]) } : {};
    const before = drawn.get(item.id);
    // Most lines are the very objects that were drawn last time, and need no closer look.
    const isSame = before?.item === item && before.codebook === codebook && !before.isCurrent && !view.isCurrent;
    if (isSame || (before && item.id === editingId)) {
      next.set(item.id, before);
      continue;
    }
    const content = JSON.stringify([item, view]) + codebook;
    const node = before?.content === content ? before.node : item.tags ? row(item, pageData, view) : gapRow(item);
    next.set(item.id, { item, codebook, isCurrent: view.isCurrent, content, node });
  }
  for (const [id, { node }] of drawn) if (next.get(id)?.node !== node) node.remove();
  let place = list.firstElementChild;
  for (const { node } of next.values()) {
    if (node === place) place = place.nextElementSibling;
    else list.insertBefore(node, place);
  }
  drawn = next;
}

export function drawFactors(list, factors) {
  const entries = [...factors.entries()].map(([index, { name, description, adopted }]) => [
    element("dt", {}, index < 9 && element("kbd", {}, String(index + 1))),
    element("dd", {}, element("b", {}, name), !adopted && " (proposed)", element("br"), element("small", {}, description)),
  ]);
  list.replaceChildren(...entries.flat(), element("dt", {}, element("kbd", {}, "0")), element("dd", {}, NO_FACTOR));
}
