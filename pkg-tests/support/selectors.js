import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import { Selector, SelectorError } from 'message-selector';
import { toFunction } from 'message-selector/jit';

const functions = new WeakMap();

/** Asserts the three-valued result, and that `matches` and `toFunction`, which take other paths, agree with it. */
export function assertTruth(selector, headers, expected, body = undefined) {
  const compiled = typeof selector === 'string' ? Selector.compile(selector) : selector;
  if (!functions.has(compiled)) functions.set(compiled, toFunction(compiled));
  const actual = [
    compiled.evaluate(headers, body),
    compiled.matches(headers, body),
    functions.get(compiled)(headers, body),
  ];
  if (actual[0] === expected && actual[1] === (expected === true) && actual[2] === actual[1]) return;
  const shown = inspect(body === undefined ? headers : { headers, body }, { maxStringLength: 300, depth: 8 });
  assert.fail(
    `${compiled.source.slice(0, 2000)}\non ${shown}\nexpected ${expected}, but [evaluate, matches, toFunction] is ${inspect(actual)}`,
  );
}

/** The SelectorError from compiling this text, or from calling this function. */
export function errorOf(attempt, options) {
  try {
    if (typeof attempt === 'string') Selector.compile(attempt, options);
    else attempt();
  } catch (error) {
    if (error instanceof SelectorError) return error;
    throw error;
  }
  return assert.fail(`no error from ${String(attempt).slice(0, 200)}`);
}

/** Runs a selector until it is past the point where it changes to its faster way of reading headers. */
export function heat(selector, headers) {
  for (let run = 0; run < 300; run++) selector.matches(headers);
  return selector;
}

/** `make(0)` to `make(count - 1)`. */
export function times(count, make) {
  return Array.from({ length: count }, (_, at) => make(at));
}

export const sns = (policy, options) => Selector.fromSnsPolicy(policy, options);
export const snsBody = (policy, options) => Selector.fromSnsPolicy(policy, { scope: 'MessageBody', ...options });
export const eventPattern = (pattern, options) => Selector.fromEventPattern(pattern, options);
export const pubSub = (filter, options) => Selector.fromPubSubFilter(filter, options);
export const topicPattern = (protocol, pattern, options) =>
  Selector.fromTopicPattern(pattern, { protocol, ...options });
export const amqp = (binding, options) => Selector.fromAmqpBinding(binding, options);

/** The part of the source that an error, a warning or an explanation points at. */
export const spanned = (source, { span }) => source.slice(span.start, span.end);

/** The source with the fix of an error or a warning made. */
export const mended = (source, { fix }) => source.slice(0, fix.span.start) + fix.text + source.slice(fix.span.end);
