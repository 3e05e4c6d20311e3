import assert from 'node:assert/strict';
import {
  button,
  DEFAULT_ROWS,
  editor,
  eventually,
  gridRows,
  openExample,
  pageTest,
  region,
  shows,
  showView,
} from './support/page.js';

const column = async (page, at) => (await gridRows(page)).map((row) => row.split(' ')[at]).join(' ');
const suggestions = (page) => page.locator('.cm-completionLabel').allTextContents();

pageTest('opens on a working example, with a mark for each result', {}, async (page) => {
  assert.deepEqual(await gridRows(page), DEFAULT_ROWS);
  const marks = await page
    .locator('[role="gridcell"] path')
    .evaluateAll((paths) => paths.map((path) => path.getAttribute('d')));
  assert.equal(new Set(marks).size, 3);
  await shows(region(page, 'Explanation'), /eu-large does not match message 4.*region is 'APAC'/);
  assert.deepEqual(await editor(page, 'Selector americas').locator('.token-string').allTextContents(), [
    "'US'",
    "'LATAM'",
  ]);
});

pageTest('the grid follows the typing', {}, async (page) => {
  await editor(page, 'Selector americas').press('End');
  await page.keyboard.type(' OR amount > 1000');
  await eventually(() => column(page, 2), 'true false true true true false true false');
  await page.getByRole('radio', { name: 'Several 1' }).check();
  await eventually(() => gridRows(page), ['true false true']);
  await page.getByRole('radio', { name: 'Unmatched 1' }).check();
  await shows(page.getByRole('rowheader'), /^6region: "EU" amount: "1200"/);
});

pageTest('a picked cell colours each clause, and gives the reason for a miss', {}, async (page) => {
  await page.getByRole('row').nth(7).getByRole('gridcell').nth(1).click();
  await shows(
    region(page, 'Explanation'),
    /eu-small does not match message 7.*region is absent; the message has Region/,
  );
  for (const place of [region(page, 'Explanation'), editor(page, 'Selector eu-small')]) {
    await shows(place.locator('.clause.is-unknown'), "region IN ('EU', 'UK')");
    await shows(place.locator('.clause.is-false'), 'amount < 1000');
  }
  await shows(editor(page, 'Selector eu-large').locator('.clause'), '');
});

pageTest('errors and warnings are shown in place, and their fixes apply', {}, async (page) => {
  const source = editor(page, 'Selector eu-large');
  await source.fill("regoin = 'EU' OR amount = NULL");
  await shows(source.locator('.cm-lintRange-error'), 'NULL');
  await shows(page.locator('.problem'), /NULL cannot be compared with =.*write amount IS NULL/);
  await eventually(() => column(page, 0), Array(8).fill('error').join(' '));
  await button(page, 'Fix').click();
  await shows(page.locator('.problem'), '');
  await showView(page, 'Check');
  await shows(page.locator('.problem'), /^warning: regoin is not in the schema/);
  await source.locator('.cm-lintRange-warning').first().hover();
  await page.locator('.cm-diagnosticAction').click();
  await shows(source, "region = 'EU' OR amount IS NULL");
  await shows(page.locator('.problem'), '');
});

pageTest('completes headers, their values and keywords', {}, async (page) => {
  await button(page, 'Add selector').click();
  const source = editor(page, 'Selector consumer-4');
  await source.and(page.locator(':focus')).waitFor();
  const accept = async (typed, label) => {
    await page.keyboard.type(typed);
    await page.locator('.cm-completionLabel').getByText(label, { exact: true }).click();
  };
  await accept('reg', 'region');
  await accept(" = 'AP", "'APAC'");
  await accept(' an', 'AND');
  await accept(' am', 'amount');
  await shows(source, "region = 'APAC' AND amount");

  await source.fill('');
  await page.getByLabel('Syntax of consumer-4').selectOption('SNS');
  await source.press('End');
  await page.keyboard.press('ArrowLeft');
  await accept('"reg', '"region"');
  await page.keyboard.type(':[{"pre');
  await eventually(() => suggestions(page), ['"prefix"']);
  await accept('', '"prefix"');
  await page.keyboard.type(':"L');
  await shows(source, '{"region":[{"prefix":"L"}]}');
  await eventually(() => column(page, 3), 'false false false false true false false false');
});

pageTest('the bytecode is one click away', {}, async (page) => {
  await button(page, 'Bytecode of eu-large').click();
  await shows(region(page, 'Bytecode listing of eu-large'), /amount >= 1000.*accept/);
});

pageTest('each example works in its syntax, with no warning', {}, async (page) => {
  const expected = {
    'Order-cost bands': [
      'true false false',
      'true false false',
      'false false false',
      'false true false',
      'false true true',
      'false false true',
    ],
    'Failed logins (SNS)': [
      'false false true',
      'false false false',
      'true false true',
      'true true true',
      'false true true',
      'false false false',
    ],
    'Headers exchange (AMQP)': [
      'true false false',
      'false true false',
      'false true true',
      'false false false',
      'false true false',
    ],
    'Two systems, in order': ['true false', 'false true', 'false true', 'true false', 'false true', 'false true'],
    'Shop webhooks': [
      'true true false',
      'false false true',
      'false false false',
      'true false false',
      'false false true',
    ],
    'Parcel bus (EventBridge)': ['true false false', 'false true false', 'false false false', 'false false true'],
    'Sensors (MQTT topics)': [
      'true true true',
      'false true true',
      'true false true',
      'false false true',
      'false false false',
    ],
    'From JMS to SNS': ['true false false', 'false true true', 'true false false'],
    Blank: [],
  };
  for (const [label, rows] of Object.entries(expected)) {
    await openExample(page, label);
    await showView(page, 'Check');
    await shows(page.locator('.problem'), '');
    await showView(page, 'Try');
    await eventually(() => gridRows(page), rows);
    await shows(page.locator('.problem'), '');
  }
});

pageTest('a removed selector comes back, and a repeated name is told apart', {}, async (page) => {
  await button(page, 'Remove eu-small').click();
  await shows(page.locator('[role="columnheader"] .label'), 'eu-large\namericas');
  await button(page, 'Undo').click();
  await eventually(() => gridRows(page), DEFAULT_ROWS);
  await page.getByLabel('Name of americas').fill('eu-large');
  await shows(page.locator('[role="columnheader"] .label'), 'eu-large\neu-small\neu-large-2');
});

pageTest('a form from the syntax reference becomes a selector', {}, async (page) => {
  await button(page, 'Syntax').click();
  await page.getByRole('radio', { name: 'SNS', exact: true }).check();
  await button(page, 'Add { "region": ["EU", "UK"] }').click();
  await editor(page, 'Selector example').and(page.locator(':focus')).waitFor();
  await eventually(() => column(page, 3), 'true true false false false true false true');
});
