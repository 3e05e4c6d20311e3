import assert from 'node:assert/strict';
import { jsonLines } from './support/link.js';
import {
  button,
  DEFAULT_ROWS,
  editor,
  eventually,
  gridRows,
  isInSight,
  pageTest,
  region,
  shows,
} from './support/page.js';

const many = Array.from({ length: 10_000 }, (_, id) => ({
  id,
  region: ['EU', 'UK', 'US', 'APAC'][id % 4],
  amount: id,
}));

async function paste(page, text) {
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await editor(page, 'Messages').press('ControlOrMeta+a');
  await page.keyboard.press('ControlOrMeta+v');
}

async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([fileName, content]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(content)], fileName));
      return transfer;
    },
    [name, [...bytes]],
  );
  await editor(page, 'Messages').dispatchEvent('dragover', { dataTransfer });
  await page.getByText('Drop to replace the messages').waitFor();
  await editor(page, 'Messages').dispatchEvent('drop', { dataTransfer });
}

pageTest('10,000 pasted messages are all judged, while the page holds a screenful', {}, async (page) => {
  await paste(page, jsonLines(many));
  await shows(page.locator('[role="columnheader"] .muted'), 'matches 4,500\nmatches 500\nmatches 2,500');
  assert.ok((await gridRows(page)).length < 50);

  await editor(page, 'Selector americas').fill('amount = 9999');
  await shows(page.getByRole('columnheader').last(), 'americas matches 1');
  await page.getByRole('grid').press('ControlOrMeta+End');
  await shows(region(page, 'Explanation'), /^americas matches message 10000/);
  await eventually(() => isInSight(page.getByRole('gridcell', { selected: true })), true);
});

const slow = Array.from({ length: 600 }, (_, at) => `amount + ${at} = -1`).join(' OR ');

pageTest(
  'work that takes many turns is finished',
  { workspace: { selectors: [{ name: 'slow', source: `${slow} OR id > 9989` }] } },
  async (page) => {
    await paste(page, jsonLines(many));
    await page.getByRole('radio', { name: 'Unmatched 9,990' }).waitFor();
    await shows(page.getByRole('columnheader').last(), 'slow matches 10');
  },
);

pageTest('a bad line is named, and the rest still count', {}, async (page) => {
  const lines = jsonLines(many).split('\n');
  lines[7000] = '{"region": EU}';
  await paste(page, lines.join('\r\n'));
  await shows(region(page, 'Messages').locator('.problem.is-error'), 'error: Line 7001: expected a value, found EU');
  await shows(page.locator('.summary'), '9,999 messages, 1 problem');
  await button(page, 'Line 7001').click();
  await shows(page.locator('.cm-lintRange-error'), 'EU}');
});

pageTest('a dropped UTF-16 array replaces the messages, until Undo', {}, async (page) => {
  const text = JSON.stringify(
    [
      { region: 'US', city: 'San José' },
      { region: 'UK', amount: 5 },
    ],
    null,
    2,
  );
  await drop(page, 'orders.json', Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'));
  await eventually(() => gridRows(page), ['false false true', 'false true false']);
  await shows(page.getByRole('rowheader').first(), /San José/);
  await button(page, 'Undo').click();
  await eventually(() => gridRows(page), DEFAULT_ROWS);
});

pageTest('a chosen file is read, and one that is not text changes nothing', {}, async (page) => {
  const choose = async (name, buffer) => {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Open file').click()]);
    await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer });
  };
  await choose('orders.jsonl.gz', Buffer.from('1f8b0800', 'hex'));
  await shows(
    page.getByRole('alert'),
    'Could not read orders.jsonl.gz: it is compressed or an archive; unpack it first.',
  );
  await choose('huge.jsonl', Buffer.alloc(2 ** 24 + 1, ' '));
  await shows(page.getByRole('alert'), 'Could not read huge.jsonl: the limit is 16 MiB.');
  assert.deepEqual(await gridRows(page), DEFAULT_ROWS);
  await choose('one.json', Buffer.from('{\n  "region": "LATAM"\n}\n'));
  await eventually(() => gridRows(page), ['false false true']);
});
