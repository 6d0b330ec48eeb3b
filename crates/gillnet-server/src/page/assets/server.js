// Requests to the server, and how their progress and failures are shown.

export const $ = (selector) => document.querySelector(selector);

// Resolves to the response, or throws an error whose message is fit to show.
export async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("the server does not answer.");
  });
  if (response.ok) return response;
  if (response.status === 401) throw new Error("you are signed out. Reload the page to enter the token.");
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const problem = isJson ? (await response.json()).error : (await asPage(response)).querySelector("#problem")?.textContent;
  throw new Error(problem ?? `the server answered ${response.status} ${response.statusText}.`);
}

const asPage = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

export const fetchPage = async (url) => asPage(await request(url));

// Replaces one part of this page by the same part of the page at `url`.
export async function swap(selector, url = location.href) {
  $(selector).replaceWith((await fetchPage(url)).querySelector(selector));
}

let dismissal;

export function say(message, { failed = false, undo = false, stay = failed } = {}) {
  const toast = $("#toast");
  toast.hidden = false;
  toast.classList.toggle("failed", failed);
  toast.querySelector("span").textContent = message;
  toast.querySelector("[data-undo]").hidden = !undo;
  clearTimeout(dismissal);
  if (!stay) dismissal = setTimeout(() => (toast.hidden = true), 10_000);
}

export const setBusy = (busy) => (document.body.ariaBusy = busy);

// Runs one action at a time, so that a second key press never lands on a row that the first has moved.
export async function act(failure, action) {
  if (document.body.ariaBusy === "true") return;
  setBusy(true);
  try {
    await action();
  } catch (error) {
    say(`${failure}: ${error.message}`, { failed: true });
  } finally {
    setBusy(false);
  }
}
