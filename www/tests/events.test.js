// Nested events: reading them, adding conditions from them, and completing their paths.
import assert from 'node:assert/strict';
import webhooks from '@octokit/webhooks-examples' with { type: 'json' };
import {
  button,
  editor,
  eventually,
  gridRows,
  isInSight,
  openExample,
  pageTest,
  region,
  shows,
} from './support/page.js';

const item = (page, name) => page.getByRole('treeitem', { name });
const marked = (page) => page.locator('.is-read .entry');
const event = { type: 'paid', order: { total: 7, tags: ['new'], lines: [{ sku: 'A' }, { sku: 'B' }] } };
const opening = (syntax, source, message = event) => ({
  version: 2,
  workspace: { selectors: [{ name: 'a', syntax, source }], messages: JSON.stringify(message) },
});

pageTest('the values that the picked selector reads are marked', {}, async (page) => {
  await openExample(page, 'Shop webhooks');
  await shows(marked(page), 'type: "order.created"\ncountry: "FR"');
  await page.getByRole('row').nth(1).getByRole('gridcell').nth(2).click();
  await shows(marked(page), 'sku: "TEA-12"\nsku: "CUP-3"');
  await shows(page.getByRole('rowheader').first(), /^1type: "order.paid" country: "CH" tags: \["trade"\] total: 730/);
});

pageTest(
  'a click on a value adds a condition, until Undo',
  opening('where', "type = 'paid' OR type = 'sent'"),
  async (page) => {
    for (const name of ['order', 'lines', /^1:/, 'sku']) await item(page, name).click();
    await shows(editor(page, 'Selector a'), "(type = 'paid' OR type = 'sent') AND 'B' IN order.lines[*].sku");
    await eventually(() => gridRows(page), ['true']);
    await button(page, 'Undo').click();
    await shows(editor(page, 'Selector a'), "type = 'paid' OR type = 'sent'");
  },
);

pageTest(
  'the keyboard opens the tree and adds a condition to a pattern',
  opening('eventbridge', '{"type": ["paid"]}'),
  async (page) => {
    await page.getByRole('tree').focus();
    for (const key of ['ArrowDown', 'ArrowRight', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
    await eventually(async () => JSON.parse(await editor(page, 'Selector a').textContent()), {
      type: ['paid'],
      order: { total: [7] },
    });
    await shows(marked(page), 'type: "paid"\ntotal: 7');
  },
);

const pullRequest = webhooks.find(({ name }) => name === 'pull_request').examples[3];

pageTest('a value deep in a pasted webhook is found, and gets a selector of its own', {}, async (page) => {
  assert.ok(JSON.stringify(pullRequest).length > 20_000);
  await editor(page, 'Messages').fill(JSON.stringify(pullRequest, null, 2));
  await eventually(() => page.getByRole('treeitem').count(), Object.keys(pullRequest).length);
  await page.getByLabel('Find a key or a value').fill('sender.login');
  await shows(page.getByRole('treeitem'), /^sender: \nlogin: "\w+"$/);
  await page.getByLabel('Find a key or a value').fill('MASTER');
  await item(page, /^ref: "master"/).click();
  await shows(editor(page, 'Selector ref'), "pull_request.base.ref = 'master'");
  await page.getByLabel('Find a key or a value').fill('');
  await eventually(() => isInSight(marked(page)), true);
  await shows(region(page, 'Explanation').getByRole('heading'), 'ref matches message 1');
});

pageTest(
  'a long list shows its start, its marked items, and the rest when asked',
  opening('where', 'list[250] = 1', { list: Array(300).fill(0) }),
  async (page) => {
    await shows(marked(page), '250: 0');
    await item(page, 'and 199 more').click();
    await item(page, 'and 99 more').waitFor();
  },
);

const COMPLETIONS = [
  [
    'where',
    '',
    [
      ['order.to', 'order.total'],
      [' = 7 AND ANY line IN order.li', 'order.lines'],
      [' sat', 'SATISFIES'],
      [' line.s', 'line.sku'],
      [" = 'B", "'B'"],
      [' en', 'END'],
    ],
    "order.total = 7 AND ANY line IN order.lines SATISFIES line.sku = 'B' END",
    'AND ANY IN SATISFIES END',
  ],
  [
    'eventbridge',
    '',
    [
      ['{"ord', '"order"'],
      [':{"li', '"lines"'],
      [':{"s', '"sku"'],
      [':["A', '"A"'],
    ],
    '{"order":{"lines":{"sku":["A"]}}}',
    '',
  ],
  [
    'pubsub',
    '',
    [
      ['NO', 'NOT'],
      [' attributes.ty', 'attributes.type'],
      [' != "p', '"paid"'],
    ],
    'NOT attributes.type != "paid"',
    'NOT',
  ],
];

for (const [syntax, source, steps, text, keywords] of COMPLETIONS) {
  pageTest(`completes and colours ${syntax}`, opening(syntax, source), async (page) => {
    await editor(page, 'Selector a').click();
    for (const [typed, label] of steps) {
      await page.keyboard.type(typed);
      await page.locator('.cm-completionLabel').getByText(label, { exact: true }).click();
    }
    await shows(editor(page, 'Selector a'), text);
    await eventually(() => gridRows(page), ['true']);
    const words = await editor(page, 'Selector a').locator('.token-keyword').allTextContents();
    assert.equal(words.filter((word) => /\w/.test(word)).join(' '), keywords);
  });
}

pageTest(
  'a topic pattern is coloured by its own wildcards, and completed',
  opening('mqtt-topic', 'a/+/*/#', { topic: 'plant/door' }),
  async (page) => {
    await shows(editor(page, 'Selector a').locator('.token-keyword'), '+\n#');
    await editor(page, 'Selector a').fill('');
    await page.keyboard.type('pl');
    await page.locator('.cm-completionLabel').getByText('plant/door').click();
    await eventually(() => gridRows(page), ['true']);
  },
);

pageTest(
  "Fix makes the library's own edit, in any syntax",
  opening('pubsub', 'attributes.type == "paid"'),
  async (page) => {
    await button(page, 'Fix').click();
    await shows(editor(page, 'Selector a'), 'attributes.type = "paid"');
  },
);
