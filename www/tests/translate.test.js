import assert from 'node:assert/strict';
import {
  button,
  checked,
  editor,
  eventually,
  gridRows,
  openExample,
  pageTest,
  region,
  shows,
  showView,
  verdicts,
} from './support/page.js';

pageTest('each translation has its verdict, and a witness shows the difference in Try', {}, async (page) => {
  await openExample(page, 'From JMS to SNS');
  await shows(verdicts(page), 'large-eu: proved the same\npartners: different\nbulk: not possible in SNS');
  await shows(region(page, 'Translation of bulk'), /In amount \/ quantity < 2: /);
  const partners = region(page, 'Translation of partners');
  await shows(partners, /Only the translation takes/);
  await button(partners, 'Copy').click();
  await eventually(() => page.evaluate(() => navigator.clipboard.readText()), /^{"channel": \[{"prefix": "partner-"}]/);
  await button(partners, 'Add as selector').click();
  await shows(verdicts(page), /partners-sns: proved the same$/);
  await button(partners, 'Add as message').click();
  await button(page, 'Show in Try').click();
  await eventually(async () => (await gridRows(page)).slice(3), ['false false true true']);
  await shows(region(page, 'Explanation'), /^partners does not take message 4/);
});

pageTest('a narrower schema gives the proof that the example promises', {}, async (page) => {
  await openExample(page, 'From JMS to SNS');
  await checked(page);
  const schema = { properties: { channel: { type: 'string' }, coupon: { type: 'string' } }, required: ['channel'] };
  await editor(page, 'Schema').fill(JSON.stringify(schema));
  await shows(verdicts(page).nth(1), 'partners: proved the same');
});

pageTest('headers move under a path, and any selector becomes SQL', {}, async (page) => {
  await showView(page, 'Translate');
  await page.getByLabel('Translate to').selectOption('EventBridge');
  await page.getByLabel('with the headers under').fill('detail');
  await shows(region(page, 'americas in EventBridge'), /^{"detail": {"region": \[/);
  await page.getByLabel('Translate to').selectOption('PostgreSQL');
  await shows(region(page, 'americas in PostgreSQL'), /jsonb.*\$1/);
  await shows(region(page, 'Parameters of americas'), /LATAM/);
  assert.equal(await page.locator('.seal').count(), 0);
});
