// Marks the moment that is playing, as a line of the field that can also be typed into.
const video = document.querySelector("#clip");
const marking = document.querySelector("#marking");
const field = document.querySelector("[name=marks]");

function mark() {
  const tenths = Math.floor(video.currentTime * 10);
  const time = `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
  field.value = `${field.value.trimEnd()}\n${time} `.trimStart();
  field.scrollTop = field.scrollHeight;
}

if (video) {
  marking.hidden = false;
  marking.addEventListener("click", mark);
  document.addEventListener("keydown", (event) => {
    const isPlain = !(event.repeat || event.ctrlKey || event.metaKey || event.altKey);
    if (event.key.toLowerCase() === "b" && isPlain && event.target !== field) mark();
  });
}
