// Counts down from what the server last said, and so owes nothing to this device's own date and time.
import { asMinutes } from "./minutes.js";

const readAt = new WeakMap();

export function setClock(clock, reading) {
  clock.hidden = !reading;
  clock.dataset.left = reading?.left_ms ?? "";
  clock.toggleAttribute("data-running", Boolean(reading?.is_running));
  readAt.delete(clock);
  draw();
}

function draw() {
  for (const clock of document.querySelectorAll(".clock")) {
    if (!readAt.has(clock)) readAt.set(clock, performance.now());
    const isRunning = "running" in clock.dataset;
    const seconds = Math.max(0, Math.ceil((clock.dataset.left - isRunning * (performance.now() - readAt.get(clock))) / 1000));
    clock.querySelector("b").textContent = asMinutes(seconds);
    clock.querySelector("[data-paused]").hidden = isRunning;
  }
}

draw();
setInterval(draw, 250);
document.addEventListener("htmx:afterSwap", draw);
