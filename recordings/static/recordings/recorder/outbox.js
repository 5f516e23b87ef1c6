// Sends stored chunks, oldest first, until each is acknowledged. Sending one twice does no harm.
import * as chunkStore from "./chunk-store.js";

const RETRY_MS = 3000;
const TIMEOUT_MS = 60000;
const WORTH_RETRYING = [408, 429];

export class Outbox {
  #sending = null;
  #wanted = false;
  // Refused chunks stay in the chunk store, and are offered again by the next page.
  #refused = new Set();

  constructor({ owner, home, onAnswer, onRefusal, onState }) {
    Object.assign(this, { owner, home, onAnswer, onRefusal, onState });
    setInterval(() => this.flush(), RETRY_MS);
  }

  async add(chunk) {
    // Sound goes before pictures, which can wait on a slow network.
    const id = [chunk.track, chunk.started, chunk.part, String(chunk.number).padStart(6, "0")].join("/");
    await chunkStore.put({ ...chunk, id, owner: this.owner, home: this.home });
    this.flush();
  }

  flush() {
    this.#wanted = true;
    this.#sending ??= this.#sendAll().finally(() => (this.#sending = null));
    return this.#sending;
  }

  async #sendAll() {
    try {
      while (this.#wanted) {
        this.#wanted = false;
        for (let id; (id = (await chunkStore.ids()).find((each) => !this.#refused.has(each))); ) await this.#send(id);
      }
      this.onState(this.#refused.size ? "refused" : "sent");
    } catch {
      this.onState("offline");
    }
  }

  async #send(id) {
    const chunk = await chunkStore.get(id);
    if (!chunk) return;
    const { match, part, track, started, number, last, bytes } = chunk;
    const isOwn = chunk.owner === this.owner;
    const query = new URLSearchParams({ part, track, started, number, last });
    const response = await fetch(`${isOwn ? this.home : chunk.home}recordings/${match}/?${query}`, {
      method: "PUT",
      body: bytes,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.status >= 500 || WORTH_RETRYING.includes(response.status)) throw new Error(response.statusText);
    if (response.ok) {
      // A Wi-Fi sign-in page also answers 200, but not with JSON.
      const answer = await response.json();
      await chunkStore.remove(id);
      if (isOwn) this.onAnswer(match, answer);
    } else {
      this.#refused.add(id);
      if (isOwn) this.onRefusal((await response.json().catch(() => ({}))).detail);
    }
  }
}
