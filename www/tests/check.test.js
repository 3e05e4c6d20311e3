import assert from 'node:assert/strict';
import { drawing, workspace } from './support/check.js';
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

pageTest('finds the APAC gap in a worker, draws it, and closes it in one click', {}, async (page) => {
  await showView(page, 'Check');
  await shows(verdicts(page), 'Coverage: 1 gap\nExclusivity: Proved');
  assert.equal(page.workers().length, 1);
  await eventually(
    () => drawing(page, 'region'),
    [
      'region|EU|UK|US|LATAM|APAC',
      'eu-large|some|some|none|none|none',
      'eu-small|some|some|none|none|none',
      'americas|none|none|all|all|none',
      'Gap|none|none|none|none|all',
      'Overlap|none|none|none|none|none',
    ],
  );
  await button(page, 'Add as consumer').click();
  await shows(editor(page, 'Selector gap'), "region = 'APAC'");
  await shows(verdicts(page), 'Coverage: Proved\nExclusivity: Proved');
});

pageTest('draws a number line, and turns a witness into a message', {}, async (page) => {
  await openExample(page, 'Order-cost bands');
  await showView(page, 'Check');
  await eventually(
    () => drawing(page, 'orderCost'),
    [
      'orderCost|0|between 0 and 100|100|between 100 and 1000|1000|above 1000',
      'small|all|all|none|none|none|none',
      'medium|none|none|none|all|all|none',
      'large|none|none|none|none|all|all',
      'Gap|none|none|all|none|none|none',
      'Overlap|none|none|none|none|all|none',
    ],
  );
  await button(region(page, 'Exclusivity'), 'Add as message').click();
  await button(page, 'Show in Try').click();
  await eventually(async () => (await gridRows(page)).slice(6), ['false true true']);
  await shows(region(page, 'Explanation'), /^medium matches message 7.*orderCost: 1000/);

  await showView(page, 'Check');
  await editor(page, 'Selector medium').fill('orderCost >= 100 AND orderCost < 1000');
  await shows(verdicts(page), 'Coverage: Proved\nExclusivity: Proved');
});

const integers = workspace({ low: '-5 >= n OR n <= 4', high: 'n >= 5' }, { n: { type: 'integer' } }, []);

pageTest(
  'a line knows that no integer lies between 4 and 5, and that a header may be absent',
  { workspace: integers },
  async (page) => {
    await checked(page);
    const rows = await drawing(page, 'n');
    assert.equal(
      rows[0],
      'n|below -5|-5|between -5 and 4|4|between 4 and 5, which the schema rules out|5|above 5|absent',
    );
    assert.equal(rows[3], 'Gap|none|none|none|none|none|none|none|all');
  },
);

pageTest(
  'the schema can be inferred, broken and edited',
  { workspace: workspace({ a: "kind = 'a'", z: "kind = 'z'" }) },
  async (page) => {
    await checked(page);
    assert.deepEqual(
      (await drawing(page, 'kind')).filter((_, at) => at % 3 === 0),
      ['kind|a|z|other|absent', 'Gap|none|none|all|all'],
    );
    await button(page, 'Infer').click();
    await shows(editor(page, 'Schema'), /"enum": \["a", "z"\]/);
    await shows(verdicts(page), 'Coverage: Proved\nExclusivity: Proved');

    await editor(page, 'Schema').fill('{\n"type": object }');
    await shows(region(page, 'Schema').locator('.problem'), 'error: Line 2: expected a value, found object');
    await shows(verdicts(page), '');
    await editor(page, 'Schema').fill('{"properties": {"kind": {"type": "text"}}}');
    await shows(region(page, 'Schema').locator('.problem'), /unknown type/);
    await editor(page, 'Schema').fill('{"properties": {"kind": false}, "required": ["kind"]}');
    await shows(page.getByRole('alert'), /no message is valid/);
    await editor(page, 'Schema').fill('{"properties": {"kind": {"const": "a"}}, "required": ["kind"]}');
    await shows(page.locator('.callout'), 'Unreachable: no valid message matches z.');
  },
);

const numbers = { a: { type: 'number' }, b: { type: 'number' } };

pageTest(
  'says what is undecided, and what is left out',
  { workspace: workspace({ less: 'a < b', more: 'a >= b', broken: 'a =' }, numbers) },
  async (page) => {
    await shows(verdicts(page), 'Coverage: Undecided\nExclusivity: Undecided');
    await shows(page.locator('.callout'), 'Left out for an error: broken.');
    await shows(page.getByText('Checked but not drawn'), 'Checked but not drawn: a, b.');
  },
);

const hard = workspace(
  { one: `s LIKE '%a${'_'.repeat(40)}'`, two: `s LIKE '%b${'_'.repeat(40)}'` },
  { s: { type: 'string' } },
);

pageTest('an edit replaces a hard question', { workspace: hard }, async (page) => {
  await editor(page, 'Selector one').fill("s = 'x'");
  await editor(page, 'Selector two').fill("s <> 'x'");
  await checked(page);
  await shows(verdicts(page), 'Coverage: Proved\nExclusivity: Proved');
});

pageTest(
  'cuts a number line at 64-bit integers',
  { workspace: workspace({ a: 'n < 9007199254740993', b: 'n > 9007199254740993' }, { n: { type: 'integer' } }) },
  async (page) => {
    await eventually(
      async () => (await drawing(page, 'n'))[0],
      'n|below 9007199254740993|9007199254740993|above 9007199254740993|other',
    );
  },
);

pageTest(
  'a schema keeps its 64-bit integers in the verdicts, the drawing and the copied code',
  {
    workspace: {
      ...workspace({ odd: 'n = 9007199254740993' }),
      schema: '{"properties": {"n": {"enum": [9007199254740993, 9007199254740995]}}, "required": ["n"]}',
    },
  },
  async (page) => {
    await shows(page.locator('.finding .header'), 'n: 9007199254740995 ');
    await eventually(
      async () => (await drawing(page, 'n')).slice(0, 2),
      ['n|9007199254740993|9007199254740995', 'odd|all|none'],
    );
    await button(page, 'Copy as code').click();
    await eventually(
      () => page.evaluate(() => navigator.clipboard.readText()),
      /\[9007199254740993n, 9007199254740995n]/,
    );
  },
);
