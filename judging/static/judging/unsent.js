// Keeps answers in the browser as they are chosen, and a sent ballot until the server has stored it.
// A ballot keeps its nonce, so sending it any number of times stores it once.
const RETRY_MS = 3000;
const TIMEOUT_MS = 15_000;
const notice = document.querySelector("#unsent");
const { home } = notice.dataset;
const form = document.querySelector("#ballot");
const UNSENT = `unsent ${home}`;
const draftKey = (match) => `answers ${home} ${match}`;
/** The receipt of the stored ballot that this form would replace. */
const corrects = form?.dataset.corrects ?? "";
const memory = {};
/** A preview leaves nothing in the browser, and has no ballot that could be lost. */
const isPreview = "preview" in document.body.dataset;
let isSending = false;

function read(key) {
  try {
    return memory[key] ?? JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function write(key, value) {
  try {
    if (value) localStorage.setItem(key, JSON.stringify(value));
    else localStorage.removeItem(key);
    delete memory[key];
  } catch {
    // Storage is off or full. The ballot is then kept for as long as the page is.
    memory[key] = value;
  }
}

const answers = () => Object.fromEntries(new FormData(form));

function restoreDraft() {
  const key = draftKey(form.elements.match.value);
  const draft = read(key);
  // A correction starts from the stored answers. Only a reload carries one on: leaving the page abandons it.
  const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
  if (!draft || draft.corrects !== corrects || (corrects && !isReload)) return write(key, null);
  if (draft.questions && draft.questions !== form.elements.questions.value) return write(key, null);
  for (const field of form.querySelectorAll("[type=radio], [type=checkbox]")) field.checked = draft[field.name] === field.value;
  // "Can't tell" is no number, so it leaves a slider's field empty.
  for (const field of form.querySelectorAll("textarea, [type=number]")) field.value = draft[field.name] ?? "";
  form.dispatchEvent(new Event("restored"));
}

/** Hand the ballot to the browser, so that the judge sees the server's own page about it. */
function showRefusal(ballot) {
  const plain = Object.assign(document.createElement("form"), { method: "post", action: home, hidden: true });
  for (const [name, value] of Object.entries(ballot)) plain.append(Object.assign(document.createElement("textarea"), { name, value }));
  document.body.append(plain);
  plain.submit();
}

/** Say what the ballot waits for: the network, or the trouble that the server has named. */
function showCause(page) {
  const cause = new DOMParser().parseFromString(page, "text/html").querySelector("#outage")?.textContent ?? "";
  const outage = notice.querySelector("[data-outage]");
  // A screen reader announces every change.
  if (outage.firstChild.textContent !== cause) outage.firstChild.textContent = cause;
  outage.hidden = !cause;
  notice.querySelector("[data-network]").hidden = Boolean(cause);
}

async function send() {
  const [ballot] = read(UNSENT) ?? [];
  if (!ballot || isSending) return;
  isSending = true;
  const request = { method: "POST", body: new URLSearchParams(ballot), signal: AbortSignal.timeout?.(TIMEOUT_MS) };
  const response = await fetch(home, request).catch(() => null);
  // A Wi-Fi sign-in page answers too, but without this server's pages' marker.
  const page = (await response?.text().catch(() => "")) ?? "";
  const isOurs = response?.status < 500 && page.includes("judging/judge.css");
  isSending = false;
  showCause(page);
  notice.hidden = isOurs;
  if (!isOurs) return;
  const rest = (read(UNSENT) ?? []).filter((each) => JSON.stringify(each) !== JSON.stringify(ballot));
  write(UNSENT, rest.length ? rest : null);
  if (!response.redirected) return showRefusal(ballot);
  write(draftKey(ballot.match), null);
  if (rest.length) send();
  else location.assign(home);
}

if (form && !isPreview) {
  restoreDraft();
  form.addEventListener("input", () => write(draftKey(form.elements.match.value), { ...answers(), corrects }));
  // On the document, so that the recorder, which listens on the form, can finish first.
  document.addEventListener("submit", async (event) => {
    if (event.target !== form || event.defaultPrevented) return;
    event.preventDefault();
    const ballot = answers();
    write(UNSENT, [...(read(UNSENT) ?? []).filter(({ match }) => match !== ballot.match), ballot]);
    const slow = setTimeout(() => (notice.hidden = false), 2000);
    await send();
    clearTimeout(slow);
    if (!notice.hidden) notice.scrollIntoView();
  });
}

notice.hidden = !read(UNSENT);
addEventListener("online", send);
setInterval(send, RETRY_MS);
send();
