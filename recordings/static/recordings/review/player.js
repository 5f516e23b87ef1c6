// The sound is the clock. Any picture follows it.
const LEAD_MS = 250;
const DRIFT_SECONDS = 0.4;

export class Player {
  #audio = document.querySelector("audio");
  #video = document.querySelector("video");
  #until = Infinity;
  #silentPosition = 0;

  constructor(pictures, onTime) {
    Object.assign(this, { pictures, onTime });
    const tick = () => {
      if (this.position >= this.#until) this.#audio.pause();
      this.#follow();
      onTime();
    };
    for (const name of ["timeupdate", "seeked", "play", "pause"]) this.#audio?.addEventListener(name, tick);
    setInterval(() => this.isPlaying && tick(), 50);
    this.#follow();
  }

  get position() {
    return this.#audio ? this.#audio.currentTime * 1000 : this.#silentPosition;
  }

  get isPlaying() {
    return this.#audio?.paused === false;
  }

  /** Playing on, as opposed to playing one utterance. */
  get isRunning() {
    return this.isPlaying && this.#until === Infinity;
  }

  set speed(rate) {
    for (const media of [this.#audio, this.#video]) if (media) media.playbackRate = media.defaultPlaybackRate = rate;
  }

  seek(ms) {
    this.#silentPosition = Math.max(0, ms);
    if (this.#audio) this.#audio.currentTime = this.#silentPosition / 1000;
    this.onTime();
  }

  hear({ start_ms, end_ms }) {
    this.seek(start_ms - LEAD_MS);
    this.#play(end_ms + LEAD_MS);
  }

  toggle() {
    if (this.isPlaying) this.#audio.pause();
    else this.#play(Infinity);
  }

  #play(until) {
    this.#until = until;
    // A pause that comes first rejects the promise, which is no fault.
    this.#audio?.play().catch(() => {});
  }

  #follow() {
    const video = this.#video;
    if (!video) return;
    const picture = this.pictures.findLast(({ start_ms, end_ms }) => start_ms <= this.position && this.position < end_ms);
    video.classList.toggle("absent", !picture);
    if (!picture) return video.pause();
    if (video.getAttribute("src") !== picture.url) video.src = picture.url;
    const wanted = (this.position - picture.start_ms) / 1000;
    if (!video.seeking && Math.abs(video.currentTime - wanted) > DRIFT_SECONDS) video.currentTime = wanted;
    if (!this.isPlaying) video.pause();
    else if (video.paused) video.play().catch(() => {});
  }
}
