// Measures how much of the clip was played, and takes marks. Both go to the server with the ballot.
import { loadDraft, saveDraft } from "./draft.js";
import { follow, playedSpans, reportWatched, totalMs } from "./watching.js";

const MAX_MARKS = 200;
const KEYS = { b: "botlike", h: "humanlike" };
const find = (selector) => document.querySelector(selector);
const video = find("#clip");
const fields = find("#ballot").elements;
const clip = fields.match.value;
const draft = loadDraft(clip) ?? { clip, played: [], marks: JSON.parse(fields.marks?.value || "null") ?? [] };
const playedBefore = draft.played;

function update() {
  draft.played = playedSpans(video, playedBefore);
  reportWatched(totalMs(draft.played));
  if (fields.marks) reportMarks();
  saveDraft(draft);
}

function reportMarks() {
  fields.marks.value = JSON.stringify(draft.marks);
  find("#marked").hidden = !draft.marks.length;
  // A screen reader announces every change.
  const [counter, count] = [find("#mark-count"), String(draft.marks.length)];
  if (counter.textContent !== count) counter.textContent = count;
}

function showMark(mark) {
  const item = find("#mark").content.firstElementChild.cloneNode(true);
  const seconds = mark.at_ms / 1000;
  item.classList.add(mark.polarity);
  item.querySelector("[data-when]").textContent = `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(1).padStart(4, "0")}`;
  for (const word of item.querySelectorAll("[data-is]")) word.hidden = word.dataset.is !== mark.polarity;
  for (const input of item.querySelectorAll("[name]")) {
    input.value = mark[input.name] ?? "";
    input.oninput = () => {
      mark[input.name] = input.value;
      update();
    };
  }
  item.querySelector("[data-undo]").onclick = () => {
    draft.marks.splice(draft.marks.indexOf(mark), 1);
    item.remove();
    update();
  };
  find("#marks").prepend(item);
  find("#marks").scrollTop = 0;
}

function mark(polarity) {
  if (draft.marks.length >= MAX_MARKS) return;
  draft.marks.push({ at_ms: Math.round(video.currentTime * 1000), polarity });
  showMark(draft.marks.at(-1));
  update();
}

if (fields.marks) {
  find("#marking").hidden = false;
  draft.marks.forEach(showMark);
  find("#marking").addEventListener("click", ({ target }) => target.closest("button") && mark(target.closest("button").dataset.mark));
  document.addEventListener("keydown", (event) => {
    if (event.repeat || event.altKey || event.target.matches("textarea, select, [type=text], [type=number]")) return;
    const key = event.key.toLowerCase();
    if (key === "z") find("#marks [data-undo]")?.click();
    else if (KEYS[key] && !event.ctrlKey && !event.metaKey) mark(KEYS[key]);
  });
}

follow(video, update);
update();
