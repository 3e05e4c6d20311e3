import { region } from './page.js';

/** A drawing's rows, each as the words that a screen reader gets. */
export const drawing = (page, header) =>
  region(page, `Drawing of ${header}`)
    .locator('tr')
    .evaluateAll((rows) => rows.map((row) => Array.from(row.cells, (cell) => cell.textContent).join('|')));

export const workspace = (sources, properties, required = Object.keys(properties ?? {})) => ({
  view: 'check',
  selectors: Object.entries(sources).map(([name, source]) => ({ name, source })),
  schema: properties && JSON.stringify({ type: 'object', properties, required }),
});
