// Controls do what they seem to, once, and what they lose can be had back.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { test } from 'node:test';
import { button, checked, editor, eventually, isInSight, pageTest, region, shows, showView } from './support/page.js';

const names = (page) => page.locator('[role="columnheader"] .label');

pageTest('a double click removes one selector, and Undo goes back through several', {}, async (page) => {
  await button(page, 'Remove eu-large').dblclick();
  await shows(names(page), 'eu-small\namericas');
  await button(page, 'Remove americas').click();
  for (const expected of ['eu-small\namericas', 'eu-large\neu-small\namericas']) {
    await button(page, 'Undo').click();
    await shows(names(page), expected);
  }
});

pageTest('Enter after a whole word starts a line, and Tab or an arrow takes a suggestion', {}, async (page) => {
  const source = editor(page, 'Selector americas');
  const type = async (text, ...keys) => {
    await page.keyboard.type(text);
    await page.getByRole('listbox').waitFor();
    // The list ignores keys for a moment after it opens.
    await page.waitForTimeout(200);
    for (const key of keys) await page.keyboard.press(key);
  };
  await source.fill('a = 1 ');
  await type('AND', 'Enter');
  await type('amo', 'Tab');
  await type(' > 1 OR reg', 'ArrowDown', 'Enter');
  await shows(source.locator('.cm-line'), 'a = 1 AND\namount > 1 OR region');
});

pageTest('looking through the examples changes nothing', {}, async (page) => {
  await editor(page, 'Selector americas').fill('mine = 1');
  await button(page, 'Examples').press('Enter');
  for (const key of ['Tab', 'ArrowDown', 'Tab', 'ArrowDown', 'Escape']) await page.keyboard.press(key);
  await shows(editor(page, 'Selector americas'), 'mine = 1');
});

pageTest('an editor keeps its undo history while it is out of sight', {}, async (page) => {
  await editor(page, 'Messages').fill('{"mine": 1}');
  await showView(page, 'Check');
  await editor(page, 'Schema').fill('{}');
  await showView(page, 'Try');
  await editor(page, 'Messages').press('ControlOrMeta+z');
  await shows(editor(page, 'Messages'), /APAC/);
  await showView(page, 'Check');
  await editor(page, 'Schema').press('ControlOrMeta+z');
  await shows(editor(page, 'Schema'), /APAC/);
});

pageTest('every bad line can be seen', {}, async (page) => {
  await editor(page, 'Messages').fill('x\n'.repeat(9));
  await button(page, 'and 5 more').click();
  await button(page, 'Line 9').waitFor();
});

pageTest(
  "on a low screen, the last card's error and its Fix come into sight",
  { viewport: { width: 1366, height: 650 } },
  async (page) => {
    await button(page, 'Add selector').click();
    await editor(page, 'Selector consumer-4').and(page.locator(':focus')).waitFor();
    await page.keyboard.type('a = NULL ');
    await eventually(() => isInSight(button(page, 'Fix')), true);
  },
);

const longNames = ['consumer-1', 'warehouse-audit-trail'].map((name) => ({ name, source: 'n > 100' }));

pageTest(
  'on a phone, names are whole and a tap brings the reason into sight',
  { viewport: { width: 360, height: 640 }, workspace: { selectors: longNames, messages: '{"n": 1}\n'.repeat(20) } },
  async (page) => {
    const areWhole = (all) =>
      all.every((name) => name.scrollWidth <= name.clientWidth && name.scrollHeight <= name.clientHeight + 1);
    assert.ok(await names(page).evaluateAll(areWhole));
    assert.ok(await page.locator('input.name').evaluateAll(areWhole));
    await page.getByRole('gridcell').first().click();
    await eventually(() => isInSight(region(page, 'Explanation').locator('.reason')), true);
  },
);

pageTest("a view's code is fetched when it is opened", {}, async (page) => {
  const fetched = () =>
    page.evaluate(() =>
      performance.getEntriesByType('resource').flatMap(({ name }) => /\w+(?=-view-)/.exec(name) ?? []),
    );
  assert.deepEqual([await fetched(), page.workers().length], [['try'], 0]);
  await showView(page, 'Translate');
  await checked(page);
  assert.deepEqual(await fetched(), ['try', 'translate']);
});

test('npm start refuses a busy port before it builds anything', async (context) => {
  const taken = createServer().listen(0, 'localhost');
  context.after(() => taken.close());
  await once(taken, 'listening');
  const env = { ...process.env, PORT: taken.address().port };
  const { status, stdout, stderr } = spawnSync(process.execPath, ['scripts/www.js', 'serve'], {
    cwd: new URL('../..', import.meta.url),
    env,
    encoding: 'utf8',
  });
  assert.deepEqual([status, stdout], [1, '']);
  assert.match(stderr, /^.*port \d+ is in use; set PORT to another.*\n$/);
});
