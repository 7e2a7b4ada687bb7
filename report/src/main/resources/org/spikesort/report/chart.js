// uPlot provides each figure's axes and zooming, and a Painter draws the data.

// Extends Okabe and Ito's colour-blind-safe palette.
const COLOURS = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
  "#7b4fb5",
  "#8c6d1f",
  "#c2185b",
  "#222222",
];
const GREY = "#8b95a1";
const FOREGROUND = "#3a4654";
const FONT = "11px system-ui, sans-serif";
const TIME_AXIS = { range: [0, report.seconds], label: "time (s)" };

const plots = new Map();
const resizeObserver = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    plots.get(target)?.setSize({ width: target.clientWidth, height: target.clientHeight });
  }
});

function getUnitColour(unit) {
  return COLOURS[unit.id % COLOURS.length];
}

/** Removes the children of `parent`, and destroys the plots among them. */
function clearPlots(parent) {
  for (const container of parent.querySelectorAll(".plot")) {
    resizeObserver.unobserve(container);
    plots.get(container).destroy();
    plots.delete(container);
  }
  parent.replaceChildren();
}

/**
 * Draws a chart in `figure`. `x` and `y` hold a `range` and uPlot axis options; an axis without a `label` is hidden.
 * `draw` receives a Painter, and `onClick` a Painter and the click position in canvas pixels.
 */
function drawChart(figure, caption, { x, y, draw, onClick }) {
  clearPlots(figure);
  const container = createElement("div", { className: "plot" });
  figure.append(createElement("figcaption", {}, caption), container);
  const createScale = (axis) => ({
    time: false,
    auto: false,
    min: axis.range[0],
    max: axis.range[1],
    range: (_, low, high) => [low ?? axis.range[0], high ?? axis.range[1]],
  });
  const resetZoom = (plot) => () => {
    plot.setScale("x", { min: x.range[0], max: x.range[1] });
    plot.setScale("y", { min: y.range[0], max: y.range[1] });
  };
  const options = {
    width: container.clientWidth,
    height: container.clientHeight,
    padding: [6, 10, x.label === undefined ? 4 : 0, 0],
    legend: { show: false },
    cursor: {
      x: false,
      y: false,
      points: { show: false },
      drag: { x: true, y: true, uni: 20, dist: 5 },
      bind: { dblclick: resetZoom },
    },
    scales: { x: createScale(x), y: createScale(y) },
    axes: [createAxis(x, 22, 50), createAxis(y, 46, 28)],
    series: [{}, { paths: () => null, points: { show: false } }],
    hooks: { draw: [(plot) => paint(plot, draw)] },
  };
  const plot = new uPlot(options, [x.range, y.range], container);
  plot.over.onclick = (event) => {
    const { left, top } = plot.bbox;
    onClick?.(new Painter(plot), left + event.offsetX * uPlot.pxRatio, top + event.offsetY * uPlot.pxRatio);
  };
  plots.set(container, plot);
  resizeObserver.observe(container);
}

function createAxis({ range, label, ...options }, size, space) {
  return {
    show: label !== undefined,
    label: label || undefined,
    font: FONT,
    labelFont: FONT,
    labelSize: 15,
    stroke: FOREGROUND,
    gap: 2,
    size,
    space,
    grid: { stroke: "#eef1f4", width: 1 },
    ticks: { stroke: GREY, width: 1, size: 4 },
    ...options,
  };
}

function paint(plot, draw) {
  const { ctx, bbox } = plot;
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();
  draw(new Painter(plot));
  ctx.restore();
}

/** Draws in data coordinates, with line widths and radii in CSS pixels. */
class Painter {
  constructor(plot) {
    this.context = plot.ctx;
    this.x = (value) => plot.valToPos(value, "x", true);
    this.y = (value) => plot.valToPos(value, "y", true);
  }

  /** Draws a polyline through the points `[xAt(i), ys[i]]`, with a gap at each NaN. */
  drawLine(xAt, ys, colour, width = 1.2) {
    const path = new Path2D();
    ys.forEach((y, i) => {
      if (!Number.isNaN(y)) path[i > 0 && !Number.isNaN(ys[i - 1]) ? "lineTo" : "moveTo"](this.x(xAt(i)), this.y(y));
    });
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width * uPlot.pxRatio, lineJoin: "round" });
    this.context.stroke(path);
  }

  drawDot(x, y, colour, radius) {
    this.context.fillStyle = colour;
    this.context.beginPath();
    this.context.arc(this.x(x), this.y(y), radius * uPlot.pxRatio, 0, 2 * Math.PI);
    this.context.fill();
  }

  /** Fills a rectangle that is aligned to whole pixels and at least one pixel wide. */
  fillRectangle([left, right], [bottom, top], colour) {
    const [x, y] = [Math.round(this.x(left)), Math.round(this.y(top))];
    this.context.fillStyle = colour;
    this.context.fillRect(x, y, Math.max(1, Math.round(this.x(right)) - x), Math.round(this.y(bottom)) - y);
  }

  drawText(x, y, text, colour, textAlign = "center", textBaseline = "middle") {
    const font = FONT.replace(/\d+/, (size) => size * uPlot.pxRatio);
    Object.assign(this.context, {
      fillStyle: colour,
      strokeStyle: "#fff",
      lineWidth: 3,
      font,
      textAlign,
      textBaseline,
    });
    this.context.strokeText(text, this.x(x), this.y(y));
    this.context.fillText(text, this.x(x), this.y(y));
  }
}

/** Shades the longest masked and excluded spans of `group`. */
function shadeUnsorted(painter, group, range) {
  for (const span of [...group.masked.longest, ...group.excluded.longest])
    painter.fillRectangle(span, range, "#d55e0020");
}
