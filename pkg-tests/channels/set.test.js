import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Selector, SelectorError, SelectorSet } from 'message-selector';

const routes = () => new SelectorSet(Object.entries({ big: 'total > 100', eu: "region = 'EU'", all: '' }));
const BIG_EU = { region: 'EU', total: 500 };

test('match gives every key in the order added, and first the earliest', () => {
  const set = routes();
  assert.deepEqual(set.match(BIG_EU), ['big', 'eu', 'all']);
  assert.equal(set.first({ region: 'EU' }), 'eu');
  set.delete('all');
  assert.deepEqual(set.match({}), []);
  assert.equal(set.first({}), undefined);
});

test('replacing a key keeps its place; deleting it and adding it again does not', () => {
  const set = routes();
  assert.equal(set.set('big', 'total > 400'), set);
  assert.deepEqual(set.match(BIG_EU), ['big', 'eu', 'all']);
  assert.deepEqual(set.match({ total: 200 }), ['all']);
  set.delete('big');
  set.set('big', 'total > 400');
  assert.deepEqual(set.match(BIG_EU), ['eu', 'all', 'big']);
  assert.deepEqual([...set.keys()], ['eu', 'all', 'big']);
});

test('size, has, get and delete work as in a Map', () => {
  const set = routes();
  assert.deepEqual([set.size, set.has('eu'), set.get('eu').source], [3, true, "region = 'EU'"]);
  assert.ok(set.get('eu') instanceof Selector);
  assert.deepEqual([set.delete('eu'), set.delete('eu')], [true, false]);
  assert.deepEqual([set.size, set.has('eu'), set.get('eu')], [2, false, undefined]);
});

test('any value is a key', () => {
  const keys = [{}, {}, 1, '1', NaN, undefined, Symbol('key'), '__proto__'];
  const set = new SelectorSet(keys.map((key) => [key, 'a = 1']));
  assert.deepEqual(set.match({ a: 1 }), keys);
  assert.equal(set.first({ a: 1 }), keys[0]);
});

test('a cleared set is empty and can be filled again', () => {
  const set = routes();
  set.clear();
  assert.deepEqual([set.size, set.match(BIG_EU), [...set.keys()]], [0, [], []]);
  assert.deepEqual(set.set('new', 'total = 500').match(BIG_EU), ['new']);
});

test('options and joined selectors survive being stored', () => {
  const coerced = Selector.compile('total > 100', { coerce: { total: 'number' } });
  const set = new SelectorSet(
    Object.entries({ coerced, plain: 'total > 100', joined: Selector.and(coerced, 'a = 1') }),
  );
  const headers = { total: '500', a: 1 };
  assert.deepEqual(set.match(headers), ['coerced', 'joined']);
  assert.deepEqual(
    [...set.keys()].map((key) => set.get(key).matches(headers)),
    [true, false, true],
  );
});

test('a selector compiled under raised limits can be stored and read back', () => {
  const deep = Selector.compile(`${'('.repeat(280)}a = 1${')'.repeat(280)}`, { limits: { maxDepth: 300 } });
  const set = new SelectorSet([['deep', deep]]);
  assert.deepEqual(set.match({ a: 1 }), ['deep']);
  assert.equal(set.get('deep').matches({ a: 1 }), true);
});

test('a bad selector leaves the set as it was', () => {
  const set = routes();
  assert.throws(() => set.set('eu', 'region ='), SelectorError);
  assert.throws(() => set.set('new', 'region ='), SelectorError);
  assert.throws(() => set.set('new', 5), TypeError);
  assert.deepEqual([set.size, set.match(BIG_EU)], [3, ['big', 'eu', 'all']]);
});

test('fetch Headers ignore letter case', () => {
  const set = new SelectorSet(Object.entries({ upper: "REGION = 'EU'", lower: "region = 'EU'", odd: 'é IS NULL' }));
  assert.deepEqual(set.match(new Headers({ Region: 'EU' })), ['upper', 'lower', 'odd']);
});

test('what is not a header source is a TypeError, in an empty set too', () => {
  for (const set of [routes(), new SelectorSet()]) {
    for (const source of [null, undefined, 'text', [], Promise.resolve({}), new Request('https://example.com/')]) {
      assert.throws(() => set.match(source), TypeError);
      assert.throws(() => set.first(source), TypeError);
    }
  }
});

test('a getter may match, and a result is not overwritten by the next', () => {
  const set = routes();
  let inner;
  const outer = set.match({
    total: 500,
    get region() {
      inner = set.match({ region: 'US', total: 1 });
      return 'EU';
    },
  });
  set.match({});
  assert.deepEqual([outer, inner], [['big', 'eu', 'all'], ['all']]);
});

test('a getter may change or clear the set', () => {
  const grow = (set) => {
    for (let at = 0; at < 2000; at++) set.set(at, `name${at} = 'value'`);
  };
  for (const change of [grow, (set) => set.delete('big'), (set) => set.clear()]) {
    const set = routes();
    const during = set.match({
      total: 500,
      get region() {
        change(set);
        return 'EU';
      },
    });
    // The answer for the set as it was and for the set as it is are both sound.
    assert.ok(['big,eu,all', set.match(BIG_EU).join()].includes(during.join()), `got ${during}`);
  }
});

test('a huge header and huge selectors are indexed like any other', () => {
  const values = Array.from({ length: 20_000 }, (_, at) => `'v${at}'`);
  const set = new SelectorSet([
    ['in', `a IN (${values})`],
    ['or', values.map((value) => `a = ${value}`).join(' OR ')],
    ['like', "a LIKE 'v1%x'"],
  ]);
  assert.deepEqual(set.match({ a: 'v19999' }), ['in', 'or']);
  assert.deepEqual(set.match({ a: `v1${'x'.repeat(10_000_000)}` }), ['like']);
});

test('stats counts the selectors that the index cannot narrow, and memory that follows the set', () => {
  const narrow = ["a <> 'x'", 'a NOT IN (1, 2)', "a LIKE '%x%'", 'NOT a > 1 AND b * 2 > c', "a >= 'k1' AND a < 'k2'"];
  const broad = ['', 'a * 2 > b', 'a IS NULL', "a = 1 OR b <> 'x'", 'a * 2 > b'];
  const set = new SelectorSet([...narrow, ...broad].entries());
  assert.deepEqual([set.stats().size, set.stats().unindexed], [10, 5]);
  set.set(9, 'a = 2').delete(5);
  assert.equal(set.stats().unindexed, 3);

  const { bytes } = set.stats();
  set.set('long', `a = '${'x'.repeat(100_000)}'`);
  assert.ok(set.stats().bytes > bytes + 300_000);
  set.delete('long');
  assert.ok(set.stats().bytes < bytes + 2000);
  set.clear();
  assert.deepEqual(set.stats(), { size: 0, bytes: 0, unindexed: 0 });
});

test('get gives each selector as it was set, in a small set and a large one', () => {
  const makers = [
    (n) => Selector.compile(`tenant = 'tenant-${n}' AND total > ${n % 1000}`),
    (n) => Selector.compile(`a = '${'é😀\uffff'.repeat(n % 4)}${n}'${' '.repeat(n % 5)}`),
    (n) => Selector.compile(`a = '\ud800${n}'`),
    (n) => Selector.compile(`a = '${'€'.repeat(500 + (n % 10))}'`),
    (n) => Selector.compile(`a = ${n}`, { coerce: { a: 'number' } }),
    (n) => Selector.compile(`a = ${n}`, { limits: { maxDepth: 5 } }),
    (n) => Selector.where(`a.b = ${n}`),
    (n) => Selector.fromSnsPolicy({ a: [n] }, { scope: n % 2 ? 'MessageBody' : 'MessageAttributes' }),
    (n) => Selector.fromEventPattern({ a: [n] }),
    (n) => Selector.fromTopicPattern(`\ufeff${n}`, { protocol: n % 2 ? 'mqtt' : 'amqp', header: `h${n % 100}` }),
    (n) => Selector.not(`a = ${n}`),
  ];
  const selectors = Array.from({ length: 8000 }, (_, n) => makers[n % makers.length](n));
  const set = new SelectorSet([...selectors.entries(), ['all', '']]);
  for (const [key, selector] of selectors.entries()) assert.deepEqual(set.get(key).toJSON(), selector.toJSON());
  assert.equal(set.get('all').source, '');
});

test('selectors that differ only in their constants share most of their memory', () => {
  const set = new SelectorSet();
  const bytesFor = (from, count) => {
    const { bytes } = set.stats();
    for (let n = from; n < from + count; n++) set.set(n, `tenant = 'tenant-${n}' AND total > ${n % 1000}`);
    return (set.stats().bytes - bytes) / count;
  };
  assert.ok(bytesFor(10_000, 4096) > 1.5 * bytesFor(20_000, 8192));
});
