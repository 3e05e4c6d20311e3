// Writes a selector's logic as a JavaScript expression.
//
// Every name and value of the selector is passed in as a constant, and the code has only its number. So all the text that
// is generated comes from this file.

import { revive, type WireText } from '../engine/crossing.js';
import type { Logic, Place, Sign, Test } from '../engine/logic.js';
import { interned } from '../engine/symbols.js';

/** Engines do not optimise a longer function, and the VM is then quicker. */
const MOST_TESTS = 200;
/** A longer list is looked up in a set. */
const MOST_COMPARED = 4;

const OPERATORS: Record<Sign, string> = { '=': '===', '<>': '!==', '<': '<', '<=': '<=', '>': '>', '>=': '>=' };

export class TooLong extends Error {}

/** The expression that is true of an object whose own members can be read by name. */
export const isPlain = (name: string) =>
  `(typeof ${name} === 'object' && ${name} !== null && ${name}[AS_SOURCE] === undefined && prototypeOf(${name}) === INHERITED)`;

/**
 * The expressions read `headers` and `event`, keep each value in `value`, and set `isRare` on meeting one that they cannot
 * judge: anything but a string, a number, a boolean or nothing.
 */
export class Writer {
  readonly constants: unknown[] = [];
  readsEvent = false;
  #tests = 0;

  /** True just when the logic has this truth. For UNKNOWN it is false either way. */
  write(logic: Logic, wanted: boolean, isInSome = false): string {
    switch (logic[0]) {
      case 'constant':
        return String(logic[1] === wanted);
      case 'not':
        return this.write(logic[1], !wanted, isInSome);
      case 'all':
      case 'any': {
        const operator = (logic[0] === 'all') === wanted ? ' && ' : ' || ';
        return `(${logic[1].map((part) => this.write(part, wanted, isInSome)).join(operator)})`;
      }
      case 'some': {
        const isUsual = `(typeof value !== 'object' && ${IS_USUAL} || (isRare = true))`;
        const passes = `(value = ${this.#read(logic[1])}, value !== undefined && ${isUsual} && ${this.write(logic[2], true, true)})`;
        return wanted ? passes : `!${passes}`;
      }
      case 'test':
        if (++this.#tests > MOST_TESTS) throw new TooLong();
        if (isInSome) return `${wanted ? '' : '!'}${this.#test(logic[2], true)}`;
        return `(value = ${this.#read(logic[1])}, ${this.#test(logic[2], wanted)})`;
    }
  }

  #constant(value: unknown): string {
    return `constant${this.constants.push(value) - 1}`;
  }

  #read([part, path]: Place): string {
    this.readsEvent ||= part === 'event';
    // As the VM does: a proxy's `get` is enough for a header, but a member of an event must be its own.
    const isAbsent = (holder: string, name: string) =>
      part === 'event' ? `!hasOwn(${holder}, ${name})` : `${name} in INHERITED && !hasOwn(${holder}, ${name})`;
    const member = (holder: string, name: string) => `(${isAbsent(holder, name)} ? undefined : ${holder}[${name}])`;
    const [first = '', ...rest] = path.map((name) => this.#constant(comparable(name)));
    const deeper = (outer: string, name: string) =>
      `(value = ${outer}, ${isPlain('value')} ? ${member('value', name)} : (${NOTE_RARE}, undefined))`;
    return rest.reduce(deeper, member(part === 'event' ? 'event' : 'headers', first));
  }

  #test(test: Test, wanted: boolean): string {
    if (test[0] === 'null') return `(${NOTE_RARE}, value ${wanted ? '==' : '!='} null)`;
    const [type, holds] = this.#ofType(test);
    // A list is UNKNOWN of a value of another type, and any other test is FALSE of it.
    const otherwise = wanted || test[0] === 'strings' || test[0] === 'numbers' ? 'false' : 'value != null';
    return `(typeof value === '${type}' ? ${wanted ? '' : '!'}(${holds}) : (${NOTE_RARE}, ${otherwise}))`;
  }

  /** The type that it is for, and the test of a value of that type. */
  #ofType(test: Exclude<Test, readonly ['null']>): ['string' | 'number' | 'boolean', string] {
    switch (test[0]) {
      case 'string':
        return ['string', `value ${OPERATORS[test[1]]} ${this.#constant(comparable(test[2]))}`];
      case 'number':
        return ['number', `value ${OPERATORS[test[1]]} ${this.#constant(test[2])}`];
      case 'boolean':
        return ['boolean', `value ${OPERATORS[test[1]]} ${this.#constant(test[2])}`];
      case 'strings':
        return ['string', this.#among(test[1].map(comparable))];
      case 'numbers':
        return ['number', this.#among(test[1])];
      case 'like':
        return ['string', this.#like(test[1].map(revive))];
    }
  }

  #among(values: readonly unknown[]): string {
    if (values.length > MOST_COMPARED) return `${this.#constant(new Set(values))}.has(value)`;
    return values.map((one) => `value === ${this.#constant(one)}`).join(' || ') || 'false';
  }

  #like([start = '', ...later]: readonly string[]): string {
    const end = later.pop();
    const inner = later.filter((text) => text !== '');
    if (end === undefined) return `value === ${this.#constant(start)}`;
    if (inner.length === 0 && end === '') return `value.startsWith(${this.#constant(start)})`;
    if (inner.length === 0 && start === '') return `value.endsWith(${this.#constant(end)})`;
    if (inner.length === 1 && start + end === '') return `value.includes(${this.#constant(inner[0])})`;
    return `${this.#constant((text: string) => fits(text, start, inner, end))}(value)`;
  }
}

/** A string that is compared by address. LIKE does without: V8's `startsWith` is slower on it. */
const comparable = (text: WireText) => interned(revive(text));

const IS_USUAL =
  "(typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' || value == null)";
const NOTE_RARE = `${IS_USUAL} || (isRare = true)`;

/** Each inner text takes its leftmost place, which leaves the most room for the rest. */
function fits(text: string, start: string, inner: readonly string[], end: string): boolean {
  if (!text.startsWith(start) || !text.endsWith(end)) return false;
  let from = start.length;
  for (const piece of inner) {
    const at = text.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return from + end.length <= text.length;
}
