// Keeps the ballot page's clock and the organiser's message fresh, without reloading it.
import { setClock } from "./clock.js";

const POLL_MS = 3000;
const heading = document.querySelector("#live");

async function poll() {
  const live = await fetch(heading.dataset.url).then((response) => response.json()).catch(() => null);
  if (live) {
    const message = document.querySelector("#message");
    setClock(heading.querySelector(".clock"), live.clock);
    // A screen reader announces every change.
    if (message.textContent !== live.message) message.textContent = live.message;
    message.hidden = !live.message;
    document.querySelector("#off").hidden = !live.is_off;
  }
  setTimeout(poll, POLL_MS);
}

poll();
