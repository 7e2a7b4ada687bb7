// The panels of the selected unit.

const REFRACTORY_MS = 1.5;

function showUnit(unit) {
  const group = groups.get(unit.group);
  const neighbours = unit.neighbours.map((other, i) => ({
    ...other,
    unit: report.units[other.unit],
    colour: COLOURS[i + 1],
  }));
  getElement("unit").hidden = false;
  getElement("unit-name").replaceChildren(`Unit ${unit.id} `, createLabelBadge(unit.label));
  const peakText = `${Number(unit.peakAmplitude.toPrecision(3))} ${amplitudeUnit} on channel ${unit.peakChannel}`;
  const reasonText = unit.labelReason ? ` · ${unit.labelReason}` : "";
  getElement("unit-summary").textContent = `${formatCount(sum(unit.counts), "spike")} · ${peakText}${reasonText}`;
  showProbe(unit, group, neighbours);
  showWaveforms(unit, neighbours);
  showCorrelogram(
    getElement("autocorrelogram"),
    "Autocorrelogram, and its chance level",
    unit,
    { unit, correlogram: unit.correlogram, colour: COLOURS[0] },
    1,
  );
  showTimeCourse(unit, group, neighbours);
  clearPlots(getElement("neighbours"));
  const containers = neighbours.map(() =>
    createElement("div", { className: "neighbour" }, createElement("figure"), createElement("figure")),
  );
  getElement("neighbours").append(
    ...(containers.length
      ? containers
      : [createElement("p", { className: "hint" }, "No other unit has a waveform on this channel.")]),
  );
  for (const [i, other] of neighbours.entries()) showNeighbour(containers[i].children, unit, other);
}

function createLabelBadge(label) {
  return createElement("span", { className: ["good", "noise"].includes(label) ? label : "mua" }, label);
}

/** Returns the plot position of `channel`: its contact's, or without a geometry its row in a column in file order. */
function getPosition(channel, group) {
  return report.located ? contacts.get(channel) : { x: 0, y: -group.contacts.indexOf(contacts.get(channel)) };
}

/** Returns a unit's centre of mass over the channels with at least half its largest peak-to-peak amplitude. */
function computeCentre(unit) {
  const peakToPeaks = [...unit.rows.values()].map(computeRange).map(([low, high]) => high - low);
  const weights = peakToPeaks.map((value) => Math.max(Number.EPSILON, value - Math.max(...peakToPeaks) / 2));
  const positions = unit.channels.map((channel) => getPosition(channel, groups.get(unit.group)));
  const mean = (key) => sum(positions.map((position, i) => position[key] * weights[i])) / sum(weights);
  return { x: mean("x"), y: mean("y") };
}

function showProbe(unit, group, neighbours) {
  const positions = group.contacts.map(({ channel }) => getPosition(channel, group));
  const units = report.units.filter((other) => other.group === group.id);
  for (const other of units) other.centre ??= computeCentre(other);
  const minMargin = report.located ? 8 : 0.5;
  drawChart(getElement("probe"), `Group ${group.id}`, {
    x: { range: padRange(computeRange(positions.map(({ x }) => x)), 0.2, minMargin) },
    y: {
      range: padRange(computeRange(positions.map(({ y }) => y)), 0.01, minMargin),
      label: report.located ? "y (µm)" : undefined,
      space: 45,
    },
    draw(painter) {
      for (const { x, y } of positions)
        painter.drawDot(x, y, "#dde2e8", Math.max(1.5, Math.min(8, 200 / positions.length)));
      const radius = units.length > 100 ? 1.5 : 3;
      for (const other of units) painter.drawDot(other.centre.x, other.centre.y, GREY, radius);
      for (const other of neighbours) painter.drawDot(other.unit.centre.x, other.unit.centre.y, other.colour, 4);
      painter.drawDot(unit.centre.x, unit.centre.y, COLOURS[0], 5.5);
    },
    onClick(painter, left, top) {
      const distance = (other) => Math.hypot(painter.x(other.centre.x) - left, painter.y(other.centre.y) - top);
      selectUnit(units.reduce((best, other) => (distance(other) < distance(best) ? other : best)));
    },
  });
}

/** Returns each channel's column and row in a grid that preserves the order of the contacts. */
function computeWaveformGrid(unit) {
  const positions = unit.channels.map((channel) => getPosition(channel, groups.get(unit.group)));
  const getCoordinates = (key) =>
    [...new Set(positions.map((position) => Math.round(position[key])))].sort((a, b) => a - b);
  const [xs, ys] = [getCoordinates("x"), getCoordinates("y")];
  const cells = positions.map(({ x, y }) => [xs.indexOf(Math.round(x)), ys.indexOf(Math.round(y))]);
  return new Set(cells.map(String)).size === cells.length ? cells : cells.map((_, i) => [0, cells.length - 1 - i]);
}

function showWaveforms(unit, neighbours) {
  const cells = computeWaveformGrid(unit);
  const [columns, rows] = [0, 1].map((side) => 1 + Math.max(...cells.map((cell) => cell[side])));
  const length = unit.rows.get(unit.peakChannel).length;
  const [low, high] = computeRange(unit.waveform.map((value) => value * gain));
  const yScale = Math.max(0.9, rows / 4) / (high - low || 1);
  const [xAt, yAt] = [(column) => (t) => column + (0.88 * t) / length, (row) => (value) => row + value * gain * yScale];
  const yExtremes = unit.channels.flatMap((channel, i) => computeRange(unit.rows.get(channel).map(yAt(cells[i][1]))));
  const [bottom, top] = padRange(computeRange(yExtremes), 0.08, 0.1);
  const scaleBar = roundDown((0.12 * (top - bottom)) / yScale);
  const corner = [columns - 0.04, bottom - 0.04 * (top - bottom)];
  const millisecond = (0.88 * rateHz) / 1000 / length;
  drawChart(getElement("waveforms"), "Mean waveform, with its neighbours'", {
    x: { range: [-0.05, columns] },
    y: { range: [bottom - 0.08 * (top - bottom), top] },
    draw(painter) {
      unit.channels.forEach((channel, i) => {
        const [column, row] = cells[i];
        for (const other of neighbours) {
          painter.drawLine(xAt(column), other.unit.rows.get(channel)?.map(yAt(row)) ?? [], `${other.colour}70`, 1);
        }
        painter.drawLine(xAt(column), unit.rows.get(channel).map(yAt(row)), COLOURS[0], 1.8);
        painter.drawText(column, row + 0.008 * (top - bottom), channel, GREY, "left", "bottom");
      });
      const [x, y] = corner;
      painter.drawLine((i) => (i ? x : x - millisecond), [y, y, y + scaleBar * yScale], FOREGROUND);
      painter.drawText(x - millisecond / 2, y - 0.02 * (top - bottom), "1 ms", FOREGROUND);
      painter.drawText(
        x - 0.015 * columns,
        y + (scaleBar * yScale) / 2,
        `${scaleBar} ${amplitudeUnit}`,
        FOREGROUND,
        "right",
      );
    },
  });
}

/** Plots spike pair counts by lag, summing every `binFactor` stored bins into one. */
function showCorrelogram(figure, caption, unit, { unit: other, correlogram, colour }, binFactor) {
  const counts = Array.from({ length: correlogram.length / binFactor }, (_, bin) =>
    sum(correlogram.slice(bin * binFactor, (bin + 1) * binFactor)),
  );
  const lag = (bin) => (bin - counts.length / 2) * binFactor * report.lagBinMs;
  const pairsPerSecond = (sum(unit.counts) * sum(other.counts)) / sum(groups.get(unit.group).sortedSeconds);
  const chance = (pairsPerSecond * binFactor * report.lagBinMs) / 1000;
  const range = [0, 1.05 * Math.max(4, ...counts)];
  drawChart(figure, caption, {
    x: { range: [lag(0), lag(counts.length)], label: "lag (ms)", space: 30 },
    y: {
      range,
      label: "pairs",
      space: 18,
      incrs: [0, 1, 2, 3, 4, 5, 6, 7, 8].flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power)),
    },
    draw(painter) {
      painter.fillRectangle([-REFRACTORY_MS, REFRACTORY_MS], range, "#fbe9df");
      for (const [bin, count] of counts.entries()) painter.fillRectangle([lag(bin), lag(bin + 1)], [0, count], colour);
      painter.drawLine((i) => lag(i * counts.length), [chance, chance], FOREGROUND, 1);
    },
  });
}

function showTimeCourse(unit, group, neighbours) {
  const amplitudes = unit.amplitudes.map((amplitude) => amplitude * unit.peakAmplitude);
  const range = [0, 1.25 * computeQuantile(amplitudes, 0.995) || 1];
  const spikes = sum(unit.counts);
  const countSuffix =
    spikes > amplitudes.length
      ? ` of ${formatCount(amplitudes.length, "spike")} in ${spikes.toLocaleString("en")}`
      : "";
  drawChart(getElement("amplitudes"), `Amplitude${countSuffix}`, {
    x: { ...TIME_AXIS, label: "" },
    y: { range, label: amplitudeUnit },
    draw(painter) {
      shadeUnsorted(painter, group, range);
      for (const { unit: other, colour } of neighbours) {
        for (const [i, time] of other.times.entries())
          painter.drawDot(time, other.amplitudes[i] * other.peakAmplitude, `${colour}38`, 1);
      }
      for (const [i, amplitude] of amplitudes.entries())
        painter.drawDot(unit.times[i], Math.min(range[1], amplitude), `${COLOURS[0]}80`, 1.4);
    },
  });
  const width = report.seconds / unit.counts.length;
  const rates = unit.counts.map((count, bin) =>
    group.sortedSeconds[bin] > width / 10 ? count / group.sortedSeconds[bin] : 0,
  );
  const top = 1.1 * Math.max(...rates) || 1;
  drawChart(getElement("rate"), "Firing rate", {
    x: TIME_AXIS,
    y: { range: [0, top], label: "Hz", space: 16 },
    draw(painter) {
      for (const [bin, rate] of rates.entries())
        painter.fillRectangle([bin * width, (bin + 1) * width], [0, rate], "#7fb8d8");
      shadeUnsorted(painter, group, [0, top]);
    },
  });
}

/** Overlays the waveforms of `other` and `unit` on the unit's largest channels, and plots their cross-correlogram. */
function showNeighbour([waveformFigure, correlogramFigure], unit, other) {
  const getPeak = (channel) => Math.max(...unit.rows.get(channel).map(Math.abs));
  const commonChannels = unit.channels.filter((channel) => other.unit.rows.has(channel));
  const channels = commonChannels.sort((a, b) => getPeak(b) - getPeak(a)).slice(0, 4);
  const colouredUnits = [
    [unit, COLOURS[0]],
    [other.unit, other.colour],
  ];
  const rows = colouredUnits.flatMap(([member, colour]) =>
    channels.map((channel, column) => ({ row: member.rows.get(channel).map((value) => value * gain), colour, column })),
  );
  const link = createElement(
    "button",
    { onclick: () => selectUnit(other.unit) },
    `Unit ${other.unit.id}, similarity ${other.cosine.toFixed(2)}`,
  );
  link.style.color = other.colour;
  drawChart(waveformFigure, link, {
    x: { range: [0, channels.length] },
    y: { range: padRange(computeRange(rows.flatMap(({ row }) => computeRange(row))), 0.03, 0) },
    draw(painter) {
      for (const { row, colour, column } of rows)
        painter.drawLine((t) => column + (0.92 * t) / row.length, row, colour);
    },
  });
  showCorrelogram(correlogramFigure, `Unit ${other.unit.id} after unit ${unit.id}`, unit, other, 2);
}
