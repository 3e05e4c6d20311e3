// "Copy as code": what reaches the clipboard is run in Node, on the package.
import assert from 'node:assert/strict';
import { execFileSync, execSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { awkwardWorkspace, NAMES } from './support/awkward.js';
import { button, checked, editor, gridRows, openExample, pageTest, shows, showView } from './support/page.js';

async function copiedCode(page) {
  await button(page, 'Copy as code').click();
  await page.getByText('Copied to the clipboard.').waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

async function runCopiedCode(page) {
  const program = await copiedCode(page);
  await page.keyboard.press('Escape');
  assert.doesNotMatch(program, /<\/script|<!--/i);
  const options = { input: program, cwd: new URL('..', import.meta.url), encoding: 'utf8' };
  return execFileSync(process.execPath, ['--input-type=module'], options).trimEnd().split('\n');
}

async function assertPrintsTheGrid(page) {
  const names = await page.locator('[role="columnheader"] .label').allTextContents();
  const lines = (await gridRows(page)).flatMap((row, at) =>
    row.split(' ').map((result, column) => `message ${at + 1}, ${names[column]}: ${result}`),
  );
  assert.deepEqual(await runCopiedCode(page), lines);
}

pageTest('the program prints the grid, in each syntax', {}, async (page) => {
  await assertPrintsTheGrid(page);
  for (const label of [
    'Failed logins (SNS)',
    'Headers exchange (AMQP)',
    'Shop webhooks',
    'Parcel bus (EventBridge)',
    'Sensors (MQTT topics)',
  ]) {
    await openExample(page, label);
    await assertPrintsTheGrid(page);
  }
});

pageTest('awkward text survives into the program', { workspace: awkwardWorkspace }, async (page) => {
  assert.deepEqual(await gridRows(page), [
    'true false false false',
    'unknown true false false',
    'unknown false true false',
    'unknown false false true',
    'true false false false',
    'true false unknown false',
  ]);
  await assertPrintsTheGrid(page);
});

for (const kind of ['queue', 'topic']) {
  const messages = `${awkwardWorkspace.messages}\n{}`;
  const workspace = { ...awkwardWorkspace, messages, view: 'channel', channel: { kind, ttlSeconds: 3600 } };
  pageTest(`the program for a ${kind} delivers each message`, { workspace }, async (page) => {
    const taken = [0, 1, 2, 3, 0, 0].map((taker, at) => `${NAMES[taker]} took ID:${at + 1}`);
    assert.deepEqual((await runCopiedCode(page)).sort(), [...taken, 'nobody took ID:7'].sort());
  });
}

pageTest(
  'the program for Check gives the same verdicts',
  { workspace: { ...awkwardWorkspace, view: 'check' } },
  async (page) => {
    await checked(page);
    await shows(page.locator('.verdict h3'), /^Coverage: \d+ gaps?.*\nExclusivity: 6 overlaps$/);
    const lines = await runCopiedCode(page);
    assert.equal(lines[0], 'coverage: refuted');
    assert.equal(lines.filter((line) => line.startsWith('  overlap:')).length, 6);

    await openExample(page, 'Two systems, in order');
    assert.deepEqual(await runCopiedCode(page), ['coverage: proved', 'exclusivity: proved', 'ok: true']);
  },
);

pageTest('a selector with an error is left out, with a warning', {}, async (page) => {
  await editor(page, 'Selector americas').fill('region =');
  await showView(page, 'Channel');
  assert.ok((await runCopiedCode(page)).includes('nobody took ID:3'));
  await button(page, 'Copy as code').click();
  await shows(page.getByRole('dialog').locator('.callout'), 'Left out: 1 selector with an error.');
});

pageTest('its steps work as they are written', {}, async (page) => {
  const program = await copiedCode(page);
  const [pack, ...commands] = await page.getByRole('dialog').locator('kbd').allTextContents();
  const folder = mkdtempSync(join(tmpdir(), 'copied-'));
  try {
    // The package has been built, and other tests are reading it.
    execSync(`${pack} --ignore-scripts --pack-destination ${folder}`, {
      cwd: new URL('../..', import.meta.url),
      stdio: 'pipe',
    });
    writeFileSync(join(folder, 'main.mjs'), program);
    const outputs = commands.map((command) => execSync(command, { cwd: folder, encoding: 'utf8', stdio: 'pipe' }));
    assert.match(outputs.at(-1), /^message 1, eu-large: true\n/);
  } finally {
    rmSync(folder, { recursive: true });
  }
});

for (const kind of ['queue', 'topic']) {
  const selectors = [{ name: 'a', source: '', sequential: true, orderBy: 'k' }];
  const workspace = { view: 'channel', selectors, messages: '{}\n'.repeat(150), channel: { kind, ttlSeconds: 5 } };
  pageTest(
    `the program for a ${kind} has all its settings, and the dialog says what it lacks`,
    { workspace },
    async (page) => {
      const program = await copiedCode(page);
      assert.match(
        program,
        /orderBy: 'k', concurrency: 3.*maxAttempts: 3, retryDelayMs: 400, ttlMs: 5000.*new Queue\(queueOptions/s,
      );
      await shows(page.getByRole('dialog').locator('.callout'), 'Left out: all but the first 100 of the 150 messages.');
    },
  );
}

pageTest('the programs for events route, check and translate as the page does', {}, async (page) => {
  await openExample(page, 'Parcel bus (EventBridge)');
  await showView(page, 'Channel');
  assert.deepEqual((await runCopiedCode(page)).sort(), [
    'claims took ID:4',
    'freight took ID:2',
    'nobody took ID:3',
    'van took ID:1',
  ]);
  await showView(page, 'Check');
  assert.match((await runCopiedCode(page)).join('\n'), /^coverage: refuted.*kg: 30.*exclusivity: proved/s);
  await showView(page, 'Translate');
  await page.getByLabel('Translate to').selectOption('Where');
  assert.match((await runCopiedCode(page))[0], /^van: equivalent: .*detail.kg < 30/);

  await openExample(page, 'From JMS to SNS');
  const outcomes = async () => (await runCopiedCode(page)).flatMap((line) => /^[\w-]+: [\w (]+/.exec(line) ?? []);
  assert.deepEqual(await outcomes(), ['large-eu: equivalent', 'partners: different', 'bulk: not possible']);
  await page.getByLabel('Translate to').selectOption('EventBridge');
  await page.getByLabel('with the headers under').fill('detail');
  assert.match((await runCopiedCode(page))[0], /^large-eu: equivalent: {"detail": /);
  await page.getByLabel('Translate to').selectOption('SQLite');
  assert.match((await runCopiedCode(page))[0], /^large-eu: .*json_/);
});
