const { kafkaHeaders, Queue, Selector, SelectorSet } = require('message-selector');
const expected = require('./expected.json');
const { run } = require('./run.cjs');

afterEach(() => jest.useRealTimers());

test('the scenario', async () => {
  expect(await run({ web: false })).toEqual(expected);
});

test("objects from outside Jest's sandbox", () => {
  const foreign = require('node:vm').runInNewContext('[{ at: new Date(5) }, new Map([["at", 5]])]');
  expect(foreign.map((headers) => Selector.compile('at = 5').matches(headers))).toEqual([true, true]);
});

test('text and bytes, though jsdom hides the codecs', () => {
  const set = new SelectorSet([['french', "name = 'é'"]]);
  expect(set.get('french').source).toBe("name = 'é'");
  expect(set.first(kafkaHeaders({ headers: { name: Buffer.from('é') } }))).toBe('french');
});

test('fake timers drive a delay', async () => {
  jest.useFakeTimers();
  const queue = new Queue();
  const handler = jest.fn();
  queue.consume('', handler);
  queue.send('later', { delayMs: 60_000 });
  await jest.advanceTimersByTimeAsync(59_999);
  expect(handler).not.toHaveBeenCalled();
  await jest.advanceTimersByTimeAsync(1);
  expect(handler).toHaveBeenCalledTimes(1);
});
