// Opens the built site in Chromium. Every test fails on a console error, a request elsewhere, or text set as HTML.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { launchChromium } from '../../../pkg-tests/support/browser.js';
import { fragmentOf } from './link.js';
import { serveDist } from './server.js';

const PATIENCE_MS = 60_000;

let browser;
let site;

before(async () => {
  [browser, site] = await Promise.all([launchChromium(), serveDist()]);
});

after(async () => {
  await browser?.close();
  site?.close();
});

function forbidMarkup() {
  const complain = () => console.error('text was set as HTML');
  for (const name of ['innerHTML', 'outerHTML']) Object.defineProperty(Element.prototype, name, { set: complain });
  Element.prototype.insertAdjacentHTML = complain;
}

/** `options` are Playwright's for a context, and a `workspace` with its `version`, or a `fragment`, to open. */
export function pageTest(name, options, body) {
  const { workspace, version, fragment = workspace && fragmentOf(workspace, version), ...contextOptions } = options;
  test(name, async () => {
    const context = await browser.newContext({
      viewport: { width: 1360, height: 820 },
      permissions: ['clipboard-read', 'clipboard-write'],
      ...contextOptions,
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const faults = [];
    context.on('console', (message) => ['error', 'warning'].includes(message.type()) && faults.push(message.text()));
    context.on('weberror', (event) => faults.push(event.error().stack));
    context.on('request', (request) => {
      if (!request.url().startsWith(site.url) || request.method() !== 'GET') faults.push(`request to ${request.url()}`);
    });
    await context.addInitScript(forbidMarkup);
    try {
      const page = await context.newPage();
      await page.goto(fragment ? `${site.url}#${fragment}` : site.url);
      await page.getByRole('tabpanel').waitFor();
      await body(page);
    } finally {
      await context.close();
      assert.deepEqual(faults, []);
    }
  });
}

/** Waits until `read` gives the expected value, or text that matches it. */
export async function eventually(read, expected) {
  const isPattern = expected instanceof RegExp;
  const deadline = Date.now() + PATIENCE_MS;
  let actual = await read();
  while (!(isPattern ? expected.test(actual) : isDeepStrictEqual(actual, expected)) && Date.now() < deadline) {
    await sleep(40);
    actual = await read();
  }
  (isPattern ? assert.match : assert.deepEqual)(actual, expected);
}

export const shows = (locator, expected) =>
  eventually(async () => (await locator.allTextContents()).join('\n'), expected);

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const editor = (page, name) => page.getByRole('textbox', { name, exact: true });
export const region = (page, name) => page.getByRole('region', { name, exact: true });
export const showView = (page, name) => page.getByRole('tab', { name }).click();

export async function openExample(page, label) {
  await button(page, 'Examples').click();
  await page.getByRole('dialog').getByRole('button', { name: label }).click();
  await page.getByText(`Opened “${label}”`).waitFor();
  await button(page, 'Dismiss').click();
}

/** The grid's rows that are in the document, each as its results in words. */
export const gridRows = (page) =>
  page
    .locator('[role="row"]:has([role="gridcell"])')
    .evaluateAll((rows) =>
      rows.map((row) => Array.from(row.querySelectorAll('[role="gridcell"]'), (cell) => cell.textContent).join(' ')),
    );

/** Whether the middle of an element can be seen, and is not under another. */
export const isInSight = (locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

export async function share(page) {
  await button(page, 'Share').click();
  await page.getByRole('dialog').getByText('Copied to the clipboard.').waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.keyboard.press('Escape');
  return link;
}

export const verdicts = (page) => page.locator('.verdict h3');

export const checked = (page) => page.locator('.check[aria-busy="false"]').waitFor();

export const DEFAULT_ROWS = [
  'true false false',
  'false true false',
  'false false true',
  'false false false',
  'false false true',
  'false false false',
  'unknown false unknown',
  'false true false',
];
