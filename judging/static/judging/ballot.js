// Digits answer the scale in focus, or the first without an answer, and move on to the next question.
const ballot = document.querySelector("#ballot");
const answers = [...ballot.querySelectorAll(".answer")];
const scales = answers.filter((each) => each.matches(".scale, .choice, .ranking"));

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (!/^\d$/.test(event.key) || event.target.matches("textarea, select, [type=text], [type=number]")) return;
  const scale = scales.find((each) => each.contains(event.target)) ?? scales.find((each) => !each.querySelector(":checked"));
  // Where there is a 10 or a minus, one key cannot say which point is meant.
  if (!scale || [...scale.querySelectorAll("input")].some(({ value }) => /^(-|\d\d)/.test(value))) return;
  const choice = scale.querySelector(`input[value="${event.key}"]`);
  if (!choice) return;
  event.preventDefault();
  choice.click();
  const next = answers[answers.indexOf(scale) + 1];
  (next?.querySelector(":checked") ?? next?.querySelector("input[name]") ?? ballot.querySelector("[type=submit]")).focus();
});

for (const slider of ballot.querySelectorAll(".slider")) {
  const [range, number, cantTell] = slider.querySelectorAll("input");
  const show = () => {
    range.classList.toggle("unset", number.value === "");
    if (number.value !== "") range.value = number.value;
  };
  const take = () => {
    number.value = range.value;
    number.dispatchEvent(new Event("input", { bubbles: true }));
  };
  range.addEventListener("input", take);
  // A touch just where the hidden handle lies moves nothing, and so is no input.
  range.addEventListener("click", take);
  number.addEventListener("input", () => {
    if (cantTell) cantTell.checked = false;
    show();
  });
  cantTell?.addEventListener("input", () => {
    if (cantTell.checked) number.value = "";
    show();
  });
  ballot.addEventListener("restored", show);
  range.hidden = false;
  show();
}
