// The buttons stay hidden where scripts do not run. Parts of a page are replaced as it polls.
function showButtons() {
  for (const button of document.querySelectorAll("[data-copy]")) button.hidden = false;
}
showButtons();
document.addEventListener("htmx:load", showButtons);

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const label = button.firstElementChild;
  getSelection().selectAllChildren(button.previousElementSibling);
  // The newer clipboard API is missing on plain HTTP, which is how a venue's network is often served.
  label.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  setTimeout(() => (label.textContent = "Copy"), 2000);
});
