import { jsonLines } from './link.js';
import { button, region } from './page.js';

export const counts = (page) =>
  page
    .locator('.counts div')
    .evaluateAll((items) =>
      items.map((item) => `${item.firstChild.textContent} ${item.lastChild.textContent}`).join(', '),
    );
export const tallies = (page, name) => region(page, `Consumer ${name}`).locator('.tally');
export const lane = (page, name) => page.getByRole('listitem', { name: `Lane ${name}`, exact: true });

export async function send(page, count) {
  for (let sent = 0; sent < count; sent++) await button(page, 'Send one').click();
}

export const twoKinds = (channel) => ({
  view: 'channel',
  selectors: [{ name: 'a', source: "kind = 'a'" }],
  messages: jsonLines([{ kind: 'a', detail: { nested: true } }, { kind: 'b' }]),
  channel,
});
