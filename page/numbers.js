// Numbers as people read them.

/**
 * @param {number} value
 * @param {number} digits
 */
export function rounded(value, digits) {
  return Number(value.toPrecision(digits));
}

/**
 * @param {number} value
 * @param {number} digits
 */
export function short(value, digits = 4) {
  const size = Math.abs(value);
  const needsExponent = size !== 0 && (size < 1e-3 || size >= 1e7);
  const number = rounded(value, digits);
  return (needsExponent ? number.toExponential().replace("e+", "e") : String(number)).replaceAll("-", "−");
}

/**
 * The digits that tell `value` from another one `step` away.
 * @param {number} value
 * @param {number} step
 */
export function digitsFor(value, step) {
  return clamp(Math.floor(Math.log10(Math.abs(value) || step)) - Math.floor(Math.log10(step)) + 1, 1, 15);
}

/**
 * The least of 1, 2 and 5 times a power of ten that is not below `value`.
 * @param {number} value
 */
export function roundStep(value) {
  const decade = 10 ** Math.floor(Math.log10(value));
  return decade * ([1, 2, 5].find((factor) => factor * decade >= value) ?? 10);
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}
