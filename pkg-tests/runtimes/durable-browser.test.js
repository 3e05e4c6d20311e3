// The IndexedDB store. projects/durable/page.js has the tests that are not in the suite.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { assertNothingLost } from '../durable/suite/ledger.js';
import { killableChromium, launchChromium } from '../support/browser.js';
import { readFixture } from '../support/cases.js';
import { sampleIn } from '../support/markdown.js';
import { seeded } from '../support/random.js';
import { durableProject, KILLS, reportCases } from './support/durable.js';
import { reportFromFirefox } from './support/firefox.js';
import { serve } from './support/serve.js';

const project = durableProject('durable-browser');
writeFileSync(project.path('fixture.json'), readFixture('durable-indexed-db-v1.json'));

test('Firefox', { timeout: 400_000 }, async (t) => reportCases(t, await reportFromFirefox(t, project, 'page.html')));

test('Chromium', { timeout: 400_000 }, async (t) => {
  const [browser, { origin, posted }] = [await launchChromium(), await serve(t, project.folder)];
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${origin}/page.html`);
  await reportCases(t, JSON.parse(await posted));

  await t.test('the sample of the docs', async () => {
    await page.goto(`${origin}/page.html?idle`);
    const uploaded = await page.evaluate(`(async () => {
      const { DurableQueue, indexedDbStore } = await import('message-selector/durable');
      const input = { files: [new File([], 'a.txt')] };
      const { promise, resolve: upload } = Promise.withResolvers();
      ${sampleIn('docs/durable.md', 'indexedDbStore')}
      return (await promise).name;
    })()`);
    assert.equal(uploaded, 'a.txt');
  });

  await t.test('a send past the quota is rejected with the cause, and another beside it is tried alone', async () => {
    const fresh = await browser.newPage();
    await fresh.goto(`${origin}/page.html?idle`);
    const session = await fresh.context().newCDPSession(fresh);
    await session.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 1_000_000 });
    const { outcomes, transactions } = await fresh.evaluate(async () => {
      const { DurableQueue, indexedDbStore } = await import('message-selector/durable');
      globalThis.queue = await DurableQueue.open(indexedDbStore('quota'), 'q');
      const large = Array.from({ length: 50 }, () => crypto.getRandomValues(new Uint8Array(60_000)));
      const { transaction } = IDBDatabase.prototype;
      let transactions = 0;
      IDBDatabase.prototype.transaction = function (...given) {
        transactions++;
        return transaction.apply(this, given);
      };
      const sends = await Promise.allSettled(['a', large].map((body) => queue.send(body)));
      return {
        transactions,
        outcomes: sends.map(({ value, reason }) => value ?? `${reason.code} ${reason.cause.name}`),
      };
    });
    assert.equal(transactions, 3);
    assert.match(outcomes.join(), /^(ID:1|store QuotaExceededError),store QuotaExceededError$/);

    // Chromium goes on counting the refused write, at times against the small one too, until the quota is raised.
    await session.send('Storage.overrideQuotaForOrigin', { origin });
    const kept = await fresh.evaluate(async () => {
      await queue.send('b');
      return (await queue.browse()).map(({ id, body }) => `${id} ${body}`);
    });
    assert.deepEqual(kept, outcomes[0] === 'ID:1' ? ['ID:1 a', 'ID:2 b'] : ['ID:1 b']);
  });
});

test('nothing is lost while Chromium is killed', async (t) => {
  const [{ origin }, random, lines] = [await serve(t, project.folder), seeded(1), []];
  async function begin() {
    const { page, kill } = await killableChromium(project.path('profile'));
    await page.exposeFunction('write', (line) => lines.push(line));
    await page.goto(`${origin}/page.html?idle`);
    await page.evaluate(async () => {
      const { indexedDbStore } = await import('message-selector/durable');
      globalThis.ledger = await import('/suite.js');
      globalThis.queue = await ledger.openLedgerQueue(indexedDbStore('kills'));
    });
    return { page, kill };
  }
  // A browser is slow to start.
  for (let kills = 0; kills < KILLS / 4; kills++) {
    const { page, kill } = await begin();
    await page
      .evaluate(async (lines) => {
        await ledger.work(queue, write);
        for (const sender of ['a', 'b']) ledger.sendFrom(queue, sender, lines, write);
      }, lines)
      .then(() => setTimeout(200 + random.below(500)))
      .finally(kill);
  }
  const { page, kill } = await begin();
  const stats = await page.evaluate(() => ledger.finishWork(queue, write)).finally(kill);
  t.diagnostic(JSON.stringify(assertNothingLost({ lines, stats })));
});
