/**
 * Renders a table in `container` that sorts when a heading is clicked, and returns a map from item to row.
 * A column has a `name` and a `value` accessor, and optionally a `description`, `decimals` and a `render` function.
 * Null values sort last.
 */
function renderTable(container, columns, items, onClick) {
  const rows = new Map(items.map((item) => [item, createTableRow(columns, item, onClick)]));
  const body = createElement("tbody", {}, ...rows.values());
  const headings = columns.map((column) =>
    createElement(
      "th",
      { title: column.description ?? "" },
      createElement("button", { onclick: () => sortBy(column) }, column.name),
    ),
  );
  function sortBy(column) {
    const heading = headings[columns.indexOf(column)];
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const compare = (a, b) => {
      if (a == null || b == null) return (a == null) - (b == null);
      return sign * (typeof a === "string" ? a.localeCompare(b, "en", { numeric: true }) : a - b);
    };
    body.append(...[...items].sort((a, b) => compare(column.value(a), column.value(b))).map((item) => rows.get(item)));
  }
  container.replaceChildren(
    createElement("table", {}, createElement("thead", {}, createElement("tr", {}, ...headings)), body),
  );
  return rows;
}

function createTableRow(columns, item, onClick) {
  const cells = columns.map(({ value, decimals, render }) => {
    const content = value(item);
    if (content == null) return createElement("td", {}, "–");
    return createElement("td", {}, render?.(content) ?? (decimals === undefined ? content : content.toFixed(decimals)));
  });
  return createElement("tr", onClick ? { className: "link", onclick: () => onClick(item) } : {}, ...cells);
}
