import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { deflateSync, inflateSync } from 'node:zlib';
import { fragmentOf, jsonLines } from './support/link.js';
import {
  button,
  DEFAULT_ROWS,
  editor,
  eventually,
  gridRows,
  openExample,
  pageTest,
  region,
  share,
  shows,
  showView,
} from './support/page.js';

const packed = (bytes) => `v1.${deflateSync(bytes).toString('base64url')}`;
const contentOf = (url) => JSON.parse(inflateSync(Buffer.from(url.split(/#v\d\./)[1], 'base64url')));

// Every later release must open this link: never make it again.
const stored = readFileSync(new URL('fixtures/v1.link', import.meta.url), 'utf8').trim();

pageTest('a stored link of version 1 opens', { fragment: stored }, async (page) => {
  await shows(page.getByRole('tab', { selected: true }), 'Channel');
  assert.ok(await page.getByRole('radio', { name: 'Topic' }).isChecked());
  await shows(page.getByLabel('Expiry').locator(':checked'), 'Expire after 7 s');
  await shows(
    page.getByLabel(/^Ordering of/).locator(':checked'),
    'Sequential by city\nSequential\nContinuous\nContinuous',
  );
  await showView(page, 'Try');
  await shows(page.locator('[role="columnheader"] .label'), 'größe\npolicy\nbody\nbinding');
  assert.deepEqual(await gridRows(page), ['true false false true', 'false true true false']);
  await showView(page, 'Check');
  await shows(editor(page, 'Schema'), /"required":\["city"\]/);
});

const storedSecond = readFileSync(new URL('fixtures/v2.link', import.meta.url), 'utf8').trim();

pageTest('a stored link of version 2 opens', { fragment: storedSecond }, async (page) => {
  await shows(page.getByLabel('Translate to').locator(':checked'), 'EventBridge');
  assert.equal(await page.getByLabel('with the headers under').inputValue(), 'detail');
  await page.getByRole('radio', { name: 'Events' }).click();
  await shows(editor(page, 'Event schema'), /"required":\["order"\]/);
  await showView(page, 'Try');
  assert.deepEqual(await gridRows(page), ['true true false true false false', 'false false true false true true']);
  await shows(region(page, 'Explanation').getByRole('heading'), 'pubsub matches message 2');
});

pageTest('a link is of version 2 only if the first release would misread it', {}, async (page) => {
  const version = async () => new URL(await share(page)).hash.slice(1, 3);
  assert.equal(await version(), 'v1');
  await showView(page, 'Translate');
  assert.equal(await version(), 'v2');
  await showView(page, 'Check');
  await page.getByLabel('Syntax of americas').selectOption('Where');
  assert.equal(await version(), 'v2');
  await page.getByRole('radio', { name: 'Events' }).click();
  await page.getByLabel('Syntax of americas').selectOption('JMS');
  assert.equal(await version(), 'v1');
  await editor(page, 'Event schema').fill('{}');
  assert.equal(await version(), 'v2');
});

pageTest('a link keeps the picked cell and the row filter', {}, async (page) => {
  await page.getByRole('radio', { name: 'Unmatched 3' }).check();
  await page.getByRole('row').nth(3).getByRole('gridcell').nth(1).click();
  const [link, other] = [await share(page), await page.context().newPage()];
  await other.goto(link);
  await shows(region(other, 'Explanation').getByRole('heading'), 'eu-small does not match message 7');
  assert.ok(await other.getByRole('radio', { name: 'Unmatched 3' }).isChecked());
});

pageTest('a reload keeps the last keystroke', {}, async (page) => {
  for (const text of ['a = 1', 'a = 2']) {
    await editor(page, 'Selector americas').fill(text);
    await page.reload();
    await shows(editor(page, 'Selector americas'), text);
  }
});

pageTest('the address follows an edit, and a shared link opens in another tab', {}, async (page) => {
  assert.equal(new URL(page.url()).hash, '');
  await editor(page, 'Selector americas').fill("region = 'APAC' OR region = '😀'");
  await page.waitForURL(/#v1\./);
  await page.reload();
  await shows(editor(page, 'Selector americas'), "region = 'APAC' OR region = '😀'");

  await showView(page, 'Check');
  const link = await share(page);
  assert.equal(contentOf(link).view, 'check');
  const other = await page.context().newPage();
  await other.goto(`${link}).`);
  await shows(other.locator('.finding code'), /'US'/);
});

pageTest('Back and Undo return to the work that an example replaced', {}, async (page) => {
  await editor(page, 'Selector americas').fill('mine = 1');
  await openExample(page, 'Order-cost bands');
  await eventually(() => contentOf(page.url()).selectors[0].name, 'small');
  await page.goBack();
  await shows(editor(page, 'Selector americas'), 'mine = 1');
  await button(page, 'Examples').click();
  await page.getByRole('button', { name: 'Blank' }).click();
  await button(page, 'Undo').click();
  await shows(editor(page, 'Selector americas'), 'mine = 1');
});

pageTest('a link keeps the first messages if all do not fit, and says so', {}, async (page) => {
  const noisy = Array.from({ length: 10_000 }, (_, at) => ({ id: createHash('md5').update(`${at}`).digest('hex') }));
  await page
    .locator('input[type="file"]')
    .setInputFiles({ name: 'a.jsonl', mimeType: 'text/plain', buffer: Buffer.from(jsonLines(noisy)) });
  await page.getByText('Too long for a link, which keeps the first 1,000 messages.').waitFor();
  const [link, cut] = [await share(page), 'The link held only the first 1,000 of 10,000 messages.'];
  assert.equal(contentOf(link).messages, `// ${cut}\n${jsonLines(noisy.slice(0, 1000))}\n`);
  await page.reload();
  await shows(page.locator('.summary'), '10,000 messages');

  const other = await page.context().newPage();
  for (const visit of [() => other.goto(link), () => other.reload()]) {
    await visit();
    await shows(other.getByRole('status'), cut);
    await shows(other.locator('.summary'), '1,000 messages');
  }
});

const good = { selectors: [{ name: 'a', source: 'a = 1' }] };
const flipped = stored.slice(0, 100) + (stored[100] === 'A' ? 'B' : 'A') + stored.slice(101);

const REFUSED = [
  ['cut short', stored.slice(0, -12), 'it is damaged or cut short'],
  ['with one letter changed', flipped, 'it is damaged or cut short'],
  ['that is not base64', 'v1.%%%', 'it is damaged or cut short'],
  ['with no version', 'section-2', 'it is damaged or cut short'],
  ['that is not JSON', packed('{'), 'it is damaged or cut short'],
  ['of a later version', stored.replace('v1', 'v3'), 'it is of version 3, which needs a newer playground'],
  ['that is too long', `v1.${'A'.repeat(500_000)}`, 'it is too long'],
  ['that is a decompression bomb', packed(Buffer.alloc(45e6, ' ')), 'it unpacks to more than 1 MiB'],
  ['of the wrong shape', fragmentOf([]), 'its content is not valid'],
  [
    'with an unknown syntax',
    fragmentOf({ selectors: [{ name: 'a', source: '', syntax: 'constructor' }] }),
    'its syntax for a selector is not valid',
  ],
  ['with a negative expiry', fragmentOf({ ...good, channel: { ttlSeconds: -1 } }), 'its expiry time is not valid'],
  [
    'with too many selectors',
    fragmentOf({ selectors: Array(51).fill(good.selectors[0]) }),
    'it has more than 50 selectors',
  ],
];

for (const [kind, fragment, reason] of REFUSED) {
  pageTest(`a link ${kind} gets a message and the default`, { fragment }, async (page) => {
    await shows(
      page.getByRole('alert'),
      `This link could not be opened: ${reason}. The default example is shown instead.`,
    );
    assert.deepEqual(await gridRows(page), DEFAULT_ROWS);
  });
}
