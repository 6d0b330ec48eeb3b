// The current row of a list of accounts, and the way from an account back to that list.

import { $, swap } from "./server.js";

const rows = () => [...document.querySelectorAll(".rows [data-address]")];
const rowOf = (address) => rows().find((row) => row.dataset.address === address);

// The row that has the focus, or else the account that the page is about.
export const current = () => document.activeElement.closest("[data-address]") ?? $("#decision");

function focus(row) {
  row?.querySelector("a").focus({ preventScroll: true });
  row?.scrollIntoView({ block: "nearest" });
}

// The list that this tab last showed: its link, its accounts' links, and the account last looked at.
const remembered = () => JSON.parse(sessionStorage.list ?? '{"url": "/", "links": []}');

function remember() {
  const list = remembered();
  if ($("#decision")) list.visited = $("#decision").dataset.address;
  if ($(".rows")) Object.assign(list, { url: location.href, links: rows().map((row) => row.querySelector("a").href) });
  sessionStorage.list = JSON.stringify(list);
  return list;
}

// Moves down or up the list. On an account's page, it opens that account's neighbour in the list.
export function step(by) {
  if ($("#decision")) {
    const { links } = remembered();
    const at = links.findIndex((link) => link.includes($("#decision").dataset.address));
    if (at >= 0) location.assign(links[at + by] ?? remembered().url);
    return;
  }
  const at = rows().indexOf(current());
  if (at >= 0 && !rows()[at + by]) $(`a[rel=${by > 0 ? "next" : "prev"}]`)?.click();
  else focus(rows()[at < 0 ? 0 : at + by]);
}

export const backToList = () => location.assign(remembered().url);

// Draws the page again. The focus goes to `address`, or else to the first row still listed from the current one on.
export async function refresh(address) {
  const at = rows().indexOf(current());
  const wanted = [address, ...(at < 0 ? [] : rows().slice(at).map((row) => row.dataset.address))];
  await swap("main");
  document.dispatchEvent(new Event("refreshed"));
  remember();
  focus(wanted.map(rowOf).find(Boolean) ?? (at < 0 ? null : rows().at(-1)));
}

// The way back keeps the list's filters and page.
document.addEventListener("click", ({ target }) => {
  const back = target.closest("[data-back]");
  if (back && new URL(remembered().url, location).pathname === back.pathname) back.href = remembered().url;
});

focus(rowOf(remember().visited));
