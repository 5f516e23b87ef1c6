// Keys 0–4 rate the player in focus, or the first without a rating, and move on to the next.
const ballot = document.querySelector("#ballot");
const seats = [...ballot.querySelectorAll("fieldset:has([name^=rating])")];

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (!/^[0-4]$/.test(event.key) || event.target.matches("textarea, select, [type=text]")) return;
  const seat = seats.find((each) => each.contains(event.target)) ?? seats.find((each) => !each.querySelector(":checked"));
  const choice = seat?.querySelector(`input[value="${event.key}"]`);
  if (!choice) return;
  event.preventDefault();
  choice.click();
  const next = seats[seats.indexOf(seat) + 1];
  (next ? (next.querySelector(":checked") ?? next.querySelector("input")) : ballot.querySelector("[type=submit]")).focus();
});
