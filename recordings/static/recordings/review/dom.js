import { asMinutes } from "../../judging/minutes.js";

/** Make an element. Children that are text stay text, and falsy ones are left out. */
export function element(name, properties = {}, ...children) {
  const { dataset, ...rest } = properties;
  const made = Object.assign(document.createElement(name), rest);
  Object.assign(made.dataset, dataset);
  made.append(...children.flat().filter(Boolean));
  return made;
}

export const embedded = (id) => JSON.parse(document.getElementById(id).textContent);

export const clock = (ms) => asMinutes(Math.floor(ms / 1000));
