// The band-passed signal, with the model's reconstruction of it.

const TRACE_CHANNELS = 16;

/**
 * Returns the sum of the spike waveforms of `segment` on `channel`, and for each sample the dominant unit among those
 * whose amplitude exceeds `threshold`.
 */
function reconstructChannel(segment, channel, threshold) {
  const model = new Float32Array(segment.length);
  const maxWeights = new Float32Array(segment.length);
  const dominantUnits = new Array(segment.length);
  for (const spike of segment.spikes) {
    const unit = report.units[spike.unit];
    const row = unit.rows.get(channel) ?? [];
    const amplitude = spike.amplitude * Math.max(0, ...row.map(Math.abs));
    row.forEach((value, i) => {
      const t = spike.sample - unit.extremum + i;
      const weight = amplitude / (1 + ((i - unit.extremum) / (rateHz / 4000)) ** 2);
      if (t < 0 || t >= segment.length) return;
      model[t] += spike.amplitude * value;
      if (amplitude > threshold && weight > maxWeights[t]) [maxWeights[t], dominantUnits[t]] = [weight, unit];
    });
  }
  return { model, dominantUnits };
}

/** Returns up to TRACE_CHANNELS contacts around the peak channel of `unit`, by descending y. */
function selectTraceContacts(group, unit) {
  const locateContact = (contact) => getPosition(contact.channel, group);
  const order = [...group.contacts].sort((a, b) => locateContact(b).y - locateContact(a).y || a.channel - b.channel);
  const peak = order.findIndex((contact) => contact.channel === unit?.peakChannel);
  const first = Math.max(0, Math.min(order.length - TRACE_CHANNELS, peak - TRACE_CHANNELS / 2));
  return order.slice(first, first + TRACE_CHANNELS);
}

function showTrace(group, segment, selected, residual) {
  const figure = getElement("trace-plot");
  if (!segment) return clearPlots(figure);
  const traces = selectTraceContacts(group, selected).map((contact) => {
    const first = group.contacts.indexOf(contact) * segment.length;
    const signal = segment.values.subarray(first, first + segment.length);
    const threshold = 2.5 * computeQuantile(signal.map(Math.abs), 0.5);
    return { channel: contact.channel, signal, ...reconstructChannel(segment, contact.channel, threshold) };
  });
  const magnitudes = traces.flatMap(({ signal }) => Array.from(signal, (value) => Math.abs(value * gain)));
  const spacing =
    Math.max(14 * computeQuantile(magnitudes, 0.5), computeQuantile(magnitudes, 1) / Math.max(1, traces.length / 8)) ||
    1;
  const traceIndexByChannel = new Map(traces.map(({ channel }, traceIndex) => [channel, traceIndex]));
  const toMs = (t) => (1000 * t) / rateHz;
  const [scaleBar, end] = [roundDown(spacing * Math.max(1, traces.length / 8)), toMs(segment.length)];
  const margin = Math.max(1, traces.length / 10);
  const band = group.bandHz.map(Math.round).join(" to ");
  const computePower = (modelWeight) =>
    sum(traces.map(({ signal, model }) => sum(signal.map((value, t) => (value - modelWeight * model[t]) ** 2))));
  const explained = `The model explains ${Math.round(100 * (1 - computePower(1) / computePower(0)) || 0)}% of its power here.`;
  figure.style.height = `${Math.min(620, 220 + 50 * traces.length)}px`;
  drawChart(figure, `The signal from ${band} Hz${residual ? ", minus the model" : ""}. ${explained}`, {
    x: { range: [0, 1.05 * end], label: `ms from ${segment.start.toFixed(4)} s`, grid: { show: false } },
    y: {
      range: [1 - traces.length - 1.1 * margin, margin],
      label: "channel",
      grid: { show: false },
      splits: (_plot, _axis, low, high) =>
        traces.map((_, traceIndex) => -traceIndex).filter((y) => y >= low && y <= high),
      values: (_, splits) => splits.map((y) => traces[Math.abs(y)].channel),
    },
    draw(painter) {
      traces.forEach(({ signal, model, dominantUnits }, traceIndex) => {
        const toY = (value) => (value * gain) / spacing - traceIndex;
        painter.drawLine(
          toMs,
          signal.map((value, t) => toY(residual ? value - model[t] : value)),
          GREY,
          1,
        );
        for (const unit of residual ? [] : new Set(dominantUnits.filter(Boolean))) {
          const unitModel = model.map((value, t) =>
            dominantUnits[t] === unit || dominantUnits[t + 1] === unit ? toY(value) : NaN,
          );
          painter.drawLine(toMs, unitModel, getUnitColour(unit), unit === selected ? 2.2 : 1.4);
        }
      });
      for (const spike of segment.spikes) {
        const unit = report.units[spike.unit];
        const traceIndex = traceIndexByChannel.get(unit.peakChannel);
        if (traceIndex !== undefined && spike.sample < segment.length)
          painter.drawText(toMs(spike.sample), 0.3 - traceIndex, unit.id, getUnitColour(unit), "right", "bottom");
      }
      painter.drawLine(() => 1.006 * end, [0, -scaleBar / spacing], FOREGROUND, 1.5);
      painter.drawText(1.01 * end, -scaleBar / spacing / 2, `${scaleBar} ${amplitudeUnit}`, FOREGROUND, "left");
    },
  });
}
