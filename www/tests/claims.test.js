// What Check says and draws is so.
import assert from 'node:assert/strict';
import { drawing, workspace } from './support/check.js';
import { jsonLines } from './support/link.js';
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

const ruledOut = (page) => region(page, 'Messages ruled out').getByRole('listitem');

pageTest('Check names the samples that the schema rules out, and Infer allows them all', {}, async (page) => {
  await showView(page, 'Check');
  await shows(
    ruledOut(page),
    /^Message 6: amount is of type "string".* No selector matches it\.\nMessage 7: .*"region"/,
  );
  await button(page, 'Infer').click();
  await shows(editor(page, 'Schema'), /"APAC"/);
  await shows(ruledOut(page), '');
  await shows(verdicts(page), /^Coverage: \d gaps?/);
});

const bands = { low: 'n < 9007199254740993', high: 'n = 9007199254740993' };
const beyond = '{"n": 1}\n{"n": NaN}\n{"n": 9007199254740994}\n{"n": 9007199254740993}';

pageTest(
  'a sample that goes against a proof is named, however it breaks the schema',
  {
    workspace: {
      ...workspace(bands),
      messages: beyond,
      schema: '{"properties": {"n": {"type": "number", "maximum": 9007199254740993}}, "required": ["n"]}',
    },
  },
  async (page) => {
    await shows(verdicts(page), 'Coverage: Proved\nExclusivity: Proved');
    await shows(ruledOut(page), /^Message 2: .*No selector matches it\.\nMessage 3: .*No selector matches it\.$/);
    await eventually(async () => (await drawing(page, 'n'))[0], 'n|below 9007199254740993|9007199254740993|other');
    await button(page, 'Message 3').click();
    await shows(region(page, 'Explanation'), /^low does not match message 3/);
  },
);

pageTest(
  'a drawing of arithmetic is cut where the test turns, and says "some" only of a mixture',
  {
    workspace: workspace(
      { a: 'priority + 1 > 5', b: 'cost * 2 < 100' },
      { priority: { enum: [1, 2, 3, 4, 5, 6] }, cost: { type: 'number', minimum: 0, maximum: 500 } },
    ),
  },
  async (page) => {
    await checked(page);
    assert.equal((await drawing(page, 'priority'))[1], 'a|none|none|none|none|all|all');
    const cost = await drawing(page, 'cost');
    assert.deepEqual(
      [cost[0], cost[2]],
      ['cost|0|between 0 and 50|50|between 50 and 500|500', 'b|all|all|none|none|none'],
    );

    await editor(page, 'Selector b').fill('cost > 5 AND cost * cost > 1');
    await eventually(async () => (await drawing(page, 'cost'))[2], /\|undecided\|/);
    assert.doesNotMatch((await drawing(page, 'cost'))[2], /some/);
    await shows(page.locator('.legend'), /undecided/);
  },
);

pageTest(
  'with no schema the count of gaps is open, and the way on is to infer one',
  { workspace: { ...workspace({ low: 'n <= 1', high: 'n > 1' }), messages: '{"n": 4}' } },
  async (page) => {
    await shows(verdicts(page), 'Coverage: 1 gap or more\nExclusivity: Proved');
    assert.equal(await button(page, 'Add as consumer').count(), 0);
    await button(page, 'Infer a schema').click();
    await shows(verdicts(page), 'Coverage: Proved\nExclusivity: Proved');
  },
);

pageTest('a message or an AsyncAPI document is no schema', { workspace: workspace({ a: '' }) }, async (page) => {
  const cases = [
    [{ region: 'EU', title: 'x' }, /region is no keyword of JSON Schema/],
    [{ type: 'object', region: { enum: ['EU'] } }, /put names under properties/],
    [{ asyncapi: '3.0.0', channels: {} }, /a whole AsyncAPI document/],
  ];
  for (const [json, problem] of cases) {
    await editor(page, 'Schema').fill(JSON.stringify(json));
    await shows(region(page, 'Schema').locator('.problem'), problem);
    await shows(verdicts(page), '');
  }
});

pageTest('a schema of events is used, drawn and inferred', {}, async (page) => {
  await openExample(page, 'Parcel bus (EventBridge)');
  await showView(page, 'Check');
  await shows(verdicts(page), 'Coverage: 1 gap\nExclusivity: Proved');
  await eventually(async () => (await drawing(page, 'detail.kg'))[4], 'Gap|none|none|some|none|none');
  await button(page, 'Add as message').click();
  await button(page, 'Show in Try').click();
  await eventually(async () => (await gridRows(page)).slice(4), ['false false false']);

  await showView(page, 'Check');
  await editor(page, 'Event schema').fill('');
  await shows(verdicts(page), /or more/);
  await button(page, 'Infer').click();
  await shows(editor(page, 'Event schema'), /"enum": \["Parcel Weighed", "Parcel Damaged"\]/);
  await shows(verdicts(page), 'Coverage: 1 gap\nExclusivity: Proved');
  await shows(ruledOut(page), '');
  await button(page, 'Add as consumer').dblclick();
  await shows(verdicts(page), 'Coverage: Proved\nExclusivity: Proved');
  await shows(page.getByLabel(/^Syntax of gap/).locator(':checked'), 'EventBridge');
});

const lowerCase = {
  ...workspace({ a: "region = 'eu'" }, { region: { enum: ['EU'] } }),
  view: 'try',
  messages: jsonLines([{ region: 'eu' }]),
};

pageTest('a schema warns only where it is on show', { workspace: lowerCase }, async (page) => {
  await eventually(() => gridRows(page), ['true']);
  await shows(page.locator('.problem'), '');
  await showView(page, 'Check');
  await shows(page.locator('.problem'), /by the schema/);
});

pageTest(
  'a long that no double equals has a cell of its own',
  { workspace: workspace({ a: 'id <= 9007199254740992', b: 'id > 9007199254740993' }, { id: { type: 'integer' } }) },
  async (page) => {
    await checked(page);
    const rows = (await drawing(page, 'id')).map((row) => row.split('|'));
    assert.deepEqual(rows.map((row) => row[rows[0].indexOf('9007199254740993')]).slice(1), [
      'none',
      'none',
      'all',
      'none',
    ]);
  },
);

pageTest(
  'an undecided verdict points to a sample that shows the fault',
  {
    workspace: {
      ...workspace({ a: 'x > 10', b: 'x < 10' }, { x: { type: 'number', multipleOf: 0.5 } }),
      messages: '{"x": 1}\n{"x": 10}',
    },
  },
  async (page) => {
    await shows(region(page, 'Coverage'), /Undecided.*Message 2 shows a gap/);
  },
);
