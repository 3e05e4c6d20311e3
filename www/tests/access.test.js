import assert from 'node:assert/strict';
import axe from 'axe-core';
import { button, checked, editor, eventually, openExample, pageTest, region, shows, showView } from './support/page.js';

async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
  );
  assert.deepEqual(found, []);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width);
}

const SCREENS = {
  light: { colorScheme: 'light' },
  dark: { colorScheme: 'dark' },
  'phone width': { viewport: { width: 360, height: 740 } },
};

for (const [name, options] of Object.entries(SCREENS)) {
  pageTest(
    `axe passes every view, and none scrolls sideways: ${name}`,
    { ...options, reducedMotion: 'reduce' },
    async (page) => {
      await assertAccessible(page);
      await showView(page, 'Check');
      await checked(page);
      await assertAccessible(page);

      await showView(page, 'Try');
      await button(page, 'Bytecode of americas').click();
      await editor(page, 'Messages').fill('{"region":"EU","amount":1}\n{oops}');
      await editor(page, 'Selector eu-small').fill('amount = NULL');
      await editor(page, 'Selector eu-large').fill("amount != 1 OR region = 'EU' ");
      await page.keyboard.type('a');
      await page.getByRole('listbox').waitFor();
      await assertAccessible(page);
      await button(page, 'Fix').first().click();
      await assertAccessible(page);
      await button(page, 'Copy as code').click();
      await page.getByText('Copied to the clipboard.').waitFor();
      await assertAccessible(page);
      await button(page, 'Close').click();

      await button(page, 'Syntax').click();
      await assertAccessible(page);
      await button(page, 'Close').click();

      await button(page, 'Examples').click();
      await assertAccessible(page);
      await button(page, 'Close').click();
      await openExample(page, 'From JMS to SNS');
      await checked(page);
      await assertAccessible(page);
      await openExample(page, 'Shop webhooks');
      for (const view of ['Check', 'Try']) {
        await showView(page, view);
        await (view === 'Try' ? page.getByRole('tree').waitFor() : checked(page));
        await assertAccessible(page);
      }

      await openExample(page, 'Two systems, in order');
      await showView(page, 'Channel');
      await page.getByLabel('Fail erp').check();
      for (let sent = 0; sent < 4; sent++) await button(page, 'Send one').click();
      await button(page, 'Retry erp').waitFor();
      await button(page, 'Remove consumer crm').click();
      await button(page, 'Send one').click();
      await editor(page, 'Selector erp').fill('a = 1');
      await assertAccessible(page);
      await button(page, 'Read messages of erp').click();
      await page.getByRole('dialog').locator('summary').first().click();
      await assertAccessible(page);
    },
  );
}

const focusedName = (page) =>
  page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);

async function tabTo(page, name, key = 'Tab') {
  for (let presses = 0; presses < 60 && (await focusedName(page)) !== name; presses++) await page.keyboard.press(key);
  assert.equal(await focusedName(page), name);
}

pageTest('the keyboard alone reaches every view, and no editor traps it', {}, async (page) => {
  await tabTo(page, 'Messages against selectors');
  for (const key of ['ArrowDown', 'ArrowRight', 'ArrowRight']) await page.keyboard.press(key);
  await shows(region(page, 'Explanation'), /^americas matches message 5/);

  await tabTo(page, 'Try', 'Shift+Tab');
  await page.keyboard.press('ArrowRight');
  await button(page, 'Send one').waitFor();
  await tabTo(page, 'Skip the editors');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Tab');
  assert.equal(await focusedName(page), 'Add consumer');
  await tabTo(page, 'Send one');
  await page.keyboard.press('Enter');
  await shows(region(page, 'Consumer eu-large'), /1 done/);

  await tabTo(page, 'Channel', 'Shift+Tab');
  await page.keyboard.press('ArrowRight');
  await checked(page);
  await tabTo(page, 'Add as consumer');
  await page.keyboard.press('Enter');
  await shows(region(page, 'Coverage').getByRole('heading'), 'Coverage: Proved');
  assert.equal(await focusedName(page), 'Coverage');

  await tabTo(page, 'Share', 'Shift+Tab');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor();
  await page.keyboard.press('Escape');
  await eventually(() => focusedName(page), 'Share');
});

pageTest(
  'the theme follows the system until it is switched, and is then kept',
  { colorScheme: 'dark' },
  async (page) => {
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const dark = await background();
    await button(page, 'Dark theme').click();
    const light = await background();
    assert.notEqual(light, dark);
    await page.reload();
    await page.getByRole('tabpanel').waitFor();
    assert.equal(await background(), light);
    await button(page, 'Dark theme').click();
    await page.emulateMedia({ colorScheme: 'light' });
    await eventually(background, light);
  },
);
