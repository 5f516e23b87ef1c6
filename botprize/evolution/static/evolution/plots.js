const history = JSON.parse(document.querySelector("#history").textContent);
const generations = history.map((row) => row.number);
const reviews = history.filter((row) => row.locked);
// Okabe and Ito's colours. Symbols tell the lines apart as well.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "x", "star", "cross"];

function draw(id, lines) {
  const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
  const traces = Object.entries(lines).map(([name, y], at) => ({
    name,
    x: generations,
    y,
    mode: generations.length > 60 ? "lines" : "lines+markers",
    marker: { color: COLOURS[at % COLOURS.length], symbol: SYMBOLS[at % SYMBOLS.length] },
    yhoverformat: ".3f",
  }));
  const axis = { gridcolor: colour("line"), zerolinecolor: colour("line"), fixedrange: true, automargin: true };
  const line = { color: colour("muted"), dash: "dot", width: 1.5 };
  const layout = {
    height: 340,
    margin: { t: 10, r: 10, b: 45, l: 40 },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    font: { color: colour("text") },
    hovermode: "x unified",
    hoverlabel: { bgcolor: colour("surface") },
    showlegend: true,
    legend: { orientation: "h", y: 1.02, yanchor: "bottom" },
    xaxis: { ...axis, title: { text: "Generation" }, dtick: Math.ceil(generations.length / 10) },
    yaxis: { ...axis, rangemode: "tozero" },
    shapes: reviews.map(({ number }) => ({ type: "line", x0: number, x1: number, yref: "paper", y0: 0, y1: 1, line })),
  };
  Plotly.newPlot(id, traces, layout, { displayModeBar: false, responsive: true });
}

function drawAll() {
  const kept = history.map((row) => row.kept);
  draw("fitness", { "New bots": history.map((row) => row.new), ...(kept.some((mean) => mean !== null) && { "The kept five": kept }) });
  draw("spread", Object.fromEntries(Object.keys(history[0].spreads).map((block) => [block, history.map((row) => row.spreads[block])])));
}

drawAll();
// The plots hold copies of the page's colours.
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
