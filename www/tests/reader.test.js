import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded } from '../../bench/random.js';
import { sampleIn } from '../../pkg-tests/support/markdown.js';
import { jsonLines } from './support/link.js';
import { importSource } from './support/source.js';

const [{ readMessages }, { decodeFile }, { writeSample }] = await Promise.all(
  ['read', 'decode', 'sample'].map((name) => importSource(`messages/${name}.ts`)),
);

const messages = [
  { region: 'EU', city: 'Zürich', amount: 12.5 },
  { region: 'US', note: 'a "quoted" // word\n', tags: ['a', 1, null], nested: { deep: [{}] } },
];
const clean = jsonLines(messages);
const pretty = (value) => JSON.stringify(value, null, 2);
const headersIn = (text) => readMessages(text).samples.map(({ headers }) => headers);
const problemsIn = (text) => readMessages(text).problems.map(({ line, message }) => `${line}: ${message}`);

test('reads the messages that the docs show', () => {
  assert.deepEqual(headersIn(sampleIn('docs/playground.md', '"headers"')), [
    { region: 'EU', amount: 2400 },
    { region: 'EU' },
  ]);
});

const SAVED = {
  'JSON Lines': clean,
  'a byte-order mark': `\ufeff${clean}`,
  'two files joined': `\ufeff${clean.replace('\n', '\n\ufeff')}`,
  CRLF: `${clean.replace('\n', '\r\n')}\r\n`,
  CR: clean.replace('\n', '\r'),
  'blank lines and an end-of-file mark': `\n \n${clean.replace('\n', '\n\t\n\n')}\n\x1a`,
  'UTF-16': Buffer.from(`\ufeff${clean}`, 'utf16le'),
  'UTF-16 with no mark': Buffer.from(clean, 'utf16le'),
  'big-endian UTF-16': Buffer.from(`\ufeff${clean}`, 'utf16le').swap16(),
  'Windows-1252': Buffer.from(clean, 'latin1'),
  'an array': JSON.stringify(messages),
  'a pretty-printed array': pretty(messages),
  'pretty-printed objects': messages.map(pretty).join('\n'),
  'comments and trailing commas': `// orders\n${clean.replace('}\n', ',}, /* next */\n')},`,
  'a Markdown fence': `\`\`\`json\n${clean}\n\`\`\``,
};

for (const [form, content] of Object.entries(SAVED)) {
  test(`reads ${form}`, () => {
    const { text } = decodeFile(Buffer.from(content));
    assert.deepEqual(problemsIn(text), []);
    assert.deepEqual(headersIn(text), messages);
  });
}

test('says when it guessed an encoding, and refuses what is not text', () => {
  assert.equal(decodeFile(SAVED['Windows-1252']).guessed, 'Windows-1252');
  assert.equal(decodeFile(Buffer.from(clean)).guessed, undefined);
  assert.throws(() => decodeFile(Buffer.from('fffe00007b000000', 'hex')), /UTF-32/);
  assert.throws(() => decodeFile(Buffer.from('89504e470d0a1a0a0000', 'hex')), /not a text file/);
});

test('names each bad line, and reads the lines around it', () => {
  const bad = {
    '{"a":': 'this message is never closed',
    '{"a":1': 'this message is never closed',
    '{"a":"b': 'this string is never closed',
    "{'a':1}": "expected a name in double quotes, found `'`; JSON has only straight double quotes",
    '{"a":"C:\\dir"}': 'this string has a bad escape; write `\\\\` for a backslash',
    '{"a":01}': 'expected a value, found `01`',
    '[1, 2]': 'a message must be a JSON object, such as `{"region": "EU"}`',
    'region,amount': 'a message must be a JSON object, such as `{"region": "EU"}`',
    [`{"a":${'['.repeat(10_000)}`]: 'this is nested more than 32 deep',
  };
  for (const [line, problem] of Object.entries(bad)) {
    const text = `{"n":1}\n${line}\n{"n":3}\n{"n":4}`;
    assert.deepEqual(problemsIn(text), [`2: ${problem}`]);
    assert.deepEqual(headersIn(text), [{ n: 1 }, { n: 3 }, { n: 4 }]);
  }
});

test('a bad line does not hide the next bad line', () => {
  assert.deepEqual(
    readMessages('{"a":}\n"b"\n  {"n":3}').problems.map(({ line }) => line),
    [1, 2],
  );
  assert.deepEqual(headersIn('{"a":}\n  {"n":2}'), [{ n: 2 }]);
});

test('a fault in a pretty-printed array spoils one message', () => {
  const text = pretty([{ n: 1 }, { n: 2, inner: [{ m: 0 }] }, { n: 3 }]).replace('2,', '2');
  assert.deepEqual(problemsIn(text), ['7: expected `,` or `}`, found `"`']);
  assert.deepEqual(headersIn(text), [{ n: 1 }, { n: 3 }]);
  assert.deepEqual(problemsIn('[\n{"n":1},\n'), ['1: this list is never closed']);
});

test('a bad message spoils no other on its line, or after it', () => {
  const cases = [
    ['[{"n":1},{"n":US},{"n":3}]', [1]],
    ['[{"n":1}, {"a":{"b":[1 2]},"c":"}"}, {"n":3}]', [1]],
    ['[{"n":1}, 5, "x", {"n":3}]', [1]],
    ['[{"n":1},{"n":US},\n{"n":3}]', [1]],
    ['{"n":1} {"n":US} {"n":3}', [1]],
    ['{"a":"x",b:1\n  {"n":1}\n  {"n":3}', [1]],
    ['{"n":1}\n{"n":2} junk\n{"n":3}', [2]],
    ['{"n":1}\n{"n":2}}\n{"n":3} // fine', [2]],
    ['{"n":1}\n{\n  "n": 2\n} junk\n{"n":3}', [4]],
    ['[{"n":1},{"n":2]\n{"n":3}', [1]],
    ['[{"n":1},{"n":2]},{"n":3}]', [1]],
    ['{"n":1}\n{"l":[\n{"b":1},\n{"b":x},\n{"b":3}\n]}\n{"n":3}', [4]],
  ];
  for (const [text, badLines] of cases) {
    assert.deepEqual(
      [headersIn(text), readMessages(text).problems.map(({ line }) => line)],
      [[{ n: 1 }, { n: 3 }], badLines],
      text,
    );
  }
});

test('says which lines a bad message takes with it', () => {
  assert.equal(readMessages('[{"n":1},{"n":"x},{"n":3}]').problems[0].help, 'the rest of the line is left out');
  const { problems } = readMessages('{"n":1}\n{"a":x,"b":[\n  {"n":2},\n  {"n":3}\n{"n":4}');
  assert.deepEqual(
    problems.map(({ line, help }) => [line, help]),
    [[2, 'lines 2 to 4 are left out']],
  );
});

test('any damage to one line of several loses no other, and is told', () => {
  const { below, pick } = seeded(1);
  const line = JSON.stringify({ a: [1, { b: 'x,}' }], c: { d: null } });
  for (let round = 0; round < 2000; round++) {
    const at = 1 + below(line.length - 1);
    const damaged =
      line.slice(0, at) +
      pick(['', '"', '{', '}', '[', ']', ',', 'x']) +
      pick(['', line.slice(at), line.slice(at + 1)]);
    const text = `{"n":1}\n${damaged}\n{"n":3}\n{"n":4}`;
    const { samples, problems } = readMessages(text);
    assert.deepEqual(
      samples.flatMap(({ headers }) => headers.n ?? []),
      [1, 3, 4],
      text,
    );
    assert.ok(samples.length > 3 || problems.length > 0, text);
  }
});

test('stops at its limits, and says so', () => {
  assert.deepEqual(problemsIn('{}\n'.repeat(100_001)), ['100001: reading stops here, after 100,000 messages']);
  assert.equal(problemsIn('x\n'.repeat(500)).at(-1), '101: reading stops here, after 100 bad lines');
});

test('any witness reads back as it was written', () => {
  const odd = JSON.parse('{"__proto__":"x"}');
  const witnesses = [
    { headers: { long: 9007199254740993n, double: 2 ** 60, nan: Number.NaN, low: -Infinity, list: [null] } },
    { headers: odd },
    { headers: { headers: {} } },
    { headers: {}, body: { customer: { tier: 'gold' } } },
  ];
  for (const witness of witnesses) {
    const [{ headers, body }] = readMessages(writeSample(witness, { headers: true, events: true })).samples;
    assert.deepEqual({ headers, body }, { body: undefined, ...witness });
    assert.deepEqual(headersIn(writeSample(witness, { headers: true, events: false })), [witness.headers]);
  }
});
