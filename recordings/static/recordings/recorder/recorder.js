// The recorder on a judge's page. Whatever goes wrong here, the ballot must still go through.
import { asMinutes } from "../../judging/minutes.js";
import { watchLevel } from "./level.js";
import { Outbox } from "./outbox.js";
import { Part } from "./part.js";
import { isVolatile } from "./chunk-store.js";

const panel = document.querySelector("#recorder");
const { home, owner, match } = panel.dataset;
const find = (selector) => panel.querySelector(selector);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Parts are timed by the server's clock, so that those from two devices fall on one timeline.
const skew = Number(panel.dataset.now) - performance.timeOrigin - performance.getEntriesByType("navigation")[0].responseStart;
const now = () => Math.round(Date.now() + skew);
const unable = !isSecureContext ? "insecure" : !(navigator.mediaDevices && window.MediaRecorder) ? "unsupported" : "";
const isViewer = Boolean(document.querySelector("#clip"));
const wantsScreen = !isViewer && "screen" in panel.dataset && Boolean(navigator.mediaDevices?.getDisplayMedia);
const isPreview = "preview" in document.body.dataset;
const resumes = isPreview ? {} : sessionStorage;
// A viewer starts once, and goes on recording from clip to clip.
const resumeKey = `recording ${owner} ${isViewer ? "" : match}`;

let microphone, stopMeter, voice, screen, wakeLock, hasRecorded, opening, isSubmitting;

// A preview drops what it records, and leaves alone any real chunks that wait in this browser.
const outbox = isPreview ? { add() {}, flush() {} } : new Outbox({
  owner,
  home,
  onAnswer: (answered, { over }) => over && answered === match && voice && !isSubmitting && moveOn(),
  onRefusal(detail) {
    const refusal = find("[data-refusal]");
    Object.assign(refusal, { textContent: detail ?? refusal.dataset.refusal, hidden: false });
  },
  onState(state) {
    warn("offline", state === "offline");
    find("[data-sent]").hidden = !(state === "sent" && hasRecorded && !voice);
  },
});

function warn(trouble, shown = true) {
  find(`[data-trouble="${trouble}"]`).hidden = !shown;
}

function warnOfSound(found) {
  for (const trouble of ["interrupted", "silent", "unmeasured"]) warn(trouble, trouble === found);
}

function show() {
  const state = voice ? "recording" : microphone ? "checking" : "idle";
  panel.classList.toggle("recording", state === "recording");
  for (const element of panel.querySelectorAll("[data-when]")) element.hidden = !element.dataset.when.includes(state);
  const lacksScreen = Boolean(voice && wantsScreen && !screen);
  const offered = { check: !microphone, start: match && !voice, share: lacksScreen, stop: voice };
  for (const button of panel.querySelectorAll("[data-do]")) button.hidden = Boolean(unable) || !offered[button.dataset.do];
  warn("screen", lacksScreen);
  // Sending a ballot ends the recording, and a judge may not expect to have to start it again.
  find("[data-unrecorded]")?.toggleAttribute("hidden", Boolean(unable || voice || isSubmitting));
}

/** Whoever asks while it is opening waits for the same opening. */
function openMicrophone() {
  return (opening ??= microphone ? null : connectMicrophone().finally(() => (opening = null)));
}

async function connectMicrophone() {
  for (const trouble of ["refused", "missing", "lost"]) warn(trouble, false);
  try {
    microphone = await navigator.mediaDevices.getUserMedia({ audio: true });
  } catch (error) {
    return warn(error.name === "NotAllowedError" ? "refused" : "missing");
  }
  microphone.getTracks()[0].onended = () => stop().then(() => warn("lost"));
  stopMeter = watchLevel(microphone, (level, trouble) => {
    find("meter").value = level;
    warnOfSound(trouble);
    const seconds = Math.floor((now() - Number(resumes[resumeKey] ?? now())) / 1000);
    find("[data-clock]").textContent = asMinutes(seconds);
  });
  show();
}

async function start() {
  await openMicrophone();
  if (!microphone || voice) return;
  voice = new Part(microphone, { track: "microphone", match, now, outbox });
  hasRecorded = true;
  resumes[resumeKey] ??= now();
  show();
  keepAwake();
}

async function shareScreen() {
  const wanted = { video: { height: { max: 720 }, frameRate: { max: 30 } } };
  const stream = await navigator.mediaDevices.getDisplayMedia(wanted).catch(() => null);
  if (!stream) return;
  const part = new Part(stream, { track: "screen", match, now, outbox });
  if (!voice || screen) return part.stop();
  screen = part;
  show();
  await part.ended;
  if (screen === part) screen = null;
  show();
}

async function keepAwake() {
  if (voice && !document.hidden) wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
}

async function stop() {
  const [parts, stream] = [[voice, screen], microphone];
  voice = screen = microphone = null;
  stopMeter?.();
  stopMeter = null;
  wakeLock?.release();
  warnOfSound("");
  show();
  await Promise.all(parts.map((part) => part?.stop()));
  for (const track of stream?.getTracks() ?? []) track.stop();
}

/** Stop, and give the last chunks a moment to leave. The next page sends any that remain. */
async function finish() {
  await Promise.race([stop().then(() => outbox.flush()), pause(isVolatile() ? 20_000 : 2500)]);
}

// The round has closed, or the ballot came from another device. Answers begun here must not be wiped by a reload.
async function moveOn() {
  delete resumes[resumeKey];
  await finish();
  if (!document.querySelector("#ballot :checked")) location.assign(home);
}

const ACTIONS = {
  check: openMicrophone,
  start: () => start().then(() => voice && wantsScreen && shareScreen()),
  share: shareScreen,
  stop: () => stop().then(() => delete resumes[resumeKey]),
};
panel.addEventListener("click", ({ target }) => ACTIONS[target.dataset.do]?.());
document.addEventListener("visibilitychange", keepAwake);
addEventListener("beforeunload", (event) => isVolatile() && event.preventDefault());

document.querySelector("#ballot")?.addEventListener("submit", (event) => {
  if (!voice && !isSubmitting) return;
  event.preventDefault();
  if (isSubmitting) return;
  isSubmitting = true;
  finish().finally(() => {
    isSubmitting = false;
    event.target.requestSubmit();
  });
});

if (unable) warn(unable);
show();
outbox.flush();
if (match && !unable && resumes[resumeKey]) start();
