// Rows as points: the count, on a log scale, against one column. The table serves the keyboard.

function scatter(rows, column, unit, { open, doubtful = () => false }) {
  const [width, height, left, bottom] = [560, 440, 52, 42];
  const title = `${column}${unit ? ` (${unit})` : ""}`;
  const svg = shape("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${title} against count` });
  rows = rows.filter((row) => row[column] !== null);
  if (!rows.length) return svg;

  const scale = (values, from, to) => {
    const margin = (Math.max(...values) - Math.min(...values)) / 16 || 0.5;
    const [low, high] = [Math.min(...values) - margin, Math.max(...values) + margin];
    return Object.assign((value) => from + (to - from) * (value - low) / (high - low), { low, high });
  };
  const x = scale(rows.map((row) => Math.log10(row.count)), left, width - 8);
  const y = scale(rows.map((row) => row[column]), height - bottom, 8);
  const text = (words, at, more = {}) => shape("text", { x: at[0], y: at[1], "text-anchor": "middle", ...more }, words);

  for (let power = 0; power < x.high; power++) {
    for (const step of x.high - x.low > 3 ? [1] : [1, 2, 5]) {
      const at = x(power + Math.log10(step));
      if (at < left || at > width - 20) continue;
      svg.append(
        shape("line", { x1: at, x2: at, y1: 8, y2: height - bottom }),
        text(spell(step * 10 ** power), [at, height - bottom + 15], { class: "tick" }),
      );
    }
  }
  const size = 10 ** Math.floor(Math.log10((y.high - y.low) / 8));
  const step = [1, 2, 5, 10].map((times) => times * size).find((each) => (y.high - y.low) / each <= 8);
  for (let tick = Math.ceil(y.low / step); tick * step <= y.high; tick++) {
    const at = y(tick * step);
    svg.append(
      shape("line", { x1: left, x2: width - 8, y1: at, y2: at }),
      text(String(+(tick * step).toPrecision(6)), [left - 5, at + 4], { class: "tick", "text-anchor": "end" }),
    );
  }
  svg.append(
    text("count (log scale)", [(left + width) / 2, height - 6]),
    text(title, [-(height - bottom) / 2, 12], { transform: "rotate(-90)" }),
  );

  const points = rows.map((row) => [x(Math.log10(row.count)), y(row[column])]);
  const taken = [];
  rows.forEach((row, at) => {
    const [cx, cy] = points[at];
    const attributes = { cx, cy, r: 4, class: doubtful(row) ? "doubtful" : null, onclick: () => open(row) };
    svg.append(shape("circle", attributes, shape("title", {}, row.term)));
    const long = [...row.term].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 12 : 6.5), 0);
    const clear = (start) => start > left && start + long < width &&
      points.every(([px, py]) => px < start - 2 || px > start + long + 2 || Math.abs(py - cy) > 8) &&
      taken.every(([from, to, level]) => to < start || from > start + long || Math.abs(level - cy) > 13);
    const start = taken.length < 40 ? [cx + 6, cx - 6 - long].find(clear) : undefined;
    if (start === undefined) return;
    taken.push([start, start + long, cy]);
    const before = start < cx;
    svg.append(text(row.term, [before ? cx - 6 : start, cy + 4], { "text-anchor": before ? "end" : "start" }));
  });
  return svg;
}
