// Marks the moment that is playing, as a line of the field that can also be typed into. The clip may arrive later.
const find = (selector) => document.querySelector(selector);
const offerMarking = () => find("#marking")?.removeAttribute("hidden");

function mark() {
  const [video, field] = [find("#clip"), find("[name=marks]")];
  if (!video) return;
  const tenths = Math.floor(video.currentTime * 10);
  const time = `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
  field.value = `${field.value.trimEnd()}\n${time} `.trimStart();
  field.scrollTop = field.scrollHeight;
}

offerMarking();
document.addEventListener("htmx:afterSettle", offerMarking);
document.addEventListener("click", ({ target }) => target.closest("#marking button") && mark());
document.addEventListener("keydown", (event) => {
  const isPlain = !(event.repeat || event.ctrlKey || event.metaKey || event.altKey);
  if (event.key.toLowerCase() === "b" && isPlain && !event.target.matches("textarea")) mark();
});
