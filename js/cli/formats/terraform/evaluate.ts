// Works out an HCL expression in one case. What depends on an unknown is unknown.
import type { Scenario } from '../../project/cases.js';
import { joinText, showText, type Text } from '../../project/text.js';
import {
  asText,
  derived,
  firstHole,
  fromText,
  isNull,
  known,
  listOf,
  mapOf,
  type Origin,
  stringOf,
  type Value,
} from '../../project/value.js';

import { FUNCTIONS } from './functions.js';
import type { Expression, Loop, Step } from './syntax.js';
import type { Piece } from './template.js';
import { attributesOf, Failure, fail, hasNonText, numberOf, pairsOf, partOf, unified } from './values.js';

/** What an expression needs of its module. */
export interface Context {
  /** Tells the unknowns of this module from those of others. */
  readonly id: string;
  spend(work: number, origin: Origin): void;
  /** `var`, `local` or the type of a resource, with as many of the names after it as it takes. */
  resolve(names: readonly string[], origin: Origin, scenario: Scenario): [value: Value, used: number];
  file(path: string): Value | undefined;
  template(path: string): Expression | undefined;
}

export type Names = ReadonlyMap<string, Value>;

const ARITHMETIC: Record<string, (a: number, b: number) => number | boolean> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

export class Evaluator {
  constructor(
    private readonly context: Context,
    private readonly scenario: Scenario,
    private readonly names: Names,
  ) {}

  /** An expression at which Terraform would stop is left unknown, as this case may never be deployed. */
  settle(expression: Expression): Value {
    return this.#attempt(expression) ?? this.#opaque(expression.origin, []);
  }

  evaluate(expression: Expression): Value {
    const value = this.#compute(expression);
    this.context.spend(
      expression.kind === 'call' || expression.kind === 'template' ? value.size : 4,
      expression.origin,
    );
    return value;
  }

  #attempt(expression: Expression): Value | undefined {
    try {
      return this.evaluate(expression);
    } catch (error) {
      if (error instanceof Failure) return undefined;
      throw error;
    }
  }

  /** An unknown that is equal to no other. */
  #opaque(origin: Origin, from: readonly Value[]): Value {
    const place = `${this.context.id} ${origin.source.name} ${origin.start} ${origin.end}`;
    return derived(place, [...from, ...this.names.values()], origin);
  }

  #compute(expression: Expression): Value {
    const { origin } = expression;
    switch (expression.kind) {
      case 'literal':
        return known(expression.value, origin);
      case 'name':
        return this.names.get(expression.name) ?? fail();
      case 'template': {
        const [only, other] = expression.pieces;
        if (typeof only === 'object' && 'value' in only && other === undefined) return this.evaluate(only.value);
        return fromText(joinText(this.#pieces(expression.pieces, origin)), origin);
      }
      case 'path':
        return this.#path(expression.base, expression.steps, origin);
      case 'call':
        return this.#call(expression);
      case 'operation':
        return this.#operation(expression.sign, expression.args as [Expression, Expression?], origin);
      case 'choice': {
        const [taken, other] = this.#isTrue(expression.test)
          ? [expression.yes, expression.no]
          : [expression.no, expression.yes];
        const value = this.evaluate(taken);
        // The other result can only change a number or a boolean, and working it out may make more cases.
        const rival = hasNonText(value) ? this.#attempt(other) : undefined;
        if (rival?.kind === 'unknown' && value.kind !== 'scalar') return this.#opaque(origin, [rival]);
        return rival ? (unified([value, rival])[0] as Value) : value;
      }
      case 'tuple':
        return listOf(
          expression.items.map((item) => this.evaluate(item)),
          origin,
        );
      case 'object':
        return this.#object(
          expression.entries.map(([key, value]) => [this.evaluate(key), this.evaluate(value)]),
          origin,
        );
      case 'for':
        return this.#for(expression);
    }
  }

  #isTrue(expression: Expression): boolean {
    return this.scenario.isTrue(this.evaluate(expression));
  }

  #object(entries: readonly (readonly [Value, Value])[], origin: Origin): Value {
    if (entries.some(([key]) => key.kind === 'unknown')) return this.#opaque(origin, entries.flat());
    return mapOf(
      entries.map(([key, value]) => [stringOf(key) ?? fail(), value]),
      origin,
    );
  }

  /** An evaluator for each turn, or else the collection that is not known. */
  #turns({ keyName, valueName, collection }: Loop): Evaluator[] | Value {
    const all = this.evaluate(collection);
    if (all.kind === 'unknown') return all;
    return pairsOf(all).map(([key, value]) => {
      this.context.spend(16 + this.names.size, collection.origin);
      const names = new Map(this.names).set(valueName, value);
      return new Evaluator(this.context, this.scenario, keyName === undefined ? names : names.set(keyName, key));
    });
  }

  #for(loop: Expression & { kind: 'for' }): Value {
    const { key, value, test, groups, origin } = loop;
    const turns = this.#turns(loop);
    if (!Array.isArray(turns)) return this.#opaque(origin, [turns]);
    const kept = turns.filter((turn) => !test || turn.#isTrue(test));
    if (!key)
      return listOf(
        kept.map((turn) => turn.evaluate(value)),
        origin,
      );
    const entries = kept.map((turn) => [turn.evaluate(key), turn.evaluate(value)] as const);
    const map = this.#object(entries, origin);
    if (!groups || map.kind !== 'map') return map;
    const lists = new Map(Array.from(map.members.keys(), (name) => [name, [] as Value[]]));
    for (const [name, item] of entries) lists.get(stringOf(name) as string)?.push(item);
    return mapOf(
      Array.from(lists, ([name, items]) => [name, listOf(items, origin)]),
      origin,
    );
  }

  #pieces(pieces: readonly Piece<Expression, Loop>[], origin: Origin): Text {
    return pieces.flatMap((piece): Text => {
      if (typeof piece === 'string') return [piece];
      if ('value' in piece) return asText(this.evaluate(piece.value));
      if ('test' in piece) return this.#pieces(this.#isTrue(piece.test) ? piece.yes : piece.no, origin);
      const turns = this.#turns(piece.loop);
      if (!Array.isArray(turns)) return asText(this.#opaque(origin, [turns]));
      return turns.flatMap((turn) => {
        const text = turn.#pieces(piece.body, origin);
        this.context.spend(fromText(text, origin).size, origin);
        return text;
      });
    });
  }

  #path(base: Expression, steps: readonly Step[], origin: Origin): Value {
    if (base.kind !== 'name' || this.names.has(base.name)) return this.#follow(this.evaluate(base), steps, origin);
    const names = [base.name];
    for (const step of steps) {
      if (!('key' in step) || step.key.kind !== 'literal') break;
      names.push(String(step.key.value));
    }
    const [value, used] = this.context.resolve(names, origin, this.scenario);
    return this.#follow(value, steps.slice(used - 1), origin);
  }

  #follow(start: Value, steps: readonly Step[], origin: Origin): Value {
    return steps.reduce((value, step) => {
      if ('key' in step) return partOf(value, this.evaluate(step.key), origin, this.scenario);
      if (value.kind === 'unknown' && !attributesOf.has(value)) return this.#opaque(origin, [value]);
      const items = value.kind === 'list' ? value.items : isNull(value) ? [] : [value];
      return listOf(
        items.map((item) => this.#follow(item, step.splat, origin)),
        origin,
      );
    }, start);
  }

  /** A list is never equal to a tuple, nor a map to an object, and which of them a value is is not followed here. */
  #areEqual(a: Value, b: Value, origin: Origin): boolean {
    if (!this.scenario.areEqual(a, b)) return false;
    if (![a, b].some(({ kind }) => kind === 'list' || kind === 'map')) return true;
    const label = showText(asText(this.#opaque(origin, [])));
    const [yes, no] = [
      `the sides of ${label} have one type`,
      `the sides of ${label} differ in type, as a list and [] do`,
    ];
    return this.scenario.holds({ variable: `${this.context.id} ${label}`, value: 'same type', yes, no });
  }

  #operation(sign: string, [left, right]: [Expression, Expression?], origin: Origin): Value {
    if (sign === '!') return known(!this.#isTrue(left), origin);
    if (right && sign === '&&') return known(this.#isTrue(left) && this.#isTrue(right), origin);
    if (right && sign === '||') return known(this.#isTrue(left) || this.#isTrue(right), origin);
    const [a, b] = right ? [this.evaluate(left), this.evaluate(right)] : [known(0, origin), this.evaluate(left)];
    if (sign === '==' || sign === '!=') return known(this.#areEqual(a, b, origin) === (sign === '=='), origin);
    const isBig = [a, b].some((one) => one.kind === 'scalar' && typeof one.value === 'bigint');
    if (firstHole(a) || firstHole(b) || isBig) return derived(sign, [a, b], origin);
    const result = (ARITHMETIC[sign] ?? fail())(numberOf(a), numberOf(b));
    // Terraform counts to 512 bits, and so gives 0.3 where doubles give 0.30000000000000004.
    return known(
      typeof result === 'number' && !Number.isInteger(result) ? Number(result.toPrecision(15)) : result,
      origin,
    );
  }

  #call({ name, args: written, spreads, origin }: Expression & { kind: 'call' }): Value {
    if (name === 'try' || name === 'can') return this.#guarded(name, written, origin);
    const args = written.map((one) => this.evaluate(one));
    const last = args.at(-1);
    if (spreads && last?.kind !== 'list') return this.#opaque(origin, args);
    const all = spreads && last?.kind === 'list' ? [...args.slice(0, -1), ...last.items] : args;
    this.context.spend(
      all.reduce((sum, { size }) => sum + size, 0),
      origin,
    );
    const result = this.#special(name, all, origin) ?? FUNCTIONS.get(name)?.(all, origin);
    return result ?? (FUNCTIONS.has(name) ? derived(name, all, origin) : this.#opaque(origin, all));
  }

  #guarded(name: 'try' | 'can', choices: readonly Expression[], origin: Origin): Value {
    for (const choice of choices) {
      const value = this.#attempt(choice);
      // What is taken from an unknown may not be there after all.
      const isInDoubt = value?.kind === 'unknown' && value.text.length === 1 && firstHole(value)?.from?.length;
      if (value && isInDoubt && !attributesOf.has(value)) return this.#opaque(origin, [value]);
      if (value) return name === 'try' ? value : known(true, origin);
    }
    return name === 'try' ? fail() : known(false, origin);
  }

  /** The functions that need the case, or the files. */
  #special(name: string, [first, second, third]: readonly Value[], origin: Origin): Value | undefined {
    const { scenario, context } = this;
    if (!first) return undefined;
    if (name === 'lookup' && second && first.kind === 'map') {
      const key =
        second.kind === 'unknown' ? scenario.oneOf(second, [...first.members.keys()], false) : stringOf(second);
      const fallback = third && first.isTyped ? unified([third, ...first.members.values()])[0] : third;
      return (key === undefined ? undefined : first.members.get(key)) ?? fallback ?? fail();
    }
    if (first.kind === 'list') {
      if (name === 'contains' && second)
        return known(
          first.items.some((item) => scenario.areEqual(item, second)),
          origin,
        );
      if (name === 'alltrue')
        return known(
          first.items.every((item) => scenario.isTrue(item)),
          origin,
        );
      if (name === 'anytrue')
        return known(
          first.items.some((item) => scenario.isTrue(item)),
          origin,
        );
    }
    const path = stringOf(first);
    if (name === 'file' && path !== undefined) return context.file(path);
    if (name !== 'templatefile' || path === undefined || second?.kind !== 'map') return undefined;
    const template = context.template(path);
    return template && new Evaluator(context, scenario, second.members).evaluate(template);
  }
}
