// Draws the figures of analysis/reports/document.py. Colours and room for labels depend on the reader's screen, so
// they are settled here and not in Python.
"use strict";

const SYMBOLS = { human: "circle", bot: "diamond" };
const KIND_NAMES = { human: "Humans", bot: "Bots" };
const LINE_HEIGHT = 26;
const LETTER_WIDTH = 7;

const saveButton = (filename, format, icon) => ({
  name: `Save as ${format.toUpperCase()}`,
  icon: Plotly.Icons[icon],
  click: (plot) => Plotly.downloadImage(plot, { filename, format, scale: format === "png" ? 3 : 1 }),
});
const configFor = ({ name }) => ({
  displaylogo: false,
  showSendToCloud: false,
  typesetMath: false,
  modeBarButtons: [[saveButton(name, "svg", "disk"), saveButton(name, "png", "camera")]],
});

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
// plotly reads labels as a subset of HTML.
const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const axis = (options) => ({ fixedrange: true, zeroline: false, gridcolor: colour("line"), ...options });
const rangeOf = ({ bottom, top }, margin) => [bottom - margin * (top - bottom), top + margin * (top - bottom)];
const ruleLine = (dash) => ({ color: colour("muted"), width: 1.5, dash });

// Cut from the middle: versions of one bot tend to differ at the end of their names.
function shorten(text, room) {
  const letters = [...text];
  const half = Math.floor((room - 1) / 2);
  return letters.length > room ? [...letters.slice(0, half), "…", ...letters.slice(-half)].join("") : text;
}

function tracesByKind(items, describe) {
  return Object.keys(SYMBOLS).flatMap((kind) => {
    const own = items.filter((item) => item.kind === kind);
    const marker = { color: colour(kind), symbol: SYMBOLS[kind], size: 10 };
    const trace = { type: "scatter", mode: "markers", name: KIND_NAMES[kind], hoverinfo: "text", cliponaxis: false };
    return own.length ? [{ ...trace, marker, ...describe(own, kind) }] : [];
  });
}

function describeEstimate({ label, value, low, high }) {
  const interval = low === null ? "" : ` (${low.toFixed(2)} to ${high.toFixed(2)})`;
  return `${asText(label)}: ${value.toFixed(2)}${interval}`;
}

// A solid mark without whiskers would look the most certain of all, so one that has no interval is hollow.
const symbolOf = ({ kind, value, low }, top) =>
  (value > top ? "triangle-right" : SYMBOLS[kind]) + (low === null ? "-open" : "");

// Lines are numbered, not named, so that plotly never reads a name such as 007 as a number or a date.
function oneToALine(items, width) {
  const room = Math.min(40, Math.floor((0.36 * width) / LETTER_WIDTH));
  const labels = [];
  const placed = items.map((item, i) => {
    if (item.group && item.group !== items[i - 1]?.group) labels.push(`<b>${asText(shorten(item.group, room))}</b>`);
    return { ...item, line: labels.push(asText(shorten(item.label, room))) - 1 };
  });
  const yaxis = axis({
    range: [labels.length - 0.3, -0.7],
    tickvals: [...labels.keys()],
    ticktext: labels,
    ticklabelstandoff: 6,
    showgrid: false,
    automargin: true,
  });
  return { placed, yaxis, height: LINE_HEIGHT * (labels.length + 0.4) };
}

function intervalFigure(figure, width) {
  const { placed: estimates, yaxis, height } = oneToALine(figure.estimates, width);
  const data = tracesByKind(estimates, (own, kind) => ({
    x: own.map((e) => Math.min(e.value, figure.top)),
    y: own.map((e) => e.line),
    marker: { color: colour(kind), size: 10, symbol: own.map((e) => symbolOf(e, figure.top)) },
    hovertext: own.map(describeEstimate),
    error_x: {
      array: own.map((e) => (e.high ?? e.value) - e.value),
      arrayminus: own.map((e) => Math.max(0, Math.min(e.value, figure.top) - (e.low ?? e.value))),
      color: colour(kind),
      width: 0,
    },
  }));
  const room = Math.floor(width / LETTER_WIDTH);
  const remarks = estimates.filter((e) => e.remark).map(({ line, remark }) => (
    { x: 1, xref: "paper", xanchor: "left", xshift: 4, y: line, text: asText(remark), font: { size: 11 }, showarrow: false }
  ));
  const remarkWidth = Math.max(0, ...estimates.map((e) => e.remark.length)) * (LETTER_WIDTH - 1);
  const margin = { l: 10, r: 24 + remarkWidth, t: data.length > 1 ? 52 : 34, b: 52 };
  const layout = {
    height: margin.t + margin.b + height,
    margin,
    xaxis: axis({ range: rangeOf(figure, 0.02), title: { text: asText(shorten(figure.axis, room)), font: { size: 12 } } }),
    yaxis,
    shapes: figure.rules.map(({ at }, i) => (
      { type: "line", layer: "below", x0: at, x1: at, yref: "paper", y0: 0, y1: 1, line: ruleLine(i ? "dot" : "dash") }
    )),
    // Two rules are labelled away from each other, since they may lie close.
    annotations: figure.rules.map(({ at, label }, i, rules) => ({
      x: at,
      y: 1,
      yref: "paper",
      xanchor: rules.length > 1 ? ["right", "left"][i] : "center",
      yanchor: "bottom",
      text: label,
      showarrow: false,
    })).concat(remarks),
  };
  return { data, layout };
}

// Give each point the first free place around it. One that finds none is still named on hover, and in the table.
function placeLabels(points, toPixels, width) {
  const boxAt = (x, y, w) => ({ left: x - w / 2, right: x + w / 2, top: y + 6, bottom: y - 6 });
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.bottom < b.top && b.bottom < a.top;
  const taken = points.map((point) => boxAt(...toPixels(point), 10));
  return points.flatMap((point) => {
    const text = shorten(point.label, 16);
    const [x, y] = toPixels(point);
    const w = text.length * 6.5;
    const aside = w / 2 + 8;
    const shifts = [[aside, 0], [-aside, 0], [0, 13], [0, -13], [aside, 9], [-aside, 9], [aside, -9], [-aside, -9]];
    const shift = shifts.find(([dx, dy]) => {
      const box = boxAt(x + dx, y + dy, w);
      return box.left > 0 && box.right < width && !taken.some((other) => overlap(box, other));
    });
    if (!shift) return [];
    const [xshift, yshift] = shift;
    taken.push(boxAt(x + xshift, y + yshift, w));
    return [{ x: point.x, y: point.y, xshift, yshift, text: asText(text), font: { size: 11 }, showarrow: false }];
  });
}

function scatterFigure(figure, width) {
  const margin = { l: 56, r: 16, t: 36, b: 52 };
  const height = Math.min(560, width + 60);
  const [across, up] = [width - margin.l - margin.r, height - margin.t - margin.b];
  const [low, high] = [-0.04, 1.04];
  const toPixels = ({ x, y }) => [((x - low) / (high - low)) * across, ((y - low) / (high - low)) * up];
  const data = tracesByKind(figure.points, (own) => ({
    x: own.map((point) => point.x),
    y: own.map((point) => point.y),
    hovertext: own.map(({ label, x, y }) => `${asText(label)}: ${x.toFixed(2)}, ${y.toFixed(2)}`),
  }));
  const sum = 2 * figure.rule.at;
  const ruleLabel = { x: 0.9 * sum, y: 0.1 * sum, xanchor: "right", yanchor: "top", text: figure.rule.label };
  const layout = {
    height,
    margin,
    xaxis: axis({ range: [low, high], title: { text: figure.x_axis } }),
    yaxis: axis({ range: [low, high], title: { text: figure.y_axis } }),
    shapes: [{ type: "line", layer: "below", x0: 0, y0: sum, x1: sum, y1: 0, line: ruleLine("dash") }],
    annotations: [...placeLabels(figure.points, toPixels, across), { ...ruleLabel, showarrow: false }],
  };
  return { data, layout };
}

function barFigure(figure, width) {
  const { placed, yaxis, height } = oneToALine(figure.bars, width);
  const data = figure.series.map((series, i) => ({
    type: "bar",
    orientation: "h",
    name: series.name,
    x: placed.map((bar) => bar.values[i]),
    y: placed.map((bar) => bar.line),
    width: 0.7,
    marker: { color: colour(series.colour) },
    opacity: series.opacity,
    hoverinfo: "text",
    hovertext: placed.map((bar) => `${asText(bar.label)}, ${series.name}: ${Math.abs(+bar.values[i].toFixed(1))}`),
  }));
  const margin = { l: 10, r: 24, t: width < 600 ? 84 : 40, b: 52 };
  const title = { text: figure.axis, font: { size: 12 } };
  const ticks = { tickvals: figure.ticks, ticktext: figure.ticks.map((tick) => `${Math.abs(tick)}`) };
  const xaxis = axis({ title, zeroline: true, zerolinecolor: colour("muted"), ...ticks });
  return { data, layout: { height: margin.t + margin.b + height, margin, barmode: "relative", xaxis, yaxis } };
}

function pairFigure(figure, width) {
  const side = Math.min(380, width - 90);
  const spare = width - side;
  const margin = { l: Math.max(66, spare / 2), r: Math.min(spare - 66, spare / 2), t: 28, b: 62 };
  const areaOfOne = Math.min(130, 900 / Math.max(...figure.bubbles.map((bubble) => bubble.count)));
  const size = figure.bubbles.map((bubble) => Math.max(3, Math.sqrt(areaOfOne * bubble.count)));
  const trace = {
    type: "scatter",
    mode: "markers",
    x: figure.bubbles.map((bubble) => bubble.x),
    y: figure.bubbles.map((bubble) => bubble.y),
    marker: { color: colour("bot"), opacity: 0.6, size, line: { width: 0 } },
    hoverinfo: "text",
    hovertext: figure.bubbles.map(({ x, y, count }) => `${x.toFixed(2)}, ${y.toFixed(2)}: ${count}`),
  };
  const range = rangeOf(figure, 0.07);
  const { bottom, top } = figure;
  const named = (name) => axis({ range, tick0: bottom, dtick: (top - bottom) / 4, title: { text: asText(shorten(name, 32)) } });
  const layout = {
    height: side + margin.t + margin.b,
    margin,
    xaxis: named(figure.x_axis),
    yaxis: named(figure.y_axis),
    shapes: [{ type: "line", layer: "below", x0: bottom, y0: bottom, x1: top, y1: top, line: ruleLine("dash") }],
  };
  return { data: [trace], layout };
}

function mapFigure(figure, width) {
  const { yaxis, height } = oneToALine(figure.rows.map((label) => ({ label })), width);
  const describe = (value, row, column) =>
    `${asText(figure.rows[row])}, ${asText(figure.columns[column])}: ${value?.toFixed(2)}`;
  const title = { text: asText(shorten(figure.scale, 60)), side: "top", font: { size: 11 } };
  const trace = {
    type: "heatmap",
    z: figure.values,
    zmin: figure.bottom,
    reversescale: figure.reversed,
    zmax: figure.top,
    xgap: 1,
    ygap: 1,
    colorscale: [[0, colour("bot")], [0.5, colour("line")], [1, colour("human")]],
    colorbar: { orientation: "h", thickness: 8, outlinewidth: 0, y: 1, title },
    hoverongaps: false,
    hoverinfo: "text",
    hovertext: figure.values.map((values, row) => values.map((value, column) => describe(value, row, column))),
  };
  // On a narrow screen only some judges are named. All are on hover.
  const every = Math.ceil((figure.columns.length * 16) / (0.6 * width));
  const tickvals = [...figure.columns.keys()].filter((column) => column % every === 0);
  const ticktext = tickvals.map((column) => asText(shorten(figure.columns[column], 16)));
  const xaxis = axis({ tickvals, ticktext, tickangle: -50, showgrid: false, automargin: true });
  const margin = { l: 10, r: 24, t: 90, b: 90 };
  return { data: [trace], layout: { height: margin.t + margin.b + height, margin, xaxis, yaxis } };
}

const DRAWERS = {
  IntervalFigure: intervalFigure,
  ScatterFigure: scatterFigure,
  BarFigure: barFigure,
  PairFigure: pairFigure,
  MapFigure: mapFigure,
};
const figures = JSON.parse(document.getElementById("figures").textContent);
const plots = [...document.querySelectorAll(".plot")];
const drawnWidths = new Map();

function draw(plot) {
  const [figure, width] = [figures[plots.indexOf(plot)], plot.clientWidth];
  if (!width || drawnWidths.get(plot) === width) return;
  drawnWidths.set(plot, width);
  const { data, layout } = DRAWERS[figure.type](figure, width);
  const look = {
    width,
    dragmode: false,
    paper_bgcolor: colour("surface"),
    plot_bgcolor: colour("surface"),
    font: { color: colour("text"), family: getComputedStyle(plot).fontFamily, size: 12 },
    legend: { orientation: "h", x: 0, xref: "container", y: 1, yref: "container", yanchor: "top", traceorder: "normal" },
  };
  Plotly.react(plot, data, { ...look, ...layout }, configFor(figure));
}

// A figure in a closed fold has no size, so it is drawn when the fold opens.
const observer = new ResizeObserver((changes) => requestAnimationFrame(() => changes.forEach(({ target }) => draw(target))));
plots.forEach((plot) => observer.observe(plot));
addEventListener("beforeprint", () => plots.forEach(draw));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  const drawn = [...drawnWidths.keys()];
  drawnWidths.clear();
  drawn.forEach(draw);
});
