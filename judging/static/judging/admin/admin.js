// A page can have several forms, and sending one loses what was entered in the others.
const UNSAVED = "You have changed something else on this page and not saved it. Go on, and lose that change?";
const touched = new Set();
document.addEventListener("input", ({ target }) => target.form?.method === "post" && touched.add(target));

function isChanged(field) {
  if (field.options) return field.selectedIndex !== Math.max(0, [...field.options].findIndex((option) => option.defaultSelected));
  return ["checkbox", "radio"].includes(field.type) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

document.addEventListener("submit", (event) => {
  const losesChange = [...touched].some((field) => field.isConnected && field.form !== event.target && isChanged(field));
  const question = [event.target.dataset.confirm, losesChange && UNSAVED].filter(Boolean).join("\n\n");
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", (event) => {
  if (event.target.matches("[data-print]")) print();
});
