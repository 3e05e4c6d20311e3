// Each bad file gets exit code 2, and a message with its name, the line and the cause.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cli, descriptor, report, template } from './support.js';

const levels = (count, line) => Array.from({ length: count }, (_, level) => line(level + 1)).join('');
const withEntities = (declarations) =>
  `<!DOCTYPE ejb-jar [${declarations}]>${descriptor({ A: { messageSelector: '&e9;' } })}`;

/** By file name: its content, the line at fault, and the cause. */
const CASES = {
  'binary.xml': [Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0]), undefined, /not a text file/],
  'app.jar': ['PK\x03\x04', undefined, /archive/],
  'Cut.java': ['class Cut {\n@JmsListener(destination = "q" void m() {}\n}', 2, /invalid Java/],
  'cut/main.tf': ['locals {\n a = [1,\n}\n', 2, /invalid HCL/],
  'loop/main.tf': [
    'locals {\n a = local.a\n}\nresource "aws_sns_topic_subscription" "s" { topic_arn = local.a }',
    2,
    /local.a refers to itself/,
  ],
  'serverless.yml': [`service: a\nprovider: {name: aws}\nfunctions: \${self:functions}`, 3, /refers to itself/],
  'rule.yaml': [
    'Resources:\n R: {Type: "AWS::Events::Rule", Properties: {EventPattern: {source: shop}}}',
    2,
    /R: invalid event pattern/,
  ],

  'sign.xml': [
    `<!-- ${'📦'.repeat(999)} -->${descriptor({ A: { messageSelector: 'a < 1' } })}`,
    2,
    /invalid XML.*&lt;/,
  ],
  'bomb.xml': [
    withEntities(`<!ENTITY e0 "ha">${levels(9, (n) => `<!ENTITY e${n} "${`&e${n - 1};`.repeat(10)}">`)}`),
    1,
    /too much text/,
  ],
  'loop.xml': [withEntities('<!ENTITY e9 "&e9;">'), 1, /refers to itself/],
  'external.xml': [withEntities('<!ENTITY e9 SYSTEM "empty.yaml">'), 1, /never fetched/],
  'deep.xml': ['<a>'.repeat(100_000), 1, /nested too deeply/],
  'twins.xml': [descriptor({ A: {}, B: {} }).replace('>B<', '>A<'), 3, /two beans are named `A`.*line 2/],
  'type.xml': [descriptor({ A: { destinationType: 'javax.jms.Qeueu' } }), 2, /no destination type/],
  'selector.xml': [
    descriptor({ A: { messageSelector: '\n a &lt; 1 AND\n b = NULL' } }),
    4,
    /A: invalid selector.*IS NULL/,
  ],

  'cut.json': ['{\n"a": "x = 1"\n', 2, /ends here/],
  'twice.json': ['{"a": "x = 1",\n"a": "x = 2"}', 2, /`a` is given twice/],
  'deep.json': ['['.repeat(100_000), 1, /nested/],
  'long.json': [JSON.stringify({ a: `x = '${'y'.repeat(2 ** 21)}'` }), 1, /longer than/],

  'twice.yaml': ['a: x = 1\na: x = 2', 2, /given twice, first on line 1/],
  'deep.yaml': [`a: ${'['.repeat(5000)}${']'.repeat(5000)}`, 1, /nested/],
  'bomb.yaml': [
    `a0: &a0 ha\n${levels(9, (n) => `a${n}: &a${n} [${`*a${n - 1},`.repeat(10)}]\n`)}`,
    8,
    /aliases expand/,
  ],
  'loop.yaml': ['a: &a [*a]', 1, /alias \*a/],
  'omap.yaml': ['a: x = 1\nb: !!omap [c: 1]', 2, /`b` is a list/],
  'two.yaml': ['a: x = 1\n---\nb: x = 2', 3, /second YAML document/],
  'blank.yaml': ['a: x = 1\nb:\n', 2, /`b` has no selector/],
  'hash.yaml': ["a: tag = 'no #1'", 1, /as a comment/],
  'quote.yaml': ["a: 'EU' = region", 1, /invalid YAML.*>-/],
  'folded.yaml': ['a: >-\n  x = 1\n  AND y = NULL', 3, /IS NULL/],

  'norway.yaml': [template({ A: 'FilterPolicy: {country: [SE, NO]}' }), 2, /write "NO" or false/],
  'octal.yaml': [template({ A: 'FilterPolicy: {zip: [01234]}' }), 2, /write "01234"/],
  'policy.yaml': [
    template({ A: 'FilterPolicy: {a: [1],\n    kind: [{prefx: a}]}' }),
    3,
    /A: invalid filter policy.*prefx/,
  ],
  'scope.yaml': [template({ A: 'FilterPolicy: {a: [1]}, FilterPolicyScope: Body' }), 2, /write MessageAttributes or/],
  'slip.yaml': [template({ A: 'Filterpolicy: {a: [1]}' }), 2, /no `Filterpolicy`/],
  'match.json': [
    '{"bindings": [{"source": "amq.match", "destination": "q", "arguments": {\n"x-match": "ALL"}}]}',
    2,
    /q: invalid binding.*x-match/,
  ],
};

test('one run reports every bad file', async (t) => {
  const files = Object.fromEntries(Object.entries(CASES).map(([name, [content]]) => [name, content]));
  const { code, ok, errors } = await report(['missing.xml'], files);
  assert.deepEqual([code, ok], [2, false]);
  const unreadable = { 'missing.xml': ['', undefined, /no such file/] };
  for (const [name, [, line, cause]] of Object.entries({ ...CASES, ...unreadable })) {
    await t.test(name, () => {
      const error = errors.find(({ file }) => file === name);
      assert.match(`${error?.message} ${error?.help}`, cause);
      assert.equal(error.line, line);
    });
  }
});

test('a file with no selectors is bad input alone, and a note among others', async () => {
  const empty = {
    'empty.yaml': ['# nothing yet\n', /it is empty/],
    'pom.xml': ['<project/>', /the root element is <project>/],
    'Listener.kt': ['class Listener(val a: Int)', /it is Kotlin/],
    'takes-all.xml': [descriptor({ A: { destination: 'lonely' } }), /no consumer with a filter/],
    'no-sns.yaml': ['Resources: {Q: {Type: "AWS::SQS::Queue"}}', /no consumer with a filter/],
    'direct.json': ['{"exchanges": [{"name": "x", "type": "direct"}], "bindings": []}', /no consumer with a filter/],
  };
  const files = Object.fromEntries(Object.entries(empty).map(([name, [content]]) => [name, content]));
  const alone = await report([], files);
  assert.equal(alone.code, 2);
  for (const [name, [, cause]] of Object.entries(empty)) {
    assert.match(alone.errors.find(({ file }) => file === name).message, cause);
  }
  const among = await report([], { ...files, 'map.yaml': 'a: x IS NULL\nb: x IS NOT NULL' });
  assert.equal(among.code, 0);
  assert.match(among.notes.find(({ file }) => file === 'pom.xml').message, /no selectors/);
});

test('a file that would fill the heap is refused', async () => {
  const files = {
    'wide.xml': `<ejb-jar>${'<a/>'.repeat(2 ** 20)}</ejb-jar>`,
    'wide.json': `{"Resources": {}, "a": [${'{},'.repeat(2 ** 20)}{}]}`,
    'maps.json': `{"Resources": {}, "a": [${'{},'.repeat(120_000)}{}]}`,
    'wide.yaml': `Resources: {}\na: [${'a,'.repeat(2 ** 20)}a]`,
    'deep.yaml': `a: ${'['.repeat(2 ** 20)}`,
    'wide.tf': `locals {\n a = [${'1,'.repeat(2 ** 18)}]\n}`,
  };
  const env = { NODE_OPTIONS: '--max-old-space-size=128' };
  const { code, stdout } = await cli(['check', '--json', ...Object.keys(files)], { files, env });
  assert.equal(code, 2);
  const { errors } = JSON.parse(stdout);
  assert.deepEqual(errors.map(({ file }) => file).sort(), Object.keys(files).sort());
  for (const { message } of errors) assert.match(message, /too large|nested/);
});

for (const [schema, message] of [
  ['{"a": "x = 1"}', /^s\.json: error: this is not a JSON Schema/],
  ['{"properties": {"type": {}},\n\n"type": "Object"}', /^s\.json:3: error: invalid schema: `type` .* not "Object"/],
  ['{"properties": {\n"cost": {"minimum": "0"}}}', /^s\.json:2: .*`minimum` on `cost`.*\n.*without quotes/],
  ['{"properties": {\n"cost": {"type": "numbr"}}}', /^s\.json:2: error: invalid schema: .*cost/],
]) {
  test(`a bad schema is blamed, not the selectors: ${message}`, async () => {
    const files = { 'a.yaml': 'a: cost = 1', 's.json': schema };
    const { code, stderr } = await cli(['check', 'a.yaml', '--schema', 's.json'], { files });
    assert.equal(code, 2);
    assert.match(stderr, message);
  });
}
