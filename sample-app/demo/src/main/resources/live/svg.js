/** Adds an SVG element to `parent`. Its text stays text. */
export function add(parent, tag, attributes = {}, text = '') {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  element.textContent = text;
  return parent.appendChild(element);
}

/** The next of 1, 2, 4, 6, 8, 10, 20... at or above `value`, so that half of it is round too. */
export function roundUp(value) {
  const magnitude = 10 ** Math.floor(Math.log10(value));
  return magnitude * [1, 2, 4, 6, 8, 10].find(step => step * magnitude >= value);
}
