// Sends a form's files one at a time, so that each shows its progress and a bad one does not hold back the rest.
const form = document.querySelector("form[data-max-bytes]");
const list = form.querySelector(".uploads");
const warnOnLeaving = (event) => event.preventDefault();

function send(file, progress) {
  const limit = Number(form.dataset.maxBytes);
  if (file.size > limit) return `${file.name} is over the limit of ${limit / 1e9} GB.`;
  const fields = new FormData(form);
  fields.set("file", file);
  // fetch cannot report how much has gone up.
  const request = new XMLHttpRequest();
  request.open("POST", form.action);
  request.setRequestHeader("Accept", "application/json");
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
  request.send(fields);
  return new Promise((resolve) => {
    request.onloadend = () =>
      resolve(request.status === 201 ? "" : (request.response?.detail ?? `${file.name} did not arrive. Try it again.`));
  });
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = form.querySelector("button");
  button.disabled = true;
  addEventListener("beforeunload", warnOnLeaving);
  list.replaceChildren();
  const failures = [];
  for (const file of [...form.elements.file.files]) {
    const [item, progress] = [document.createElement("li"), document.createElement("progress")];
    item.append(`${file.name} `, progress);
    list.append(item);
    const failure = await send(file, progress);
    item.textContent = failure || `${file.name} is stored.`;
    if (failure) failures.push(failure);
  }
  removeEventListener("beforeunload", warnOnLeaving);
  sessionStorage.uploadFailures = JSON.stringify(failures);
  location.reload();
});

for (const failure of JSON.parse(sessionStorage.uploadFailures ?? "[]")) {
  list.append(Object.assign(document.createElement("li"), { className: "warn", textContent: failure }));
}
sessionStorage.removeItem("uploadFailures");
