// Builds the page, and keeps its sections synchronised with the selected unit.

let selected;

function showHeader() {
  const goodCount = report.units.filter((unit) => unit.label === "good").length;
  const noiseCount = report.units.filter((unit) => unit.label === "noise").length;
  document.title = `${report.name} · spikesort`;
  getElement("name").textContent = report.name;
  getElement("summary").textContent = [
    `${formatCount(report.units.length, "unit")} (${goodCount} good${noiseCount ? `, ${noiseCount} noise` : ""})`,
    formatCount(report.spikes, "spike"),
    `${formatCount(contacts.size, "channel")}${groups.size > 1 ? ` in ${groups.size} groups` : ""}`,
    `${formatDuration(report.input.duration_s)} at ${Number((rateHz / 1000).toFixed(3))} kHz`,
    ...(report.validation ? [`accuracy ${report.validation.accuracy.toFixed(3)}`] : []),
  ].join(" · ");
  getElement("notes").append(...report.notes.map((note) => createElement("li", {}, note)));
}

function createUnitColumns() {
  const accuracyByUnit = new Map(report.validation?.cells.map((cell) => [cell.unit, cell.accuracy]));
  const metricColumns = report.columns.map(({ name, description, decimals }, i) => ({
    name: name
      .replace(/_hz$/, " (Hz)")
      .replace(/_um$/, " (µm)")
      .replace(/^(snr|isi)(?=_|$)/, (letters) => letters.toUpperCase())
      .replaceAll("_", " "),
    description,
    decimals: name.endsWith("_hz") ? 2 : Math.min(4, decimals),
    value: (unit) => unit.measures[i],
  }));
  return [
    { name: "unit", value: (unit) => unit.id },
    { name: "label", value: (unit) => unit.label, render: createLabelBadge },
    ...metricColumns,
    {
      name: "label reason",
      description: "The first check that the unit failed.",
      value: (unit) => unit.labelReason || null,
    },
    ...(accuracyByUnit.size
      ? [
          {
            name: "accuracy",
            description: "Accuracy against the matched ground-truth cell.",
            value: (unit) => accuracyByUnit.get(unit.id),
            decimals: 3,
          },
        ]
      : []),
  ];
}

function selectUnit(unit) {
  unitRows.get(selected)?.classList.remove("selected");
  selected = unit;
  const [row, container] = [unitRows.get(unit), getElement("unit-table")];
  row.classList.add("selected");
  const top = row.offsetTop - container.querySelector("thead").offsetHeight;
  container.scrollTop = Math.min(
    top,
    Math.max(container.scrollTop, row.offsetTop + row.offsetHeight - container.clientHeight),
  );
  history.replaceState(null, "", `#unit-${unit.id}`);
  showUnit(unit);
  showGroup(groups.get(unit.group), unit);
}

let shownGroup;

/** Shows the drift and the trace of `group`. If `unit` is given, selects a trace segment in which it fires. */
function showGroup(group, unit) {
  if (group !== shownGroup) {
    shownGroup = group;
    getElement("trace-group").value = getElement("drift-group").value = group.id;
    getElement("segment").replaceChildren(
      ...group.excerpts.map(({ start }, i) => new Option(`${start.toFixed(1)} s`, i)),
    );
    showDrift(group);
  }
  const segmentIndex = group.excerpts.findIndex(({ spikes }) => spikes.some((spike) => spike.unit === unit?.id));
  if (segmentIndex >= 0) getElement("segment").value = segmentIndex;
  showTrace(group, group.excerpts[getElement("segment").value], selected, getElement("residual").checked);
}

function handleArrowKey(event) {
  const next = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
  if (!next || !selected || event.target.matches("select")) return;
  event.preventDefault();
  let row = unitRows.get(selected)[next];
  while (row?.hidden) row = row[next];
  row?.click();
}

showHeader();
const unitRows = renderTable(getElement("unit-table"), createUnitColumns(), report.units, selectUnit);
if (!report.units.length) getElement("unit-table").replaceChildren("No units were found.");
getElement("label").onchange = ({ target }) => {
  for (const [unit, row] of unitRows) row.hidden = target.value !== "" && unit.label !== target.value;
};
for (const menu of [getElement("trace-group"), getElement("drift-group")]) {
  menu.append(...report.groups.map(({ id }) => new Option(id, id)));
  menu.parentElement.hidden = groups.size < 2;
  menu.onchange = () => showGroup(groups.get(Number(menu.value)));
}
getElement("segment").onchange = getElement("residual").onchange = () => showGroup(shownGroup);
document.onkeydown = handleArrowKey;

const initialUnit = report.units[location.hash.replace("#unit-", "")] ?? report.units[0];
if (initialUnit) selectUnit(initialUnit);
else if (groups.size) showGroup(report.groups[0]);
showUnsorted();
if (report.validation) showValidation(report.validation);
showRun();
document.body.dataset.ready = "";
