// No ordinary edit loses a message of a running channel, or sends it elsewhere.
import assert from 'node:assert/strict';
import { counts, lane, send, tallies, twoKinds } from './support/channel.js';
import { jsonLines } from './support/link.js';
import { button, editor, eventually, pageTest, region, shows, showView } from './support/page.js';

const channel = (kind, selectors, messages, ttlSeconds = 0) => ({
  workspace: { view: 'channel', selectors, messages: jsonLines(messages), channel: { kind, ttlSeconds } },
});

/** Sends in one turn, so that no handler ends on the way. */
const burst = (page, count) =>
  button(page, 'Send one').evaluate((sender, times) => {
    for (let sent = 0; sent < times; sent++) sender.click();
  }, count);

async function halt(page, name, count) {
  await page.getByLabel(`Fail ${name}`, { exact: true }).check();
  await burst(page, count);
  await button(page, `Retry ${name}`).waitFor();
}

const ordered = [{ name: 'a', source: "kind = 'a'", sequential: true }];

pageTest(
  "a removed subscriber's copies are counted as discarded, and Undo brings all back",
  channel('topic', ordered, [{ kind: 'a' }]),
  async (page) => {
    await halt(page, 'a', 4);
    await button(page, 'Skip a').click();
    await shows(page.locator('.halt p'), 'Halted at message 2. 2 behind it.');
    await button(page, 'Remove consumer a').click();
    await eventually(
      () => counts(page),
      'Published 4, Copies 4, Waiting 0, In flight 0, Done 0, Dead 1, Discarded 3, Drop rate 0%',
    );
    await button(page, 'Undo').click();
    await eventually(() => counts(page), 'Published 4, Copies 4, Waiting 3, In flight 0, Done 0, Dead 1, Drop rate 0%');
    await shows(page.locator('.halt p'), 'Halted at message 2. 2 behind it.');
    await shows(tallies(page, 'a'), '2 waiting\n0 done\n6 failed attempts');
  },
);

pageTest(
  'a selector that is being typed does not run until it is applied',
  channel('topic', [{ name: 'a', source: 'cost < 100' }], [{ cost: 5 }, { cost: 500 }]),
  async (page) => {
    await send(page, 2);
    for (const text of ['cost < 100 AND', 'cost < 100 AND cost', '']) {
      await editor(page, 'Selector a').fill(text);
      await send(page, 2);
    }
    await showView(page, 'Try');
    await editor(page, 'Selector a').fill('cost > 100');
    await showView(page, 'Channel');
    await shows(region(page, 'Consumer a').locator('.apply p'), /^The channel still runs the earlier text/);
    await send(page, 2);
    await eventually(() => counts(page), /^Published 10, Copies 5, .* Drop rate 50%/);

    await editor(page, 'Selector a').press('ControlOrMeta+Enter');
    await shows(page.locator('.apply'), '');
    await send(page, 1);
    await eventually(() => counts(page), /^Published 11, Copies 5,/);
  },
);

pageTest('a new consumer takes nothing until its selector is applied', { workspace: twoKinds({}) }, async (page) => {
  await send(page, 4);
  await button(page, 'Add consumer').click();
  await shows(region(page, 'Consumer consumer-2').locator('.apply p'), /^It takes nothing yet/);
  await eventually(() => counts(page), 'Sent 4, Waiting 2, In flight 0, Done 2, Dead 0, Drop rate 0%');
  await button(page, 'Apply to consumer consumer-2').click();
  await eventually(() => counts(page), /Done 4/);
});

pageTest(
  'an edit lifts no halt',
  channel('queue', [...ordered, { name: 'b', source: '' }], [{ kind: 'a' }]),
  async (page) => {
    await halt(page, 'a', 3);
    await editor(page, 'Selector a').press('End');
    await page.keyboard.type(' ');
    await page.keyboard.press('ControlOrMeta+Enter');
    await shows(region(page, 'Consumer a').locator('.apply p'), /Retry or skip its halted message first/);
    assert.ok(await page.getByLabel('Ordering of a').isDisabled());
    await shows(page.locator('.halt p'), 'Halted at message 1. 2 behind it.');
    await shows(tallies(page, 'b'), '0 waiting\n0 done');
  },
);

pageTest(
  'a consumer that is changed again and again keeps to its three handlers',
  channel('queue', [{ name: 'a', source: 'n = 1' }], [{ n: 1 }]),
  async (page) => {
    await burst(page, 200);
    for (let edit = 2; edit < 7; edit++) {
      await editor(page, 'Selector a').fill(`n < ${edit}`);
      await page.keyboard.press('ControlOrMeta+Enter');
      await shows(page.locator('.apply'), '');
      assert.match(await counts(page), /In flight [0-3],/);
    }
    await eventually(() => counts(page), /Done \d\d/);
  },
);

pageTest(
  'Undo brings back a channel that was reset, changed in kind, or replaced by an example',
  { workspace: twoKinds({}) },
  async (page) => {
    await send(page, 2);
    const before = 'Sent 2, Waiting 1, In flight 0, Done 1, Dead 0, Drop rate 0%';
    for (const empty of [
      () => button(page, 'Reset').click(),
      () => page.getByRole('radio', { name: 'Topic' }).check(),
      async () => {
        await button(page, 'Examples').click();
        await page.getByRole('button', { name: 'Shop webhooks' }).click();
      },
    ]) {
      await eventually(() => counts(page), before);
      await empty();
      await eventually(() => counts(page), /^\w+ 0,/);
      await button(page, 'Undo').click();
    }
    await eventually(() => counts(page), before);

    await button(page, 'Reset').click();
    await send(page, 1);
    for (const expected of [before, /^Sent 1,/]) {
      await button(page, 'Undo').press('Enter');
      await eventually(() => counts(page), expected);
      assert.equal(await page.evaluate(() => document.activeElement.id), 'view');
    }
  },
);

pageTest(
  'a topic counts the copies that a full queue refuses',
  channel('topic', ordered, [{ kind: 'a' }]),
  async (page) => {
    await halt(page, 'a', 1);
    await burst(page, 2001);
    await eventually(
      () => counts(page),
      'Published 2,002, Copies 2,002, Waiting 2,000, In flight 0, Done 0, Dead 0, Refused 2, Drop rate 0%',
    );
  },
);

const customers = Array.from({ length: 10 }, (_, at) => ({ customer: `customer-${101 + at}`, order: { total: at } }));
const byCustomer = channel('queue', [{ name: 'a', source: '', sequential: true, orderBy: 'customer' }], customers);

pageTest('lanes have their whole names, busy ones come first, and the rest open', byCustomer, async (page) => {
  const keys = page.locator('.lane-key');
  await button(page, 'and 4 more lanes').click();
  await shows(keys, customers.map(({ customer }) => customer).join('\n'));
  assert.ok(
    await keys.evaluateAll((all) => all.every((key) => key.scrollWidth <= key.clientWidth && key.offsetHeight < 24)),
  );
  await button(page, 'Show fewer').click();
  await editor(page, 'Messages').fill(jsonLines([customers[9], ...customers.slice(0, 9)].reverse()));
  await burst(page, 9);
  await eventually(() => counts(page), /Done 9/);
  assert.equal(await lane(page, 'a customer-110').count(), 0);
  await burst(page, 1);
  await lane(page, 'a customer-110').waitFor();
});

pageTest("a message's headers and body can be read", { workspace: twoKinds({}) }, async (page) => {
  await page.getByLabel('Fail a').check();
  await send(page, 2);
  await region(page, 'Dead letters')
    .getByRole('button', { name: /^1 dead/ })
    .click();
  await page.getByRole('treeitem', { name: 'detail' }).click();
  await shows(page.getByRole('treeitem'), 'kind: "a"\ndetail: \nnested: true');
  await page.keyboard.press('Escape');
  await button(page, 'Read unmatched messages').press('Enter');
  await shows(page.getByRole('treeitem'), 'kind: "b"');
});

pageTest('a double click on Skip skips one message, and ticks nothing', byCustomer, async (page) => {
  await halt(page, 'a customer-101', 1);
  await button(page, 'Skip a customer-101').dblclick();
  await eventually(() => counts(page), /Dead 1/);
  assert.equal(await page.locator('.switch :checked').count(), 1);
  await button(page, 'Send one').dblclick();
  await eventually(() => counts(page), /^Sent 3/);
});
