// After a withdrawal, drops the answers and marks that this browser kept for the link.
const token = location.pathname.split("/").findLast(Boolean);
for (const key of Object.keys(localStorage)) if (key.includes(token)) localStorage.removeItem(key);
