import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Selector } from 'message-selector';
import { amqp, sns, snsBody } from '../support/selectors.js';

const firstLeaf = (node) => (node.children.length > 0 ? firstLeaf(node.children[0]) : node);
const compiled = (selector) => (typeof selector === 'string' ? Selector.compile(selector) : selector);
const why = (selector, headers, body) => firstLeaf(compiled(selector).explain(headers, body));

function assertReasons(rows) {
  for (const [selector, headers, reason, body] of rows) assert.equal(why(selector, headers, body).reason, reason);
}

test('an absent header is named, with its near twin', () => {
  assertReasons([
    ["region = 'EU'", {}, 'region is absent'],
    ["region = 'EU'", { Region: undefined }, 'region is absent'],
    ["region = 'EU'", { Region: 'EU' }, 'region is absent; the message has Region'],
    [sns({ tenantId: [1] }), new Map([['Tenant-ID', 1]]), 'tenantId is absent; the message has Tenant-ID'],
    [amqp({ a: null }), { A: 1 }, 'a is absent; the message has A'],
    [sns({ a: [{ 'anything-but': 1 }] }), {}, 'a is absent, and `anything-but` needs a value'],
  ]);
});

test('a wrong type is named', () => {
  assertReasons([
    ['a > 5', { a: '12' }, "a is the string '12', not a number"],
    [sns({ a: ['5', { exists: false }] }), { a: 5 }, 'a is the number 5, not a string'],
    [sns({ a: [1] }), { a: ['1', '2'] }, "a has the values ['1', '2'], and none of them is a number"],
    [sns({ a: [1] }), { a: { Type: 'Number', Value: '1' } }, 'a is a typed AWS attribute, not a plain value'],
    [amqp({ a: 'x' }), { a: ['x'] }, "a is the array ['x'], not a string"],
    [amqp({ a: ['x'] }), { a: 'x' }, `a is 'x', not the array ["x"]`],
    [
      Selector.compile('a > 1', { coerce: { a: 'number' } }),
      { a: 'x' },
      "a is the string 'x', which does not spell a number",
    ],
  ]);
});

test('`coerce` is offered only to a syntax that has it', () => {
  const { children } = Selector.and(amqp({ a: 1 }), 'a = 1', sns({ a: [1] })).explain({ a: '1' });
  assert.deepEqual(
    children.map((child) => firstLeaf(child).help.includes('coerce')),
    [false, true, true],
  );
});

test('a wildcard that was taken for an ordinary character gets the way to write it', () => {
  const headers = { sku: 'AB-1' };
  assert.match(why("sku = 'AB%'", headers).help, /write `LIKE/);
  assert.match(why("sku IN ('x', '*-1')", headers).help, /write `LIKE/);
  assert.match(why("sku LIKE 'AB*'", headers).help, /write `%`/);
  assert.match(why(sns({ sku: ['AB*'] }), headers).help, /"wildcard"/);
  assert.match(why(amqp({ sku: '*' }), headers).help, /one for each value/);
  for (const meant of ["sku = '50%'", "sku LIKE 'CD%'", "sku LIKE '*%'", sns({ sku: [{ wildcard: 'CD*' }] })]) {
    assert.equal(why(meant, headers).help, undefined);
  }
});

test('a wrong value is set against the right one', () => {
  assertReasons([
    ["a = 'it''s'", { a: "o'k" }, "a is 'o''k', not 'it''s'"],
    ["a = 'EU'", { a: 'eu' }, "a is 'eu', which differs from 'EU' only in letter case"],
    ["a = 'EU'", { a: 'EU\r' }, "a is 'EU\\r', which differs from 'EU' only in the white space around it"],
    ['a IN (1, 2)', { a: 3 }, 'a is 3, which is not in the list'],
    ['a <> 3', { a: 3 }, 'a is 3, which is excluded'],
    ['5 < a', { a: 3 }, 'a is 3, which is not > 5'],
    ['a BETWEEN 1 AND 2', { a: 3 }, 'a is 3, which is out of range'],
    ['a NOT BETWEEN 1 AND 5', { a: 3 }, 'a is 3, which is in the excluded range'],
    ['a = 9007199254740993', { a: 2n ** 53n }, 'a is 9007199254740992'],
    [sns({ a: [{ exists: false }] }), { a: 3 }, 'a is 3, and must be absent'],
    [sns({ a: [{ exists: true }] }), { a: '' }, "a is '', which `exists` counts as no value"],
    [sns({ a: [{ cidr: '10.0.0.0/8' }] }), { a: '11.0.0.1' }, "a is '11.0.0.1', which is not an address in the block"],
    [amqp({ 'x-match': 'any' }), {}, 'it needs any one test to pass, and has none'],
  ]);
});

test('a key in the wrong scope, or a wrong body, is pointed out', () => {
  const [attribute, body] = [sns({ a: [1] }), snsBody({ a: [1] })];
  assertReasons([
    [
      attribute,
      {},
      'a is absent from the attributes; it is in the body, but the scope is MessageAttributes',
      '{"a":1}',
    ],
    [body, { a: 1 }, 'a is absent from the body; a is an attribute, but the scope is MessageBody', {}],
    [body, {}, 'a is absent from the body; the body has A', { A: 1 }],
    [body, {}, 'a is absent from the body, which is an SNS envelope', { Type: 'Notification', Message: '{"a":1}' }],
    [body, {}, 'the body is text that is not JSON', 'a=1'],
    [body, {}, 'the message has no body'],
  ]);
});

test('UNKNOWN under NOT is explained, with a fix that works', () => {
  for (const text of ['NOT a = 1', 'NOT "tenant-id" = 1', '"in" <> 1', "a NOT LIKE 'x'"]) {
    const { reason, help } = Selector.compile(text).explain({});
    assert.match(reason, /UNKNOWN/);
    assert.ok(Selector.compile(`${text} ${help.split('`')[1]}`).matches({}), help);
  }
  assert.equal(Selector.compile("NOT a IN ('x')").explain({ a: 1 }).help, undefined);
});

test('a TRUE leaf has a reason only under NOT', () => {
  assertReasons([
    ['a = 1', { a: 1 }, undefined],
    ['NOT a = 1', { a: 1 }, 'a is 1'],
    [Selector.not(sns({ a: [{ 'anything-but': 'x' }] })), { a: 1 }, 'a is 1'],
  ]);
});

test('a reason is short and safe to log', () => {
  assert.match(why("a = 'x'", { a: `\u001b[2J\n${'y'.repeat(100_000)}` }).reason, /^\P{Cc}{20,120}$/u);
});

test('an absent name is set beside one that is a slip of typing away, and no other', () => {
  const reasonFor = (name, headers) => Selector.compile(`${name} = 1`).explain(headers).reason;
  for (const name of ['regoin', 'regon', 'regions', 'Reqion']) {
    assert.equal(reasonFor(name, { total: 1, region: 1 }), `${name} is absent; the message has region`);
  }
  assert.equal(reasonFor('reason', { region: 1 }), 'reason is absent');
  assert.equal(reasonFor('cost', { host: 1 }), 'cost is absent');
});

test('a reason comes from the test that was asked, whatever the header is called', () => {
  assertReasons([
    [sns({ cidr: [{ prefix: '10.' }] }), { cidr: '11.0' }, "cidr is '11.0', which does not fit the pattern"],
    [
      sns({ ip: [{ cidr: '10.0.0.0/8' }] }),
      { ip: '11.0.0.1' },
      "ip is '11.0.0.1', which is not an address in the block",
    ],
  ]);
});

test('missing quotes, a date against a number and a JMS field are pointed out, with a schema too', () => {
  for (const [text, headers, type, hint] of [
    ['service = express', { service: 'express' }, 'string', /write `'express'`/],
    ["sentAt > '2031-03-01'", { sentAt: 5 }, 'number', /epoch milliseconds/],
    ['priority > 4', { JMSPriority: 5 }, 'number', /JMSPriority/],
  ]) {
    const { reason, help } = why(text, headers);
    assert.match(`${reason} ${help}`, hint);
    const schema = { properties: { [Object.keys(headers)[0]]: { type } } };
    assert.ok(Selector.compile(text, { schema }).warnings.some((warning) => hint.test(warning.help)));
  }
});

test('values that only JavaScript has are described, and a cycle ends', () => {
  const cycle = [];
  cycle.push(cycle);
  assertReasons([
    ['a = 1', { a: new Map() }, 'a is a Map, not a number'],
    ['a = 1', { a: () => 1 }, 'a is a function, not a number'],
    ['a = 1', { a: cycle }, 'a is the array [[[…]]], not a number'],
    ['a = 1', { a: 2n ** 70n }, 'a is 1180591620717411303424, not 1'],
  ]);
});

test('a comparison that is an operand is not taken for what the leaf wants', () => {
  assertReasons([
    [
      'urgent = (total > 100)',
      { urgent: false, total: 500 },
      'urgent is the boolean false, and total is the number 500',
    ],
    ['(a > 1) = FALSE', { a: 5 }, 'a is the number 5'],
  ]);
});

test('text that is no address is not called one', () => {
  const blocks = sns({ ip: [{ cidr: '10.0.0.0/8' }, { cidr: '192.168.0.0/16' }] });
  assertReasons([[blocks, { ip: 'none' }, "ip is 'none', which is not an address in any of the blocks"]]);
});
