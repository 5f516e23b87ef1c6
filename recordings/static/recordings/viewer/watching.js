// Measures how much of a video was played, and holds the ballot back until that is enough.
const ballot = document.querySelector("#ballot");

/** The spans that have been played, with those of an earlier visit. Watching one part twice counts once. */
export function playedSpans(video, before) {
  const now = Array.from({ length: video.played.length }, (_, i) => [video.played.start(i), video.played.end(i)]);
  return [...before, ...now].sort((a, b) => a[0] - b[0]).reduce((all, [start, end]) => {
    const last = all.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else all.push([start, end]);
    return all;
  }, []);
}

export const totalMs = (spans) => Math.round(1000 * spans.reduce((sum, [start, end]) => sum + end - start, 0));

export function reportWatched(milliseconds) {
  ballot.elements.watched.value = milliseconds;
  const reminder = document.querySelector("#unwatched");
  if (!reminder) return;
  reminder.hidden = milliseconds >= Number(reminder.dataset.needed);
  ballot.querySelector("[type=submit]").disabled = !reminder.hidden;
}

/** Call `update` whenever more has been played, and say so if the video fails. */
export function follow(video, update) {
  for (const name of ["timeupdate", "pause", "ended"]) video.addEventListener(name, update);
  const showFailure = () => (document.querySelector("#broken").hidden = false);
  video.addEventListener("error", showFailure);
  if (video.error) showFailure();
}
