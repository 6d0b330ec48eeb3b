// Keeps the server's state and the new alerts current. It asks rather than holding a stream open, as a browser
// allows six connections to a server and an analyst opens more tabs than that.

import { $, fetchPage } from "./server.js";

const PAUSE_MS = 2000;

function update(part, fresh) {
  // Left alone when nothing has changed, so that it keeps the focus and any selected text.
  if (part && part.innerHTML !== fresh.innerHTML) part.replaceChildren(...fresh.childNodes);
}

async function poll() {
  if (document.hidden) return;
  try {
    const live = await fetchPage(`/live?after=${$("main").dataset.alerts}`);
    for (const selector of ["#state", "#new-count", "#new-alerts"]) update($(selector), live.querySelector(selector));
    $("#lost").hidden = true;
  } catch (error) {
    $("#lost").textContent = `What you see may be out of date: ${error.message}`;
    $("#lost").hidden = false;
  }
}

async function keepPolling() {
  await poll();
  setTimeout(keepPolling, PAUSE_MS);
}
setTimeout(keepPolling, PAUSE_MS);
