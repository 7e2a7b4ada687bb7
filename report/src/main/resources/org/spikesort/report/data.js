// The report's data, and utility functions. All scripts are concatenated into one module, in Report.SCRIPTS order.
const report = decodeArrays(JSON.parse(getElement("data").textContent));
const rateHz = report.input.rate_hz;
const gain = report.input.uv_per_count ?? 1;
const amplitudeUnit = report.input.uv_per_count ? "µV" : "counts";
const groups = new Map(report.groups.map((group) => [group.id, group]));
const contacts = new Map(report.groups.flatMap((group) => group.contacts.map((contact) => [contact.channel, contact])));

for (const unit of report.units) {
  const length = unit.waveform.length / unit.channels.length;
  unit.rows = new Map(unit.channels.map((c, i) => [c, unit.waveform.subarray(i * length, (i + 1) * length)]));
  const peak = unit.rows.get(unit.peakChannel);
  unit.extremum = peak.reduce((best, value, t) => (Math.abs(value) > Math.abs(peak[best]) ? t : best), 0);
  unit.peakAmplitude = Math.abs(peak[unit.extremum] * gain);
}

/** Decodes all quantised arrays within `value`, in place. A reviver for JSON.parse would be far slower. */
function decodeArrays(value) {
  if (value === null || typeof value !== "object" || typeof value[0] === "number") return value;
  if (value.int16 !== undefined) return dequantise(value);
  for (const key of Object.keys(value)) value[key] = decodeArrays(value[key]);
  return value;
}

function dequantise({ step, int16 }) {
  const bytes = atob(int16);
  const values = new Float32Array(bytes.length / 2);
  for (let i = 0; i < values.length; i++) {
    values[i] = step * (((bytes.charCodeAt(2 * i + 1) << 24) >> 16) | bytes.charCodeAt(2 * i));
  }
  return values;
}

function getElement(id) {
  return document.getElementById(id);
}

/** Creates an element with `properties` and `children`. Strings become text nodes, never markup. */
function createElement(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

function computeRange(values) {
  return values.reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]);
}

/** Pads a range on both sides by `fraction` of its width, and by at least `minMargin`. */
function padRange([low, high], fraction, minMargin) {
  const margin = Math.max(minMargin, fraction * (high - low));
  return [low - margin, high + margin];
}

function computeQuantile(values, fraction) {
  return Float32Array.from(values).sort()[Math.floor(fraction * (values.length - 1))];
}

/** Returns the largest of 1, 2 and 5 times a power of ten that does not exceed `value`. */
function roundDown(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return Number((power * ([5, 2].find((digit) => digit * power <= value) ?? 1)).toPrecision(1));
}

function formatCount(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function formatDuration(seconds) {
  return seconds < 600 ? `${Number(seconds.toFixed(seconds < 10 ? 3 : 1))} s` : `${(seconds / 60).toFixed(1)} min`;
}
