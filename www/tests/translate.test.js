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
  await shows(partners, /Only the translation matches/);
  await button(partners, 'Copy').click();
  await eventually(() => page.evaluate(() => navigator.clipboard.readText()), /^{"channel": \[{"prefix": "partner-"}]/);
  await button(partners, 'Add as selector').click();
  await shows(verdicts(page), /partners-sns: proved the same$/);
  await button(partners, 'Add as message').click();
  await button(page, 'Show in Try').click();
  await eventually(async () => (await gridRows(page)).slice(3), ['false false true true']);
  await shows(region(page, 'Explanation'), /^partners does not match message 4/);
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

const translating = (to, selector, rest) => ({
  version: 2,
  workspace: { view: 'translate', translation: { to }, selectors: [{ name: 'a', ...selector }], ...rest },
});
const ofStrings = JSON.stringify({ properties: { x: { type: 'string' } } });

pageTest(
  'a sample on which a proved translation differs is named',
  translating('sns', { source: "x = 'a'" }, { schema: ofStrings, messages: '{"x": "a"}\n{"x": ["a"]}' }),
  async (page) => {
    await shows(verdicts(page), 'a: proved the same');
    await shows(
      region(page, 'Messages ruled out').getByRole('listitem'),
      /^Message 2: .* Only one of a and its translation matches it\.$/,
    );
    await editor(page, 'Schema').fill('{"properties": {"x": false}, "required": ["x"]}');
    await shows(page.getByRole('alert'), /could not finish: no message is valid/);
    await shows(verdicts(page), '');
  },
);

pageTest(
  'a proof says how the message must move',
  translating('jms', { syntax: 'where', source: "x = 'a'" }),
  async (page) => {
    await shows(region(page, 'Translation of a'), /proved the same.*once the event's members are sent as headers/);
  },
);
