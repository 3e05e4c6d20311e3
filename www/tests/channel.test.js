import assert from 'node:assert/strict';
import { counts, lane, send, tallies, twoKinds } from './support/channel.js';
import { button, checked, editor, eventually, openExample, pageTest, region, shows, showView } from './support/page.js';

pageTest(
  'the unmatched wait until a consumer is added, and again once it is removed',
  { workspace: twoKinds({}) },
  async (page) => {
    await send(page, 2);
    await eventually(() => counts(page), 'Sent 2, Waiting 1, In flight 0, Done 1, Dead 0, Drop rate 0%');
    await shows(region(page, 'Unmatched').getByRole('listitem'), '2 waiting');
    await button(page, 'Add consumer').click();
    await editor(page, 'Selector consumer-2').fill("kind = 'b'");
    await button(page, 'Apply consumer-2').click();
    await shows(tallies(page, 'consumer-2'), '0 waiting\n1 done');
    await button(page, 'Remove consumer a').click();
    await send(page, 2);
    await shows(tallies(page, 'consumer-2'), '0 waiting\n2 done');
    await shows(region(page, 'Unmatched').getByRole('listitem'), '3 waiting');
  },
);

pageTest(
  'the unmatched expire into dead letters, which can be sent again',
  { workspace: twoKinds({ ttlSeconds: 1 }) },
  async (page) => {
    await send(page, 2);
    await eventually(() => counts(page), 'Sent 2, Waiting 0, In flight 0, Done 1, Dead 1, Drop rate 50%');
    await shows(region(page, 'Dead letters').getByRole('listitem'), '2 dead, expired');
    await editor(page, 'Selector a').fill('TRUE');
    await button(page, 'Apply a').click();
    await button(page, 'Send again').press('Enter');
    await shows(tallies(page, 'a'), '0 waiting\n2 done');
    await shows(region(page, 'Dead letters').getByRole('listitem'), '');
    await eventually(() => counts(page), 'Sent 2, Waiting 0, In flight 0, Done 2, Dead 0, Drop rate 0%');
    assert.equal(await page.evaluate(() => document.activeElement.textContent), 'Send again');
  },
);

pageTest('a failing continuous consumer dead-letters, and does not halt', { workspace: twoKinds({}) }, async (page) => {
  await page.getByLabel('Fail a').check();
  await send(page, 1);
  await shows(region(page, 'Dead letters').getByRole('listitem'), '1 dead, failed 3 times');
  await shows(page.locator('.halt'), '');
  await button(page, 'Clear').click();
  await eventually(() => counts(page), 'Sent 1, Waiting 0, In flight 0, Done 0, Dead 0, Discarded 1, Drop rate 100%');
  await shows(region(page, 'Dead letters').getByRole('listitem'), '');
});

pageTest('a failure halts only its own lane, until a retry or a skip', {}, async (page) => {
  await openExample(page, 'Two systems, in order');
  await showView(page, 'Channel');
  await page.getByLabel('Fail crm A-1').check();
  await send(page, 6);
  await shows(page.locator('.halt p'), 'Halted at message 2. 1 behind it.');
  await shows(tallies(page, 'erp'), '0 waiting\n2 done');
  await shows(tallies(page, 'crm'), '1 waiting\n2 done\n3 failed attempts');
  await shows(lane(page, 'crm A-1').locator('.chip'), '5 waiting\n2 halted, failed 3 times');

  await button(page, 'Skip crm A-1').click();
  await shows(region(page, 'Dead letters').getByRole('listitem'), '2 dead, failed 3 times');
  await shows(page.locator('.halt p'), 'Halted at message 5. 0 behind it.');

  await page.getByLabel('Fail crm A-1').uncheck();
  await button(page, 'Retry crm A-1').click();
  await eventually(() => counts(page), 'Sent 6, Waiting 0, In flight 0, Done 5, Dead 1, Drop rate 16.7%');
});

pageTest('a consumer that is made sequential owns its messages', { workspace: twoKinds({}) }, async (page) => {
  await button(page, 'Add consumer').click();
  await page.getByLabel('Ordering of a').selectOption({ label: 'Sequential' });
  await page.getByLabel('Fail a').check();
  await send(page, 4);
  await shows(page.locator('.halt p'), 'Halted at message 1. 1 behind it.');
  await shows(tallies(page, 'consumer-2'), '0 waiting\n2 done');
});

pageTest('a topic copies to every match, and drops the rest', {}, async (page) => {
  await openExample(page, 'Failed logins (SNS)');
  await showView(page, 'Channel');
  await send(page, 6);
  await eventually(
    () => counts(page),
    'Published 6, Copies 8, Waiting 0, In flight 0, Done 8, Dead 0, Drop rate 33.3%',
  );
  await shows(region(page, 'Unmatched').getByRole('listitem'), '6 dropped\n2 dropped');
  await page.getByRole('radio', { name: 'Queue' }).check();
  await eventually(() => counts(page), /^Sent 0,/);
});

pageTest(
  'a stream runs until it is stopped, and Reset empties the channel',
  { workspace: twoKinds({}) },
  async (page) => {
    await page.getByLabel('Messages a second').fill('30');
    await button(page, 'Stream').click();
    await eventually(() => counts(page), /^Sent \d\d+,/);
    await button(page, 'Stop').click();
    const [sent] = (await counts(page)).split(',');
    await eventually(() => counts(page), /In flight 0/);
    assert.equal((await counts(page)).split(',')[0], sent);
    await button(page, 'Reset').click();
    await eventually(() => counts(page), /^Sent 0, Waiting 0/);
  },
);

const schema = JSON.stringify({ type: 'object', properties: { kind: { enum: ['a', 'b'] } }, required: ['kind'] });

pageTest(
  'a gap that is closed under Check drains the waiting messages',
  { workspace: { ...twoKinds({}), schema } },
  async (page) => {
    await send(page, 2);
    await showView(page, 'Check');
    await checked(page);
    await button(page, 'Add as consumer').click();
    await showView(page, 'Channel');
    await shows(tallies(page, 'gap'), '0 waiting\n1 done');
  },
);

const unwanted = { view: 'channel', selectors: [], messages: '{}' };

pageTest('a full queue says so, until it is reset', { workspace: unwanted }, async (page) => {
  await button(page, 'Send one').evaluate((sender) => {
    for (let sent = 0; sent <= 2000; sent++) sender.click();
  });
  await shows(page.getByRole('alert'), /^A queue is full, with 2,000 messages/);
  await eventually(() => counts(page), /^Sent 2,000, Waiting 2,000/);
  await button(page, 'Reset').click();
  await shows(page.getByRole('alert'), '');
});
