// The rules of docs/sns.md, docs/eventbridge.md and docs/amqp.md as plain searches over valid JSON. They share nothing
// with the engine.
import { isDeepStrictEqual } from 'node:util';

const isObject = (value) => typeof value === 'object' && value !== null;

/** True, false, or null for UNKNOWN. `cidr` knows only IPv4, and blocks of whole bytes. */
export function policyTruth(policy, scope, headers, body) {
  if (Object.keys(policy).length === 0) return true;
  const input = scope === 'MessageBody' ? parse(body) : headers;
  if (input === undefined) return null;
  const rules = { dialect: scope, mayLack: scope === 'MessageBody' || Object.keys(headers).length > 0 };
  return matches(policy, input, rules);
}

export function patternTruth(pattern, headers, body) {
  const event = body === undefined ? headers : parse(body);
  return event === undefined ? null : matches(pattern, event, { dialect: 'EventBridge', mayLack: true });
}

function parse(body) {
  try {
    return typeof body === 'string' ? JSON.parse(body) : body;
  } catch {
    return undefined;
  }
}

function matches(policy, input, rules) {
  const leaves = freeOfRivals(leavesOf(input, [], []));
  return alternativesOf(policy, '', [[]]).some((entries) => {
    const kept = rules.dialect === 'EventBridge' ? [...new Map(entries)] : entries;
    return canPick(
      kept.toSorted(([a], [b]) => (a < b ? -1 : Number(a > b))),
      leaves,
      rules,
    );
  });
}

/** Each is a list of paths with their conditions. */
function alternativesOf(object, parent, earlier) {
  return Object.entries(object).reduce((all, [key, entry]) => {
    if (key === '$or') return entry.flatMap((branch) => alternativesOf(branch, parent, all));
    if (!Array.isArray(entry)) return alternativesOf(entry, `${parent}${key}.`, all);
    return all.map((entries) => [...entries, [parent + key, entry]]);
  }, earlier);
}

/** Every scalar, with its dotted path, and its trail: the item that it lies in of each array above it. */
function leavesOf(value, keys, trail) {
  if (!isObject(value)) return [{ path: keys.join('.'), value, trail }];
  if (!Array.isArray(value))
    return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...keys, key], trail));
  const array = Symbol();
  const trailOf = (item, at) => (isObject(item) && keys.length > 0 ? [...trail, { array, at }] : trail);
  return value.flat(Infinity).flatMap((item, at) => leavesOf(item, keys, trailOf(item, at)));
}

/** Where one path has leaves in two arrays side by side, they lie in no item of those. */
function freeOfRivals(leaves) {
  return leaves.map((leaf) => {
    const isRivalAt = (depth) => (other) =>
      other.path === leaf.path &&
      other.trail[depth - 1] === leaf.trail[depth - 1] &&
      other.trail[depth] !== undefined &&
      other.trail[depth].array !== leaf.trail[depth].array;
    const depth = leaf.trail.findIndex((_, at) => leaves.some(isRivalAt(at)));
    return depth < 0 ? leaf : { ...leaf, trail: leaf.trail.slice(0, depth) };
  });
}

/** Picks a leaf for each path in turn, which leaves only those that are in no other item of its arrays. */
function canPick([entry, ...rest], leaves, rules) {
  if (entry === undefined) return true;
  const [path, conditions] = entry;
  const own = leaves.filter((leaf) => leaf.path === path);
  if (own.length === 0) return rules.mayLack && conditions.some(isAbsence) && canPick(rest, leaves, rules);
  const passing = own.filter(({ value }) =>
    conditions.some((one) => !isAbsence(one) && passes(value, one, rules.dialect)),
  );
  const isAbove = (a, b) => a.trail.length < b.trail.length && a.trail.at(-1) === b.trail[a.trail.length - 1];
  const agree = (a, b) =>
    a.trail.every(({ array, at }) => b.trail.every((step) => step.array !== array || step.at === at));
  const picks = passing.filter((leaf) => !passing.some((other) => isAbove(other, leaf)));
  return picks.some((pick) =>
    canPick(
      rest,
      leaves.filter((leaf) => agree(pick, leaf)),
      rules,
    ),
  );
}

const isAbsence = (condition) => condition?.exists === false;

function passes(value, condition, dialect) {
  if (!isObject(condition)) return value === condition;
  const [[operator, operand]] = Object.entries(condition);
  const isSns = dialect !== 'EventBridge';
  if (operator === 'exists') return !isSns || (value !== null && (value !== '' || dialect === 'MessageBody'));
  if (operator === 'numeric') return typeof value === 'number' && isWithin(value, operand);
  if (operator === 'equals-ignore-case' && !isSns) return fits(value, `^${eitherCase(operand)}$`);
  if (operator === 'prefix' && isObject(operand)) return fits(value, `^${eitherCase(operand['equals-ignore-case'])}`);
  if (operator === 'suffix' && isObject(operand)) return fits(value, `${eitherCase(operand['equals-ignore-case'])}$`);
  if (operator !== 'anything-but') return typeof value === 'string' && STRING_TESTS[operator](value, operand);
  if (!isObject(operand) || Array.isArray(operand)) return ![operand].flat().includes(value);
  const [[inner, items]] = Object.entries(operand);
  return (
    (typeof value === 'string' || !isSns) && ![items].flat().some((item) => passes(value, { [inner]: item }, dialect))
  );
}

const fits = (value, source) => typeof value === 'string' && new RegExp(source).test(value);
const escaped = (text) => text.replace(/[.*]/g, '\\$&');
const eitherCase = (text) =>
  Array.from(text, (c) => `(?:${escaped(c.toLowerCase())}|${escaped(c.toUpperCase())})`).join('');

function isWithin(value, [op, bound, ...rest]) {
  const holds =
    (op.includes('=') && value === bound) || (op[0] === '<' ? value < bound : op[0] === '>' && value > bound);
  return holds && (rest.length === 0 || isWithin(value, rest));
}

const STRING_TESTS = {
  exactly: (text, other) => text === other,
  prefix: (text, start) => text.startsWith(start),
  suffix: (text, end) => text.endsWith(end),
  'equals-ignore-case': (text, other) => text.toLowerCase() === other.toLowerCase(),
  wildcard(text, pattern) {
    const source = pattern.replace(/\\.|\W/g, (piece) => (piece === '*' ? '.*' : `\\${piece.at(-1)}`));
    return new RegExp(`^${source}$`, 's').test(text);
  },
  cidr(text, block) {
    const [address, bits] = block.split('/');
    const network = (dotted) => dotted.split('.', bits / 8).join('.');
    return /^\d+(\.\d+){3}$/.test(text) && network(text) === network(address);
  },
};

export function bindingTruth({ 'x-match': mode = 'all', ...tests }, headers) {
  const results = Object.entries(tests)
    .filter(([name]) => mode.endsWith('-with-x') || !name.startsWith('x-'))
    .map(
      ([name, value]) => Object.hasOwn(headers, name) && (value === null || isDeepStrictEqual(headers[name], value)),
    );
  return mode.startsWith('any') ? results.includes(true) : !results.includes(false);
}
