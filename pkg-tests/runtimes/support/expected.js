/** What projects/shared/scenario.js reports. */
export const EXPECTED = {
  selectors: {
    truths: [true, false, null],
    reason: "total is the string '12', not a number",
    error: [true, 1, 10],
    keys: ['large', 'any'],
    deepest: true,
    long: [true, false],
  },
  conformance: { passed: 5220, failed: [] },
  events: [true, true, false, 9],
  channels: { attempts: [1, 2], small: 3000, left: [9000], timedOut: true, dropped: 1 },
  analysis: { gaps: [{ total: 100 }], exclusivity: 'proved', translated: true, parameters: [100], sharesErrors: true },
  generated: [true, false],
  durable: [true, 'store', 'no disk'],
  streamed: ['250', 'TypeError'],
};

/** How many WebAssembly modules a script carries. Each starts with the same bytes, here in base64. */
export const inlineModules = (script) => script.split('AGFzbQE').length - 1;
