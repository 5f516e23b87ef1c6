// What a viewer has done on the present clip, kept in the browser so that it outlives a closed tab.
const KEY = `draft ${location.pathname}`;

export function loadDraft(clip) {
  try {
    const draft = JSON.parse(localStorage.getItem(KEY));
    if (draft?.clip === clip) return draft;
  } catch {
    // Storage may be switched off. The page works without it.
  }
  return null;
}

export function saveDraft(draft) {
  if ("preview" in document.body.dataset) return;
  try {
    localStorage.setItem(KEY, JSON.stringify(draft));
  } catch {
    // As above.
  }
}
