// A click on a heading sorts its table. A cell's data-sort stands in for its text.

document.addEventListener("click", (event) => {
  const heading = event.target.closest("table.sortable th button")?.parentElement;
  if (!heading) return;
  const body = heading.closest("table").tBodies[0];
  const ascending = heading.getAttribute("aria-sort") === "descending";
  for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const key = (row) => {
    const cell = row.cells[heading.cellIndex];
    return "sort" in cell.dataset ? Number(cell.dataset.sort) || 0 : cell.textContent.toLowerCase();
  };
  const keyed = [...body.rows].map((row) => [key(row), row]);
  keyed.sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0) * (ascending ? 1 : -1));
  body.append(...keyed.map(([, row]) => row));
});
