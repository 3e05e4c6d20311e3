// Random selectors and headers over one small domain, so that they often meet.

import { Selector } from 'message-selector';

const STRINGS = ['', 'a', 'ab', 'abc', 'abd', 'b', 'ba', 'A', '1', 'é', '😀', '😀a', 'a%', 'a_c', 'a'.repeat(70)];
const NUMBERS = ['0', '-0.0', '1', '1.0', '-1', '2', '2.5', '3', '10', '1e300', '9007199254740992', '9007199254740993'];
const PATTERNS = ['a%', 'ab%', 'abc%', 'b%', '%', '%a', '%c', '%b%', 'a_', 'a_c', '_b%', 'a%c', 'ab', '', '😀%', 'é%'];
const VALUES = [
  ...STRINGS,
  ...NUMBERS.map(Number),
  ...[NaN, Infinity, -Infinity, 0.5, 0n, 1n, 3n, 2n ** 53n, 2n ** 53n + 1n, -(10n ** 400n)],
  ...[true, false, null, undefined, new Date(2), new Date(NaN), ['a'], [1], [], {}, '\ud83d', 'true', '2.5'],
];

export function oddValues({ below, chance, pick }, names) {
  const string = () => `'${pick(STRINGS)}'`;
  const number = () => pick(NUMBERS);
  const literal = () => pick([string, string, number, number, () => pick(['TRUE', 'FALSE'])])();
  const not = () => (chance(0.2) ? 'NOT ' : '');
  const order = () => pick(['<', '<=', '>', '>=']);
  const leaves = [
    (name) => `${name} = ${literal()}`,
    (name) => `${name} = ${literal()}`,
    (name) => `${literal()} = ${name}`,
    (name) => `${name} <> ${literal()}`,
    (name) => `${name} ${not()}IN (${Array.from({ length: 1 + below(4) }, pick([string, number]))})`,
    (name) => `${name} ${order()} ${number()}`,
    (name) => `${number()} ${order()} ${name}`,
    (name) => `${name} ${not()}BETWEEN ${number()} AND ${number()}`,
    (name) => `${name} > ${number()} AND ${name} <= ${number()}`,
    (name) => `${name} ${not()}LIKE '${pick(PATTERNS)}'`,
    (name) => `${name} LIKE '${pick(['a!%%', 'a!_%', 'a!%'])}' ESCAPE '!'`,
    (name) => `${name} IS ${not()}NULL`,
    (name) => pick([name, `${name} = ${pick(names)}`, `${name} + 1 > ${number()}`, `-${name} < 0`, 'TRUE', 'FALSE']),
  ];
  const condition = (depth) => {
    if (depth === 0 || chance(0.3)) return pick(leaves)(pick(names));
    if (chance(0.2)) return `NOT (${condition(depth - 1)})`;
    return Array.from({ length: 2 + below(2) }, () => `(${condition(depth - 1)})`).join(pick([' AND ', ' OR ']));
  };
  return {
    selector: () => (chance(0.01) ? '' : condition(3)),
    headers: () => Object.fromEntries(names.filter(() => chance(0.85)).map((name) => [name, pick(VALUES)])),
  };
}

/** Few values on few headers, so that many selectors share each guard. */
export function crowded({ below, chance, pick }) {
  const NAMES = ['a', 'b', 'c', 'd'];
  const clauses = [
    (name) => `${name} = ${below(3)}`,
    (name) => `${name} = ${below(3)}`,
    (name) => `${name} IN (${below(4)}, ${below(4)})`,
    (name) => `${name} ${pick(['<', '>='])} ${below(4)}`,
    (name) => `(${name} = ${below(3)} OR ${pick(NAMES)} = ${below(3)})`,
    (name) => `NOT ${name} < ${below(3)}`,
    () => `path LIKE '${pick(['x', 'xy', 'xyz', 'y'])}%'`,
  ];
  const all = () =>
    ["kind = 'order'", ...NAMES.filter(() => chance(0.8)).map((name) => pick(clauses)(name))].join(' AND ');
  return {
    selector: () => (chance(0.2) ? `${all()} OR ${all()}` : all()),
    headers: () => ({
      kind: chance(0.9) ? 'order' : 'refund',
      path: pick(['x', 'xy', 'xyzw', 'y', 'z', 1]),
      ...Object.fromEntries(NAMES.map((name) => [name, chance(0.9) ? below(3) : pick([NaN, -0, 1n, '1', null])])),
    }),
  };
}

/** Ranges of every width, and prefixes and suffixes of every length, on one header each. */
export function rangesAndAffixes({ below, chance, pick }) {
  const word = (length) => Array.from({ length }, () => pick(['a', 'b', '😀'])).join('');
  const range = () => {
    const low = below(200) - 100;
    return `x ${pick(['>', '>='])} ${low} AND x ${pick(['<', '<='])} ${low + below(pick([2, 10, 200]))}`;
  };
  const kinds = [
    range,
    range,
    () => `${range()} OR ${range()}`,
    () => `x ${pick(['<', '<=', '>', '>='])} ${below(200) - 100}`,
    () => `s LIKE '${word(below(7))}%'`,
    () => `s LIKE '%${word(below(7))}'`,
    () => `s LIKE '${word(below(4))}%' OR s LIKE '${word(below(4))}_%${word(below(3))}'`,
  ];
  return {
    selector: () => pick(kinds)(),
    headers: () => ({
      x: chance(0.9) ? (below(440) - 220) / 2 : pick([NaN, -0, Infinity, -Infinity, 7n, '7']),
      s: word(below(9)),
    }),
  };
}

/** Thousands of header names, of which a message has a few. */
export function manyNames({ below, pick }) {
  const name = () => `h${below(2000)}`;
  const clause = () => `${name()} ${pick(['= 1', '> 0', "LIKE 'a%'", 'IS NOT NULL'])}`;
  return {
    selector: () =>
      pick([clause, clause, () => `${clause()} OR ${clause()}`, () => `${clause()} AND ${name()} IS NULL`])(),
    headers: () => Object.fromEntries(Array.from({ length: 60 }, () => [name(), pick([1, 2, 'ab'])])),
  };
}

/** Negations, infixes, blocks, presence, long lists and long strings, in every syntax. */
export function hardShapes({ below, chance, pick }) {
  const some = (most, make) => Array.from({ length: 1 + below(most) }, make);
  const name = () => pick(['a', 'a', 'b', 'c']);
  const letters = (most) => some(most, () => pick(['x', 'y', 'X', '😀'])).join('');
  const LONG = 'p'.repeat(300);
  const word = () => (chance(0.1) ? LONG + letters(2) : letters(chance(0.9) ? 3 : 40));
  const address = () => (chance(0.7) ? `10.${below(3)}.${below(3)}.${below(4)}` : `a:${below(3)}::${below(4)}`);
  const block = () => ((base) => `${base}/${base.includes(':') ? pick([0, 16, 32, 127]) : below(32)}`)(address());
  const numbers = (most) => some(most, () => below(30));
  const scalar = () =>
    pick([word, word, () => letters(60), address, () => below(30), () => pick([true, null, Number.NaN, ''])])();

  const test = () =>
    pick([
      () => `${name()} <> '${word()}'`,
      () => `${name()} <> ${below(30)}`,
      () => `${name()} = '${word()}'`,
      () => `${name()} NOT IN (${some(3, () => `'${word()}'`)})`,
      () => `${name()} ${pick(['', 'NOT '])}IN (${numbers(25)})`,
      () =>
        `${name()} ${pick(['', '', 'NOT '])}LIKE '${pick(['%', '%', '', '_'])}${word()}${pick(['%', '%', '_', '', `%${word()}%`])}'`,
      () => `${name()} IS ${pick(['', 'NOT '])}NULL`,
      () => `NOT ${name()} ${pick(['<', '<=', '>', '>=', `BETWEEN ${below(15)} AND`])} ${below(30)}`,
      () => `${name()} * 2 > ${pick([below(60), name()])}`,
      () => ((own) => `${own} >= '${word()}' AND ${own} < '${word()}'`)(name()),
    ])();
  const condition = (depth) => {
    if (depth === 0 || chance(0.45)) return test();
    return `${chance(0.15) ? 'NOT ' : ''}(${some(3, () => condition(depth - 1)).join(pick([' AND ', ' OR ']))})`;
  };
  const operator = () =>
    pick([
      () => ({ 'anything-but': pick([word(), below(30), numbers(3), { prefix: word() }]) }),
      () => ({ exists: chance(0.7) }),
      () => ({ cidr: block() }),
      () => ({ wildcard: `*${letters(3)}*` }),
      word,
    ])();
  const policy = () => Object.fromEntries(some(2, () => [name(), some(2, operator)]));
  return {
    selector: () =>
      pick([
        () => condition(3),
        () => condition(1),
        () => Selector.where(condition(2).replaceAll('LIKE', pick(['LIKE', 'ILIKE']))),
        () =>
          Selector.where(
            `${pick(['ANY', 'EVERY', 'NOT EVERY'])} a IN c SATISFIES ${test().replace(/\bc\b/g, 'b')} END`,
          ),
        () => Selector.fromSnsPolicy(policy()),
        () => Selector.fromEventPattern(policy()),
        () =>
          Selector.fromPubSubFilter(
            pick([`attributes.a != "${word()}"`, `NOT hasPrefix(attributes.b, "${word()}")`, 'attributes:c']),
          ),
        () => Selector.fromAmqpBinding({ [name()]: null }),
      ])(),
    headers: () =>
      Object.fromEntries(some(4, () => [name(), chance(0.15) ? some(3, scalar).slice(below(2)) : scalar()])),
  };
}

/** Many of a few forms, which a large set keeps as patches on one another. */
export function tenants({ below, chance, pick }) {
  const tenant = () => `t-${below(chance(0.5) ? 40 : 400)}`;
  const total = () => pick([below(300), below(300) / 7]);
  const forms = [
    () => `tenant = '${tenant()}' AND total ${pick(['>', '<=', '='])} ${total()}`,
    () => `tenant IN ('${tenant()}', '${tenant()}') AND (total < ${total()} OR kind = '${tenant()}')`,
    () => `tenant LIKE '${tenant()}%' AND NOT total > ${total()}`,
    () => `kind NOT IN ('${tenant()}', '${tenant()}')`,
    () => Selector.where(`ANY item IN list SATISFIES item = '${tenant()}' END AND total > ${total()}`),
  ];
  return {
    selector: () => pick(forms)(),
    headers: () => ({ tenant: tenant(), kind: tenant(), total: chance(0.9) ? total() : 'none', list: [tenant()] }),
  };
}
