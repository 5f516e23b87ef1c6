// Plays a trial's clips together or in turn. None is shown until all have loaded, since the order could tell who plays.
import { loadDraft, saveDraft } from "./draft.js";
import { follow, playedSpans, reportWatched, totalMs } from "./watching.js";

const stage = document.querySelector("#trial");
const button = stage.querySelector("button");
const videos = [...stage.querySelectorAll("video")];
const isTogether = stage.dataset.playback === "together";
const clip = document.querySelector("#ballot").elements.match.value;
const playedBefore = loadDraft(clip)?.played ?? videos.map(() => []);
/** The clip that the button plays, where they play in turn. */
let turn = 0;
let isRunning = false;
let preparing = null;

const current = () => (isTogether ? videos : [videos[turn]]);
// A pause that interrupts a play is no failure. A real one is reported by the video's error event.
const play = (video) => video.play().catch(() => {});

function update() {
  const played = videos.map((video, index) => playedSpans(video, playedBefore[index]));
  reportWatched(Math.min(...played.map(totalMs)));
  saveDraft({ clip, played });
}

function reveal() {
  stage.classList.add("loaded");
  for (const video of videos) video.controls = !isTogether;
}

/** A phone loads a video, and later lets a script play it with sound, only if a tap has started it once. */
async function prepare() {
  stage.classList.add("preparing");
  await Promise.all(videos.map(async (video) => {
    video.muted = true;
    await play(video);
    video.pause();
    video.currentTime = 0;
    video.muted = isTogether;
  }));
  stage.classList.remove("preparing");
  reveal();
}

function show(running, label) {
  isRunning = running;
  button.textContent = button.dataset[label];
}

function start() {
  for (const video of current()) play(video);
  (isTogether ? stage : videos[turn]).scrollIntoView({ block: "nearest" });
  show(true, "pause");
}

button.addEventListener("click", async () => {
  if (isRunning) {
    show(false, "play");
    return videos.forEach((video) => video.pause());
  }
  await (preparing ??= prepare());
  if (current().some((video) => video.ended)) current().forEach((video) => (video.currentTime = 0));
  start();
});

videos.forEach((video, index) => {
  const others = videos.filter((other) => other !== video);
  const isPreparing = () => stage.classList.contains("preparing");
  video.controls = false;
  follow(video, update);
  video.addEventListener("loadeddata", () => videos.every((each) => each.readyState >= 2) && reveal());
  video.addEventListener("ended", () => {
    if (isTogether) return videos.every((each) => each.ended) && show(false, "again");
    turn = (index + 1) % videos.length;
    if (isRunning && turn) start();
    else show(false, turn ? "play" : "again");
  });
  if (isTogether) {
    // One that stalled alone would look jerky beside the others.
    video.addEventListener("waiting", () => isRunning && videos.forEach((each) => each.pause()));
    video.addEventListener("canplay", () => isRunning && videos.every((each) => each.readyState >= 3) && videos.filter((each) => !each.ended).forEach(play));
  } else {
    video.addEventListener("play", () => {
      if (isPreparing() || video.paused) return;
      turn = index;
      others.forEach((other) => other.pause());
    });
  }
});

if (videos.every((video) => video.readyState >= 2)) reveal();
button.hidden = false;
update();
