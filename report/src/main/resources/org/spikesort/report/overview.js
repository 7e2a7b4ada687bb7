// The sections on the whole sorting: drift, unsorted channels and spans, validation and settings.

function showDrift(group) {
  const motion = report.motion.find((entry) => entry.group === group.id);
  if (group.depths.times?.length) showDepths(group, motion);
  else showGroupAmplitudes(group);
  if (motion) showMotion(motion);
  else clearPlots(getElement("motion"));
}

/** Returns the time course of the displacement at each depth where it was estimated. */
function getDisplacementsByDepth({ times, depths, displacements }) {
  return depths.map((depth, d) => ({ depth, shifts: times.map((_, t) => displacements[t * depths.length + d]) }));
}

function showDepths(group, motion) {
  const { times, depths, heights: amplitudes } = group.depths;
  const range = padRange(computeRange(group.contacts.map(({ y }) => y)), 0.01, 5);
  const darkestAmplitude = computeQuantile(amplitudes, 0.95);
  const correction = motion ? "Orange lines are the drift that was corrected." : "No drift was corrected.";
  getElement("drift-hint").textContent = `Centres of mass in the raw samples. Larger spikes are darker. ${correction}`;
  drawChart(getElement("drift-map"), `Depth of ${formatCount(times.length, "spike")} of the largest units`, {
    x: TIME_AXIS,
    y: { range, label: "y (µm)" },
    draw(painter) {
      shadeUnsorted(painter, group, range);
      for (const [i, time] of times.entries()) {
        painter.drawDot(
          time,
          depths[i],
          `rgba(16, 32, 52, ${Math.min(0.9, 0.1 + (0.8 * amplitudes[i]) / darkestAmplitude).toFixed(1)})`,
          1.2,
        );
      }
      for (const { depth, shifts } of motion ? getDisplacementsByDepth(motion) : []) {
        painter.drawLine(
          (t) => motion.times[t],
          shifts.map((shift) => depth + shift),
          COLOURS[1],
          1.5,
        );
      }
    },
  });
}

/** Plots amplitudes over time, which show drift where depths cannot be estimated, as on a tetrode. */
function showGroupAmplitudes(group) {
  const units = report.units.filter((unit) => unit.group === group.id && unit.times.length);
  getElement("drift-hint").textContent =
    "No depths can be measured here, so drift shows as a change in each unit's amplitude.";
  if (!units.length) return clearPlots(getElement("drift-map"));
  const range = [
    0,
    1.1 * Math.max(...units.map((unit) => unit.peakAmplitude * computeQuantile(unit.amplitudes, 0.99))) || 1,
  ];
  const stride = Math.ceil(sum(units.map((unit) => unit.times.length)) / 20000);
  drawChart(getElement("drift-map"), "Amplitudes of all units", {
    x: { ...TIME_AXIS, range: [0, 1.03 * report.seconds] },
    y: { range, label: amplitudeUnit },
    draw(painter) {
      shadeUnsorted(painter, group, range);
      let lastLabelY = -Infinity;
      for (const unit of units.sort((a, b) => b.peakAmplitude - a.peakAmplitude)) {
        for (let i = 0; i < unit.times.length; i += stride) {
          painter.drawDot(unit.times[i], unit.peakAmplitude * unit.amplitudes[i], `${getUnitColour(unit)}90`, 1.3);
        }
        const overlapsLabel = painter.y(unit.peakAmplitude) - lastLabelY < 11 * uPlot.pxRatio;
        lastLabelY = overlapsLabel ? lastLabelY : painter.y(unit.peakAmplitude);
        painter.drawText(
          (overlapsLabel ? 1.018 : 1.004) * report.seconds,
          unit.peakAmplitude,
          unit.id,
          getUnitColour(unit),
          "left",
        );
      }
    },
  });
}

function showMotion(motion) {
  const [minDepth, maxDepth] = computeRange(motion.depths);
  const colourLegend =
    motion.depths.length > 1
      ? `, from y = ${Math.round(minDepth)} µm (blue) to ${Math.round(maxDepth)} µm (orange)`
      : "";
  drawChart(getElement("motion"), `Displacement${colourLegend}`, {
    x: TIME_AXIS,
    y: { range: padRange(computeRange(motion.displacements), 0.1, 1), label: "µm" },
    draw(painter) {
      for (const { depth, shifts } of getDisplacementsByDepth(motion)) {
        const colour = `color-mix(in srgb, ${COLOURS[1]} ${(100 * (depth - minDepth)) / (maxDepth - minDepth || 1)}%, ${COLOURS[0]})`;
        painter.drawLine((t) => motion.times[t], shifts, colour, 1.5);
      }
    },
  });
}

function showUnsorted() {
  const excluded = report.groups[0]?.excluded;
  const categories = [
    { reason: "excluded, or at a gap", group: "all", spans: excluded },
    ...report.groups.flatMap((group) =>
      Object.entries(group.maskedByReason).map(([reason, spans]) => ({ reason, group: String(group.id), spans })),
    ),
  ].filter(({ spans }) => spans?.count);
  const channels = report.input.neural_channels.filter((channel) => !contacts.has(channel));
  const masked = Math.max(0, ...report.groups.map((group) => sum(group.masked.seconds)));
  const spanCount = sum(categories.map(({ spans }) => spans.count));
  const spans = categories.flatMap((category) =>
    category.spans.longest.map(([start, end]) => ({ ...category, start, end })),
  );
  const listed = spans.sort((a, b) => b.end - b.start - (a.end - a.start)).slice(0, 300);
  getElement("left-out-summary").textContent = [
    channels.length ? `Channels not sorted: ${channels.join(", ")}.` : "All neural channels were sorted.",
    masked ? `${formatDuration(masked)} masked${groups.size > 1 ? " in the worst group" : ""}.` : "No time was masked.",
    excluded?.count ? `${formatDuration(sum(excluded.seconds))} excluded.` : "",
    spanCount > listed.length
      ? `The table lists the longest ${listed.length} of ${formatCount(spanCount, "span")}.`
      : "",
  ].join(" ");
  getElement("spans").hidden = !categories.length;
  if (!categories.length) return;
  const columns = [
    { name: "start (s)", value: (span) => span.start, decimals: 3 },
    { name: "length (s)", value: (span) => span.end - span.start, decimals: 3 },
    { name: "group", value: (span) => span.group },
    { name: "reason", value: (span) => span.reason },
  ];
  renderTable(
    getElement("span-table"),
    columns,
    listed.sort((a, b) => a.start - b.start),
  );
  showUnsortedFraction();
}

function showUnsortedFraction() {
  const width = report.seconds / report.groups[0].sortedSeconds.length;
  const percentages = report.groups[0].sortedSeconds.map(
    (_, bin) => 100 * (1 - sum(report.groups.map((group) => group.sortedSeconds[bin])) / groups.size / width),
  );
  drawChart(getElement("span-plot"), "Fraction of the time that was not sorted", {
    x: TIME_AXIS,
    y: { range: [0, 1.05 * Math.max(1, ...percentages)], label: "%" },
    draw(painter) {
      for (const [bin, percentage] of percentages.entries())
        painter.fillRectangle([bin * width, (bin + 1) * width], [0, percentage], COLOURS[1]);
    },
  });
}

function showValidation({ accuracy, unmatched, cells }) {
  getElement("validation").hidden = getElement("to-validation").hidden = false;
  const mean = `Mean accuracy ${accuracy.toFixed(3)} over ${formatCount(cells.length, "known cell")}`;
  getElement("score").textContent = `${mean}, and ${formatCount(unmatched, "unit")} with no known cell.`;
  const createColumn = (key, description) => ({ name: key, description, value: (cell) => cell[key], decimals: 3 });
  const columns = [
    { name: "cell", value: (cell) => cell.name },
    { name: "unit", value: (cell) => cell.unit },
    { name: "true spikes", value: (cell) => cell.spikes },
    createColumn("accuracy", "Hits over the sum of hits, misses and false spikes."),
    createColumn("precision", "The fraction of the unit's spikes that are the cell's."),
    createColumn("recall", "The fraction of the cell's spikes that were found."),
    createColumn("colliding", "Accuracy on spikes within 1 ms of another cell's."),
    createColumn("bursting", "Accuracy on spikes within 10 ms after one of the cell's own."),
  ];
  renderTable(getElement("cell-table"), columns, cells, (cell) => {
    if (cell.unit == null) return;
    selectUnit(report.units[cell.unit]);
    getElement("unit").scrollIntoView({ block: "nearest" });
  });
}

function showRun() {
  const { format, files, channels, samples, start_time, uv_per_count } = report.input;
  const input = {
    spikesort: report.version,
    format,
    files: files.join("\n"),
    channels,
    samples,
    rate_hz: rateHz,
    start_time,
    uv_per_count,
  };
  for (const [id, metadata] of Object.entries({ input, settings: report.settings })) {
    for (const [name, value] of Object.entries(metadata).filter(([, value]) => value != null && value !== "")) {
      getElement(id).append(createElement("dt", {}, name), createElement("dd", {}, value));
    }
  }
}
