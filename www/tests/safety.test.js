import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launchChromium } from '../../pkg-tests/support/browser.js';
import { awkwardWorkspace, NAMES } from './support/awkward.js';
import { button, checked, editor, pageTest, region, shows, showView } from './support/page.js';
import { serveDist } from './support/server.js';

pageTest("users' text stays text in every view", { workspace: awkwardWorkspace }, async (page) => {
  const assertNoMarkup = async () => assert.equal(await page.locator('img[src], body script').count(), 0);
  await shows(page.locator('[role="columnheader"] .label'), NAMES.join('\n'));
  await button(page, `Bytecode of ${NAMES[0]}`).click();
  await shows(page.locator('.bytecode'), /<\/script><img/);
  await assertNoMarkup();

  await showView(page, 'Channel');
  await button(page, 'Send one').click();
  await shows(region(page, `Consumer ${NAMES[0]}`), /1 done.*<\/script><img/);
  await assertNoMarkup();

  await showView(page, 'Check');
  await checked(page);
  await shows(region(page, 'Drawing of <b>'), /<img src=x>/);
  await editor(page, 'Selector 1').fill('{"x-<img src=x>": 1}');
  await shows(page.locator('.problem').last(), /x-<img src=x> is ignored/);
  await assertNoMarkup();

  await showView(page, 'Translate');
  await page.getByLabel('Translate to').selectOption('Where');
  await shows(page.locator('.listing'), /<\/script><img/);
  await assertNoMarkup();
});

test('says what to do under a policy that forbids WebAssembly', async (context) => {
  const [browser, site] = await Promise.all([launchChromium(), serveDist("script-src 'self'")]);
  context.after(() => browser.close().finally(site.close));
  const page = await browser.newPage();
  await page.goto(site.url);
  await shows(page.getByRole('alert'), /add 'wasm-unsafe-eval' to script-src/);
});
