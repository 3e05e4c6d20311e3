// `toSql`, on SQLite as WebAssembly. pkg-tests/runtimes/sql.test.js runs the same on the other databases.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Selector } from 'message-selector';
import { toSql } from 'message-selector/translate';
import initSqlJs from 'sql.js';
import { sampleIn } from '../support/markdown.js';
import { errorOf, sns, spanned, times } from '../support/selectors.js';
import { sqliteTable, sqlSuite } from './support/sql-suite.js';

const database = new (await initSqlJs()).Database();
const query = (text, values) => database.exec(text, values)[0]?.values ?? [];
const POSTGRES = { dialect: 'postgres', column: 'event' };

sqlSuite('sql.js', sqliteTable(query));

test('an equality uses the index that the docs give', () => {
  query('CREATE TABLE events (event TEXT)');
  query(sampleIn('docs/sql.md', 'by_region'));
  for (const source of ["order.region = 'EU' AND n > 1", "order.region IN ('EU', 'UK')", 'order.region = 5']) {
    const { text, values } = toSql(Selector.where(source), { dialect: 'sqlite', column: 'event' });
    assert.match(query(`EXPLAIN QUERY PLAN SELECT * FROM events WHERE ${text}`, values)[0][3], /USING INDEX by_region/);
  }
});

test('parameters are numbered from `firstParameter`', () => {
  const { text, values } = toSql("a LIKE 'x%' AND b > 2", { ...POSTGRES, firstParameter: 3 });
  assert.deepEqual(
    [text.match(/\$\d+/g), values],
    [
      ['$3', '$4'],
      ['x%', 2],
    ],
  );
});

test('what a database cannot match is refused, at its clause', () => {
  for (const clause of ["t > TIMESTAMP '2030-01-01'", 'LOWER(a) = LOWER(b)', "a ILIKE 'σ'", "a = '\0'"]) {
    const source = `x = 1 AND ${clause}`;
    const error = errorOf(() => toSql(Selector.where(source), POSTGRES));
    assert.deepEqual([error.code, spanned(source, error)], ['untranslatable', clause]);
  }
  for (const selector of [sns({ a: [{ cidr: '::1/64' }] }), Selector.compile('a > 1', { coerce: { a: 'number' } })]) {
    assert.equal(errorOf(() => toSql(selector, POSTGRES)).code, 'untranslatable');
  }
});

test('growth is bounded', () => {
  const doubling = times(60, String).reduce((inner) => `(${inner}) = b`, 'a');
  const deep = times(120, String).reduce((inner, at) => `a = ${at} OR (b AND (${inner}))`, 'a');
  for (const source of [
    doubling,
    deep,
    `${times(50_000, () => 'a').join('+')} > 1`,
    times(50_000, (at) => `a>${at}`).join(' OR '),
  ]) {
    assert.match(errorOf(() => toSql(source, POSTGRES)).message, /too large/);
  }
});

test('bad options are named', () => {
  assert.throws(() => toSql('a = 1', { column: 'event' }), { name: 'TypeError', message: /dialect/ });
  assert.throws(() => toSql('a = 1', { dialect: 'sqlite' }), { name: 'TypeError', message: /column/ });
  assert.throws(() => toSql('a = 1', { dialect: 'sqlite', column: '' }), RangeError);
  assert.throws(() => toSql('a = 1', { ...POSTGRES, firstParameter: 0 }), RangeError);
});

test('what is not refused for its depth, SQLite can parse', () => {
  const nested = (levels, inner) =>
    times(levels, String).reduce((body, at) => `ANY v${at} IN a SATISFIES v${at} = 1 OR ${body} END`, inner);
  const families = [
    (size) => Selector.fromTopicPattern(times(size, () => '*.#').join('.'), { protocol: 'amqp' }),
    (size) => Selector.fromTopicPattern(times(size, () => 'a.b.c.#').join('.'), { protocol: 'amqp' }),
    (size) => Selector.where(nested(8, `${times(size, () => 'n').join(' + ')} > 1`)),
    (size) => Selector.where(nested(4, `${times(size, () => 'n').join(' * ')} > 1`)),
    (size) => Selector.where(`1 IN a${'[*]'.repeat(size)}`),
  ];
  for (const family of families) {
    const outcomes = [1, 2, 4, 8, 12, 16, 20, 24, 32, 48, 66, 99].map((size) => {
      const selector = family(size);
      try {
        const { text, values } = toSql(selector, { dialect: 'sqlite', column: 'event' });
        query(`SELECT 1 FROM (SELECT '{}' AS event) WHERE ${text}`, values);
        return 'ran';
      } catch (error) {
        return error.code ?? error.message;
      }
    });
    assert.deepEqual(outcomes.slice(0, 3), ['ran', 'ran', 'ran']);
    assert.deepEqual(
      outcomes.filter((one) => one !== 'ran' && one !== 'untranslatable'),
      [],
    );
  }
});
