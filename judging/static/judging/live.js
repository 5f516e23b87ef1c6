// Keeps the ballot page's clock, the organiser's message and any notice about this ballot fresh, without reloading it.
import { setClock } from "./clock.js";

const POLL_MS = 3000;
const heading = document.querySelector("#live");

/** A screen reader announces every change, so the same text is not set again. */
function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function show({ clock, message, notice }) {
  const [messageBox, noticeBox] = [document.querySelector("#message"), document.querySelector("#notice")];
  setClock(heading.querySelector(".clock"), clock);
  say(messageBox, message);
  messageBox.hidden = !message;
  noticeBox.hidden = !notice;
  if (!notice) return;
  say(noticeBox.querySelector("strong"), notice.text);
  say(noticeBox.querySelector("a"), notice.link);
  noticeBox.querySelector("a").href = notice.url;
}

async function poll() {
  const live = await fetch(heading.dataset.url).then((response) => response.json()).catch(() => null);
  if (live) show(live);
  setTimeout(poll, POLL_MS);
}

// A preview has no match to ask about.
if (heading.dataset.url) poll();
