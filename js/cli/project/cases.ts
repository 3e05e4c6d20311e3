// Conditions that only deployment settles. Whatever depends on one is worked out once for each answer.
//
// An evaluator asks its scenario, and gets a plain yes or no. `eachCase` runs it again for every answer not yet tried.
import type { Place } from '../problem.js';
import { shorten } from '../shared/shorten.js';
import { type Hole, keyOf, mayEqual, showText } from './text.js';
import { asText, firstHole, identityOf, known, stringOf, type Unknown, type Value } from './value.js';

/** Does `variable` have `value`? */
export interface Question {
  readonly variable: string;
  readonly value: string;
  readonly domain?: readonly string[] | undefined;
  /** The two answers in words. */
  readonly yes: string;
  readonly no: string;
}

export interface Assumption {
  readonly question: Question;
  readonly holds: boolean;
}

/** All of these hold. */
export type When = readonly Assumption[];

/** A value that the files give, and that a deployment may override. */
export interface Default {
  readonly name: string;
  readonly value: string;
  readonly place: Place;
}

export function describeDefaults(defaults: readonly Default[]): string {
  const values = new Set(defaults.map(({ name, value }) => `${name}=${shorten(value)}`));
  return `what the files give for ${[...values].join(', ')}`;
}

export const describeWhen = (when: When) => when.map(({ question, holds }) => (holds ? question.yes : question.no));

/** The answer, if `when` settles it. */
export function answerOf(when: When, { variable, value, domain }: Question): boolean | undefined {
  if (domain && !domain.includes(value)) return false;
  const about = when.filter(({ question }) => question.variable === variable);
  const decisive = about.find(({ question, holds }) => holds || question.value === value);
  if (decisive) return decisive.holds && decisive.question.value === value;
  const isRuledOut = (other: string) => about.some(({ question }) => question.value === other);
  return domain?.every((other) => other === value || isRuledOut(other)) || undefined;
}

/** What holds if both do, or undefined if they cannot. */
export function together(first: When, second: When): When | undefined {
  const both = [...first];
  for (const assumption of second) {
    const answer = answerOf(both, assumption.question);
    if (answer === undefined) both.push(assumption);
    else if (answer !== assumption.holds) return undefined;
  }
  return both;
}

/** Whether some case has two of them. */
export const mayCoexist = (all: readonly { readonly when: When }[]) =>
  all.some((one, at) => all.slice(0, at).some((other) => together(one.when, other.when)));

/** The results of one expression, each with what it rests on. */
class Memo<T> {
  readonly results: { answers: Assumption[]; defaults: Default[]; value: T }[] = [];
  isBusy = false;
}

/** Those of one stack or module, by a key for each expression. */
export type Memos = Map<string, Memo<unknown>>;

export const MOST_CASES = 256;
export class TooManyCases extends Error {}

export class Scenario {
  readonly when: Assumption[];
  readonly defaults: Default[] = [];
  readonly #answers: Assumption[] = [];

  constructor(
    given: When,
    private readonly postpone: (other: When) => void,
  ) {
    this.when = [...given];
  }

  holds(question: Question): boolean {
    let holds = answerOf(this.when, question);
    if (holds === undefined) {
      this.postpone([...this.when, { question, holds: false }]);
      holds = true;
      this.when.push({ question, holds });
    }
    this.#answers.push({ question, holds });
    return holds;
  }

  /** `cyclic` gives the value of an expression that refers to itself. */
  remember<T>(memos: Memos, key: string, compute: () => T, cyclic: () => T): T {
    const memo = (memos.get(key) ?? new Memo()) as Memo<T>;
    memos.set(key, memo);
    // An evaluator asks in a fixed order, so replaying its questions asks nothing that it would not.
    const earlier = memo.results.find(({ answers }) => answers.every((one) => this.holds(one.question) === one.holds));
    if (earlier) {
      this.defaults.push(...earlier.defaults);
      return earlier.value;
    }
    if (memo.isBusy) return cyclic();
    const [answered, used] = [this.#answers.length, this.defaults.length];
    memo.isBusy = true;
    try {
      const value = compute();
      const byQuestion = new Map(this.#answers.slice(answered).map((one) => [keyOfQuestion(one.question), one]));
      const defaults = new Map(this.defaults.slice(used).map((one) => [one.name, one]));
      memo.results.push({ answers: [...byQuestion.values()], defaults: [...defaults.values()], value });
      return value;
    } finally {
      memo.isBusy = false;
    }
  }

  isTrue(value: Value): boolean {
    if (value.kind === 'scalar') return String(value.value).toLowerCase() === 'true';
    const [text, label] = [asText(value), showText(asText(value))];
    const domain = text.length === 1 ? firstHole(value)?.domain : undefined;
    return this.holds({
      variable: keyOf(text),
      value: 'true',
      domain,
      yes: `${label} is true`,
      no: `${label} is false`,
    });
  }

  /** Which of the choices an unknown is. If it must be one of them, the last needs no case for being none. */
  oneOf(open: Unknown, choices: readonly string[], mustBeOne: boolean): string | undefined {
    const domain = open.text.length === 1 ? firstHole(open)?.domain : undefined;
    const narrowed = mustBeOne && !domain && open.text.length === 1;
    const value = narrowed ? { ...open, text: [{ ...(firstHole(open) as Hole), domain: choices }] } : open;
    return choices.find((choice) => this.areEqual(value, known(choice, open.origin)));
  }

  areEqual(first: Value, second: Value): boolean {
    if (identityOf(first) === identityOf(second)) return true;
    if (!firstHole(first) && !firstHole(second)) return false;
    if (first.kind !== second.kind && first.kind !== 'unknown' && second.kind !== 'unknown') return false;
    const [open, other] = first.kind === 'unknown' ? [first, second] : [second, first];
    const label = showText(asText(open));
    if (open.kind === 'unknown' && other.kind === 'scalar') {
      const string = stringOf(other);
      const isAlone = open.text.length === 1;
      if (!isAlone && (string === undefined || !mayEqual(open.text, asText(other)))) return false;
      const shown = string === undefined ? 'null' : JSON.stringify(shorten(string));
      const domain = isAlone ? firstHole(open)?.domain : undefined;
      const [yes, no] = [`${label} is ${shown}`, `${label} is not ${shown}`];
      return this.holds({ variable: keyOf(open.text), value: string ?? '\0', domain, yes, no });
    }
    const variable = JSON.stringify([identityOf(first), identityOf(second)].sort());
    const shown = showText(asText(other));
    return this.holds({ variable, value: 'equal', yes: `${label} is ${shown}`, no: `${label} is not ${shown}` });
  }
}

const keyOfQuestion = ({ variable, value }: Question) => `${variable}\0${value}`;

export function eachCase(given: When, evaluate: (scenario: Scenario) => void): void {
  const cases = [given];
  const postpone = (other: When) => {
    if (cases.push(other) > MOST_CASES) throw new TooManyCases();
  };
  for (const when of cases) evaluate(new Scenario(when, postpone));
}
