// The commands `translate` and `compare`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cli, report, template } from './support.js';

test('translate prints only the translation, and exits by its verdict', async () => {
  const args = ['translate', "region <> 'EU'", '--to', 'sns'];
  const [proved, different] = [await cli([...args, '--schema', 'orders.schema.json']), await cli(args)];
  assert.deepEqual([proved.code, different.code], [0, 1]);
  assert.deepEqual(JSON.parse(proved.stdout), { region: [{ 'anything-but': 'EU' }] });
  assert.match(different.stderr, /^different: .*\n {2}headers: .*\n.*narrower schema/);
  assert.equal(JSON.parse((await cli([...args, '--json'])).stdout).verdict, 'different');
});

test('translate writes SQL', async () => {
  const args = ['translate', '--where', "a.b = 'x\n'", '--to', 'sqlite', '--column', 'body'];
  assert.match((await cli(args)).stdout, /^.*"body".*\n-- values: \["x\\n"\]\n$/);
  assert.deepEqual(JSON.parse((await cli([...args, '--json'])).stdout).values, ['x\n']);
});

test('what cannot be said, and what is misused, is bad input', async () => {
  for (const [args, message] of [
    [['translate', 'a > b', '--to', 'sns'], /cannot translate to sns: .*\n {2}a > b\n {2}\^{5}/],
    [['translate', 'a = 1'], /--to/],
    [['translate', 'a = 1', '--to', 'mysql'], /--to takes one of/],
    [['translate', 'a = 1', '--to', 'sqlite', '--under', 'x'], /--under does not go with/],
    [['translate', 'a = 1', '--to', 'sqlite', '--column', 'a\nb'], /column/],
    [['compare', 'a = 1'], /two selectors/],
    [['compare', 'a = 1', 'a ='], /invalid selector/],
  ]) {
    const { code, stdout, stderr } = await cli(args);
    assert.deepEqual([code, stdout], [2, '']);
    assert.match(stderr, message);
  }
});

test('compare shows what is lost, and can mix syntaxes', async () => {
  const narrower = await cli(['compare', 'n >= 100', 'n > 100']);
  assert.equal(narrower.code, 1);
  assert.match(narrower.stdout, /^narrower: .*\nlost:\n {2}headers: +\{"n":100\}\n$/);
  const mixed = ['compare', "region = 'EU'", '{"region": ["EU"]}', '--after', 'sns'];
  assert.equal((await cli([...mixed, '--schema', 'orders.schema.json'])).code, 0);
  assert.deepEqual(JSON.parse((await cli([...mixed, '--json'])).stdout).gained, { headers: { region: ['EU'] } });
});

test("check gives a gap's cover in the syntax of the file", async () => {
  const schema = JSON.stringify({ properties: { a: { type: 'string' } }, required: ['a'] });
  const files = { 't.yaml': template({ A: 'FilterPolicy: {a: [x]}' }), 's.json': schema };
  const { destinations } = await report(['--schema', 's.json'], files);
  assert.deepEqual(destinations[0].findings[0].cover, { syntax: 'sns', source: '{"a": [{"anything-but": "x"}]}' });
});
