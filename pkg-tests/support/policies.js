// Random policies, patterns, filters and bindings, and messages for them. All draw on the same few values, so that tests often hit.
import { Selector } from 'message-selector';
import { truthOf } from './model.js';
import { bindingTruth, patternTruth, policyTruth } from './policy-model.js';
import { print } from './print.js';
import { times } from './selectors.js';

const KEYS = ['a', 'a', 'b', 'b', 'a.b', 'x-id', '__proto__'];
const STRINGS = ['', 'a', 'A', 'ab', 'ba', 'a*b', '1', 'É', 'é', 'ß', 'SS', 'ss', '10.0.0.7', '10.0.1.7'];
const NUMBERS = [-1, 0, 0.5, 1, 2, 3];

const some = (random, least, most, make) => times(least + random.below(most - least + 1), make);
const record = (random, least, most, keys, make) =>
  Object.fromEntries(some(random, least, most, () => [random.pick(keys), make()]));
const scalar = (random) => random.pick(random.pick([STRINGS, STRINGS, NUMBERS, NUMBERS, [true, false, null]]));
const value = (random) => (random.chance(0.3) ? some(random, 0, 3, () => value(random)) : scalar(random));

function condition(random, scope) {
  const isSns = scope !== 'EventBridge';
  const text = () => random.pick(STRINGS);
  const affix = () => random.pick(STRINGS.slice(Number(!isSns)));
  const number = () => random.pick(NUMBERS);
  const pattern = () =>
    random.pick([
      { prefix: affix() },
      { suffix: affix() },
      { wildcard: random.pick(['*', 'a*', '*a*', 'a\\*b', '1*.7']) },
    ]);
  const range = (low) => [random.pick(['>', '>=']), low, random.pick(['<', '<=']), low + 1 + random.below(2)];
  return random.pick([
    () => scalar(random),
    () => scalar(random),
    pattern,
    () => ({ 'equals-ignore-case': text() }),
    () => random.pick([{ exactly: text() }, { [random.pick(['prefix', 'suffix'])]: { 'equals-ignore-case': text() } }]),
    () => ({ 'anything-but': { [random.pick(['prefix', 'suffix', 'equals-ignore-case'])]: times(2, affix) } }),
    () => ({ cidr: random.pick(['10.0.0.0/24', '10.0.0.0/8', isSns ? '10.0.1.7/32' : '10.0.1.7/24']) }),
    () => ({ numeric: [random.pick(['=', '<', '<=', '>', '>=']), number()] }),
    () => ({ numeric: range(number()) }),
    () => ({ 'anything-but': random.pick([text(), number(), times(2, text), times(2, number), pattern()]) }),
    () => ({ exists: random.chance(0.5) }),
  ])();
}

/** A valid policy. With the scope 'EventBridge', a valid pattern. */
export function randomPolicy(random, scope, keys = KEYS, depth = 2) {
  const inner = () => randomPolicy(random, scope, keys, depth - 1);
  const nests = () => scope !== 'MessageAttributes' && depth > 0 && random.chance(0.25);
  const policy = record(random, 1, 2, keys, () =>
    nests() ? inner() : some(random, 1, 3, () => condition(random, scope)),
  );
  return depth > 0 && random.chance(0.2) ? { ...policy, $or: some(random, 2, 3, inner) } : policy;
}

export function randomBinding(random, keys = KEYS) {
  const mode = random.pick([undefined, 'all', 'any', 'any', 'all-with-x', 'any-with-x']);
  return { ...record(random, 0, 3, keys, () => value(random)), ...(mode && { 'x-match': mode }) };
}

/** Headers with scalars, and arrays that may be empty, nested or repeat a value. */
export function randomAttributes(random, keys = KEYS) {
  return record(random, 0, keys.length + 2, keys, () => value(random));
}

function randomJson(random, depth) {
  const inner = () => (depth > 0 && random.chance(0.4) ? randomJson(random, depth - 1) : value(random));
  return random.chance(0.15) ? times(2, inner) : record(random, 1, 5, KEYS, inner);
}

/** Mostly JSON, parsed or as text; sometimes nothing, or text that is not JSON. */
export function randomBody(random) {
  if (random.chance(0.1)) return random.pick([undefined, '{"a":']);
  const json = randomJson(random, 2);
  return random.chance(0.3) ? JSON.stringify(json) : json;
}

function jmsTree(random, keys) {
  const name = random.pick(keys);
  const compare = (op, constant) => ({
    kind: 'compare',
    op,
    left: { kind: 'name', name },
    right: { kind: 'literal', value: constant },
  });
  return random.pick([
    compare('=', random.pick(STRINGS)),
    compare(random.pick(['=', '<>', '<', '>=']), random.pick(NUMBERS)),
    { kind: 'like', name, pattern: 'a%' },
    { kind: 'null', name, negated: random.chance(0.5) },
  ]);
}

/** A Pub/Sub filter, and its truth on some headers. */
export function randomFilter(random, keys = KEYS, depth = 2) {
  if (depth > 0 && random.chance(0.5)) {
    const [operator, parts] = [
      random.pick(['AND', 'OR']),
      some(random, 1, 3, () => randomFilter(random, keys, depth - 1)),
    ];
    const sign = random.pick(['', '', 'NOT ', '-']);
    const joined = (headers) => parts[operator === 'AND' ? 'every' : 'some'](({ truth }) => truth(headers));
    return {
      text: `${sign}(${parts.map(({ text }) => text).join(` ${operator} `)})`,
      truth: (headers) => joined(headers) === (sign === ''),
    };
  }
  const [name, text] = [random.pick(keys), random.pick(STRINGS)];
  const [key, string] = [name.includes('.') || random.chance(0.2) ? `"${name}"` : name, `"${text}"`];
  const own = (headers) => (Object.hasOwn(headers, name) ? headers[name] : undefined);
  const starts = (found) => (text === '' ? found !== undefined : typeof found === 'string' && found.startsWith(text));
  return random.pick([
    { text: `attributes:${key}`, truth: (headers) => own(headers) !== undefined },
    { text: `attributes.${key} = ${string}`, truth: (headers) => own(headers) === text },
    { text: `attributes.${key}!=${string}`, truth: (headers) => own(headers) !== text },
    { text: `hasPrefix(attributes.${key}, ${string})`, truth: (headers) => starts(own(headers)) },
  ]);
}

/** A selector of several syntaxes, joined at random, and `truth(headers, body)` by the models. */
export function randomMixed(random, keys = KEYS, depth = 2) {
  if (depth > 0 && random.chance(0.5)) {
    const kind = random.pick(['and', 'and', 'or', 'not']);
    const parts = times(kind === 'not' ? 1 : 2, () => randomMixed(random, keys, depth - 1));
    const truth = (headers, body) => {
      const truths = parts.map((part) => part.truth(headers, body));
      const decisive = kind === 'or';
      const joined = truths.includes(decisive) ? decisive : truths.includes(null) ? null : !decisive;
      return kind === 'not' && joined !== null ? !joined : joined;
    };
    return { selector: Selector[kind](...parts.map(({ selector }) => selector)), truth };
  }
  const syntax = random.pick([
    'jms',
    'amqp',
    'MessageAttributes',
    'MessageAttributes',
    'MessageBody',
    'pubsub',
    'pattern',
  ]);
  if (syntax === 'pubsub') {
    const { text, truth } = randomFilter(random, keys);
    return { selector: Selector.fromPubSubFilter(text), truth };
  }
  if (syntax === 'pattern') {
    const pattern = randomPolicy(random, 'EventBridge');
    return { selector: Selector.fromEventPattern(pattern), truth: (...message) => patternTruth(pattern, ...message) };
  }
  if (syntax === 'jms') {
    const tree = jmsTree(random, keys);
    return { selector: Selector.compile(print(tree, random)), truth: (headers) => truthOf(tree, headers) };
  }
  if (syntax === 'amqp') {
    const binding = randomBinding(random, keys);
    return { selector: Selector.fromAmqpBinding(binding), truth: (headers) => bindingTruth(binding, headers) };
  }
  const policy = randomPolicy(random, syntax, syntax === 'MessageBody' ? KEYS : keys);
  return {
    selector: Selector.fromSnsPolicy(policy, { scope: syntax }),
    truth: (headers, body) => policyTruth(policy, syntax, headers, body),
  };
}
