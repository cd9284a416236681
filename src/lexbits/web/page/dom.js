// Making elements. A string always becomes a text node, so the corpus can never be mark-up.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child !== null));
  return node;
}

function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function shape(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function menu(name, choices, onchange) {
  const options = choices.map((choice) => element("option", { value: choice }, choice));
  const select = element("select", { "aria-label": name, onchange }, options);
  return [element("label", {}, name, select), select];
}

function spell(value) {
  if (value === null) return "";
  if (typeof value !== "number") return value;
  if (Number.isInteger(value)) return value.toLocaleString("en");
  if (Math.abs(value) < 1e-5) return value.toExponential(1);
  if (Math.abs(value) < 1) return value.toPrecision(3);
  return value.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
}

function counted(number, noun) {
  return `${spell(number)} ${noun}${number === 1 ? "" : "s"}`;
}
