// What `toSql` must do in any database: select just the rows that the VM takes, and fail on none.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jsonEvent, Selector, selector, where } from 'message-selector';
import { toSql } from 'message-selector/translate';
import * as nested from '../../events/support/generate.js';
import { arrayEvent, arrayPattern } from '../../support/arrays.js';
import * as flat from '../../support/generate.js';
import { randomAttributes, randomBody, randomMixed } from '../../support/policies.js';
import { print } from '../../support/print.js';
import { seeded } from '../../support/random.js';
import { amqp, eventPattern, pubSub, sns, snsBody, times, topicPattern } from '../../support/selectors.js';
import { allJoined, allPatterns, PROTOCOLS, SIGNS } from '../../support/topic-model.js';

// The runtimes' folder is a package of its own, and cannot import this one by name.
export { Selector, toSql };

const SEEDS = Number(process.env.SEEDS ?? 1);
const NOT_OBJECTS = ['null', '5', '"a"', '[]', '[{"a": 1}]', '["a"]', '{', '', null];
const NUMBERS = `0 -0.0 1 -1 3 -7 0.1 2.5 9007199254740992 9007199254740993 9007199254740993.0 -9007199254740993
  9223372036854775807 -9223372036854775808 9223372036854775808 1e308 -1e308 1e-308 5e-324 1e999 -1e999 1e-999 1e170 1e-170`.split(
  /\s+/,
);

/** With bigints as digits. A lone surrogate, which `jsonb` refuses, becomes U+FFFD. */
const json = (value) =>
  JSON.stringify(value, (_, item) =>
    typeof item === 'bigint' ? `#${item}#` : (item?.toWellFormed?.() ?? item),
  ).replace(/"#(-?\d+)#"/g, '$1');

const holding = (name, values) => values.map((value) => json({ [name]: value }));
const andNot = (selectors) => selectors.flatMap((one) => [one, Selector.not(one)]);

function matches(condition, row) {
  try {
    return row !== null && condition.matches(jsonEvent(row));
  } catch (error) {
    if (error instanceof SyntaxError) return false;
    throw error;
  }
}

/**
 * `load(rows, column)` fills a table, and gives its rows as it holds them, by id from 0; `select(sql)` gives the ids of
 * those that pass.
 */
export function sqlSuite(name, { dialect, load, select, mostValues = Infinity }) {
  /** `mayRefuse` matches the refusals that are documented for these selectors. Gives the share that was run. */
  async function assertAgrees(selectors, given, { column = 'event', mayRefuse } = {}) {
    const rows = await load([...given, ...NOT_OBJECTS], column);
    let [run, taken] = [0, 0];
    for (const condition of selectors) {
      let sql;
      try {
        sql = toSql(condition, { dialect, column });
      } catch (error) {
        if (mayRefuse?.test(error.message)) continue;
        throw error;
      }
      if (sql.values.length > mostValues) continue;
      const found = new Set(await select(sql).catch((error) => assert.fail(`${condition}: ${error.message}`)));
      const wrong = rows.filter((row, id) => found.has(id) !== matches(condition, row));
      assert.deepEqual(wrong.slice(0, 3), [], `${condition} is wrong on ${wrong.slice(0, 3).join(' and ')}`);
      run++;
      taken += found.size;
    }
    assert.ok(taken > 0 && taken < run * rows.length);
    return run / selectors.length;
  }

  function generated(what, makeSelector, makeRow, options) {
    test(`${name}: generated ${what}`, async () => {
      for (let seed = 1; seed <= SEEDS; seed++) {
        const random = seeded(seed);
        const selectors = andNot(times(100, () => makeSelector(random)));
        const share = await assertAgrees(
          selectors,
          times(50, () => json(makeRow(random) ?? {})),
          options,
        );
        assert.ok(share > 0.3, `only ${share} were run`);
      }
    });
  }

  const jms = (random) => Selector.compile(print(flat.randomTree(random, 2), random));
  generated('JMS selectors', jms, flat.randomHeaders, { mayRefuse: /surrogate|U\+FFFD/ });
  const condition = (random) => Selector.where(nested.print(nested.randomTree(random, 2)));
  generated('conditions on events', condition, nested.randomEvent, {
    mayRefuse: /surrogate|RFC 3339|case of every|too large/,
  });
  const message = (random) => (random.chance(0.5) ? randomAttributes(random) : randomBody(random));
  generated('joins of every syntax', (random) => randomMixed(random).selector, message, {
    mayRefuse: /several letters/,
  });
  for (const dots of [0, 0.25]) {
    const pattern = (random) => random.pick([eventPattern, snsBody])(arrayPattern(random, { dots }));
    generated(`patterns on arrays, ${dots} of the keys dotted`, pattern, (random) => arrayEvent(random, dots));
  }

  test(`${name}: arithmetic on every pair of awkward numbers`, async () => {
    const tests = (value) => [
      `${value} > 0`,
      `${value} = 0`,
      `${value} <> ${value}`,
      `${value} = a`,
      `${value} >= 1e308`,
      `1 / (${value}) < 0`,
    ];
    const texts = [...'+-*/%'].flatMap((sign) => [
      ...tests(`a ${sign} b`),
      `(a ${sign} b) % 1000 < 500`,
      `a ${sign} 3 < b`,
    ]);
    const others = [
      'a = b',
      'a < b',
      '-a = b',
      'a = 9007199254740993',
      'a = 0',
      'a = 0.1',
      'a > 9007199254740992.0',
      'a < 1 / 0',
    ];
    const rows = NUMBERS.flatMap((a) => NUMBERS.map((b) => `{"a": ${a}, "b": ${b}}`));
    await assertAgrees(
      [...texts, ...others].map((text) => Selector.compile(text)),
      rows,
    );
  });

  test(`${name}: strings, their order and their case`, async () => {
    const texts = [
      '',
      'a',
      'A',
      'a\0b',
      'a\\u0000',
      'a*',
      'a[b]?',
      'a%_',
      'É',
      'é',
      'K',
      '\u212a',
      'İ',
      'ß',
      'SS',
      '\ue000',
      '😀',
      '\u{10ffff}',
      '\ud7ff',
      'Ж',
    ];
    const constants = texts.filter((text) => !text.includes('\0'));
    const selectors = constants.flatMap((text) => [
      selector`s < ${text}`,
      ...[`${text}%`, `%${text}`, `%${text}%`, `${text}_%`].map((pattern) => selector`s LIKE ${pattern}`),
      where`s ILIKE ${`${text}%`}`,
      where`UPPER(s) = ${text}`,
      snsBody({ s: [{ 'equals-ignore-case': text }] }),
    ]);
    const others = [where`LENGTH(s) = 3`, where`s ILIKE '__'`, where`s LIKE 'a_b'`, selector`s IN (${constants})`];
    await assertAgrees(andNot([...selectors, ...others]), holding('s', [...texts, 1, ['a'], {}]));
  });

  test(`${name}: topics`, async () => {
    for (const protocol of PROTOCOLS) {
      const patterns = allPatterns(protocol, ['a', '$b', ''], 3).concat(
        protocol === 'amqp' ? ['#.a.#.a.*.#', 'a.#.a.a.#.a'] : [],
      );
      const topics = [...allJoined(['a', '$b', '', '"\\'], 4, SIGNS[protocol][0]), 5, null, ['a'], 'a.a.a.a.a'];
      const selectors = patterns.map((pattern) => topicPattern(protocol, pattern));
      await assertAgrees([...selectors, Selector.not(selectors.at(-1))], holding('topic', topics));
    }
  });

  test(`${name}: addresses, long lists and booleans as strings`, async () => {
    const addresses = [
      '10.0.0.1',
      '10.0.1.255',
      '11.0.0.0',
      '10.0.0.01',
      '10.0.0',
      '10.0.0.256',
      '10.0.0.1\n',
      '10.0.0.1.1',
      '10..0.1',
      '10.0.0.1e0',
      '::1',
    ];
    const selectors = [
      ...['10.0.0.0/24', '10.0.0.0/7', '0.0.0.0/0'].map((cidr) => sns({ a: [{ cidr }] })),
      selector`a IN (${[...times(5000, (at) => at / 2), 2n ** 53n + 1n]})`,
      selector`a IN (${times(5000, String)})`,
      Selector.or(...times(30, (at) => selector`a = ${at}`)),
      ...['a', 'a = 7', 'a IS NULL'].map((text) => Selector.compile(text, { coerce: { a: 'boolean' } })),
    ];
    await assertAgrees(
      andNot(selectors),
      holding('a', [...addresses, 7, 0.5, '7', 2n ** 53n + 1n, 2n ** 53n, 'TRUE', 'false', true, null, []]),
    );
  });

  test(`${name}: names and values stay text`, async () => {
    const words = [
      "'); DROP TABLE t; --",
      '"',
      "'",
      '\\',
      '\\"',
      '?',
      '$1',
      '$',
      'a[0]',
      '/*',
      '\n',
      '\u0001',
      '%',
      ':a',
      '#',
      ' ',
      '0',
      'é😀',
    ];
    const selectors = words.flatMap((word) => [
      amqp({ [word]: word }),
      eventPattern({ d: { [word]: [word], e: [1] } }),
      sns({ [word]: [{ prefix: word }] }),
      Selector.where(`d[0]."${word.replaceAll('"', '""')}" IS NOT NULL`),
    ]);
    const rows = words.map((word) => json({ [word]: word, d: [{ [word]: word, e: 1 }] }));
    await assertAgrees(selectors, rows, { column: 'a "column"; --' });
  });

  test(`${name}: a column may have a name that subqueries use`, async () => {
    const selectors = [
      where`ANY x IN a SATISFIES x = b AND x + b > 1 END`,
      eventPattern({ d: { a: [1], b: [1] } }),
      sns({ a: [1] }),
      pubSub('attributes:b'),
    ];
    const rows = [{ a: [1], b: 1 }, { a: [2], b: 1 }, { d: [{ a: 1, b: 1 }] }, { d: [{ a: 1 }, { b: 1 }] }].map(json);
    for (const column of ['value', 'JSON', 'key', '_value', '_double']) await assertAgrees(selectors, rows, { column });
  });
}

/** For `sqlSuite`, from a function that runs a statement and gives its rows as arrays. */
export function sqliteTable(query) {
  return {
    dialect: 'sqlite',
    async load(rows, column) {
      await query('DROP TABLE IF EXISTS t', []);
      await query(`CREATE TABLE t (id INTEGER, "${column.replaceAll('"', '""')}" TEXT)`, []);
      await query('INSERT INTO t SELECT key, value FROM json_each(?)', [JSON.stringify(rows)]);
      return rows;
    },
    select: async ({ text, values }) => (await query(`SELECT id FROM t WHERE ${text}`, values)).flat(),
  };
}
