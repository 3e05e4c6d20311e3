// A file as people save or type it gives the result of the clean one.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { descriptor, report, sample, utf16, verdicts } from './support.js';

const SAVINGS = {
  bom: (text) => `\ufeff${text}`,
  crlf: (text) => text.replaceAll('\n', '\r\n'),
  cr: (text) => text.replaceAll('\n', '\r'),
  utf16: (text) => utf16(`\ufeff${text}`),
  utf16be: (text) => utf16(text).swap16(),
  spaced: (text) => `\n\n${text}\n\n`,
  pasted: (text) => text.replace(/^ +|(?<=^ *[\w-]+:) /gm, (space) => '\u00a0'.repeat(space.length)),
  fenced: (text) => ['```text', text, '```'].join('\n'),
};

const XML = {
  prefixed: (text) => text.replace(/<(\/?)(?=[a-z])/g, '<$1j:').replace('<j:ejb-jar', '$& xmlns:j="urn:j"'),
  commented: (text) => text.replace('INTERFACE IN', 'INTER<!-- > -->FACE <![CDATA[IN]]>'),
  entity: (text) =>
    text.replace("'EXTSYS1'", '&one;').replace('.dtd"', `$& [<!ENTITY n "&#49;"><!ENTITY one "'EXTSYS&n;'">]`),
  windows: (text) => Buffer.from(text.replaceAll('‘', '\x91').replaceAll('’', '\x92'), 'latin1'),
};

const JSON_FORMS = {
  commented: (text) => `// exported\n${text.replace('"users"', '/* none */ $&')}`,
  commas: (text) => text.replaceAll('}\n  ]', '},\n  ]'),
};

/** What a destination's report says, apart from where. */
const essence = (destination) =>
  JSON.stringify(destination, (key, value) => (/^(file|line|vhost)$/.test(key) ? undefined : value)).replace(
    /only\.[\w ]+/g,
    '',
  );

describe('every way of saving', { concurrency: 2 }, () => {
  for (const [name, more] of Object.entries({
    'ejb-jar-2.0.xml': XML,
    'sns-template.yaml': {},
    'consumers.yaml': {},
    'rabbitmq-definitions.json': JSON_FORMS,
  })) {
    test(name, async () => {
      const ways = Object.entries({ clean: (text) => text, ...SAVINGS, ...more });
      // Each copy gets names of its own, or the destinations of all would be joined.
      const own = (way) =>
        sample(name)
          .replaceAll('"/"', `"${way}"`)
          .replaceAll('</ejb-name>', `$&<mapped-name>only.${way}</mapped-name>`)
          .replaceAll('TopicName: ', `$&only.${way}-`);
      const { destinations, errors } = await report(
        [],
        Object.fromEntries(ways.map(([way, save]) => [way, save(own(way))])),
      );
      assert.deepEqual(errors, []);
      const of = (way) => destinations.filter(({ file }) => file === way);
      assert.notDeepEqual(of('clean'), []);
      for (const [way] of ways) assert.deepEqual(of(way).map(essence), of('clean').map(essence), way);
      for (const way of ['crlf', 'cr', 'utf16']) assert.equal(of(way)[0].line, of('clean')[0].line, way);
    });
  }
});

test('a declared encoding is used, and a guessed one is noted', async () => {
  const xml = (destination) => descriptor({ A: { destination, messageSelector: "a = '\xb1'" }, B: { destination } });
  const { destinations, notes } = await report([], {
    declared: Buffer.from(`<?xml version="1.0" encoding="ISO-8859-2"?>${xml('one')}`, 'latin1'),
    guessed: Buffer.from(xml('two'), 'latin1'),
  });
  assert.deepEqual(
    destinations.map(({ findings }) => findings[0].witness.headers),
    [{ a: 'ą' }, { a: '±' }],
  );
  assert.deepEqual(
    notes.map(({ file, line }) => [file, line]),
    [['guessed', 2]],
  );
});

test('names and selectors in YAML are text, whatever they look like', async () => {
  const files = { 'a.yaml': "NO: &on on\n1.0: 'NOT on'\n007: on IS NULL\n", 'b.yaml': '__proto__: TRUE' };
  const [a, b] = (await report([], files)).destinations;
  assert.deepEqual([a.consumers.map(({ name }) => name), a.headers], [['NO', '1.0', '007'], ['on']]);
  assert.deepEqual([b.consumers[0].name, verdicts(b)], ['__proto__', ['proved', 'proved']]);
});
