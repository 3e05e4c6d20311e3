// Collects what the readers find, and gives them the parameters and the files that they ask for.
import { resolve } from 'node:path';
import { isBrokenLink, isFile } from '../input/files.js';
import { watchMemory } from '../input/memory.js';
import { readFileSource, type Source } from '../input/source.js';
import { BadInput, type Place, type Problem } from '../problem.js';
import { describeDefaults, eachCase, MOST_CASES, type Scenario, TooManyCases, type When } from './cases.js';
import { type Consumer, type Stray, SYSTEMS, type System, type Target } from './model.js';
import type { Origin } from './value.js';

/** For all the expressions of a project, in values and characters. */
const MOST_WORK = 2 ** 27;

export interface Subject {
  readonly name: string;
  readonly place: Place;
  readonly systems: readonly System[];
}

export class Project {
  /** The destinations that the files create. */
  readonly declarations: Target[] = [];
  readonly subscriptions: { target: Target; consumer: Consumer }[] = [];
  readonly strays: Stray[] = [];
  /** Pairs of JMS names that a file says are one destination. */
  readonly synonyms: [Target, Target][] = [];
  /** The files that were read, and what each was taken for. */
  readonly files = new Map<Source, string>();
  readonly notes: Problem[] = [];
  readonly errors: Problem[] = [];
  /** Whether a folder was searched for them. */
  hasSearched = false;
  readonly #sources = new Map<string, Source>();
  readonly #usedParams = new Set<string>();
  #work = 0;

  constructor(private readonly params: ReadonlyMap<string, string>) {}

  /** The value given for the first of these names that has one. */
  param(...names: string[]): string | undefined {
    const name = names.find((one) => this.params.has(one));
    if (name === undefined) return undefined;
    this.#usedParams.add(name);
    return this.params.get(name);
  }

  get unusedParams(): string[] {
    return [...this.params.keys()].filter((name) => !this.#usedParams.has(name));
  }

  record(source: Source, kind: string): void {
    if (this.hasRead(source.name)) return;
    this.files.set(source, kind);
    this.#sources.set(resolve(source.name), source);
  }

  hasRead(path: string): boolean {
    return this.#sources.has(resolve(path));
  }

  /** A file that another one refers to, if it is there. */
  open(path: string, kind: string): Source | undefined {
    const source = this.#sources.get(resolve(path)) ?? (isFile(path) ? readFileSource(path) : undefined);
    if (source) this.record(source, kind);
    else if (isBrokenLink(path)) this.missFile(path, 'it is a link that leads nowhere');
    return source;
  }

  /** A file that cannot be opened may hold anything. */
  missFile(path: string, why: string): void {
    const message = `this file was not read: ${why}`;
    this.strays.push({ subject: path, systems: SYSTEMS, place: { file: path }, message });
  }

  /** Runs `step`, and keeps its complaint for later, so that one run shows every bad file. */
  attempt<T>(file: string, step: () => T): T | undefined {
    try {
      return step();
    } catch (error) {
      if (error instanceof BadInput) this.errors.push(error);
      else if (!(error instanceof RangeError)) throw error;
      else this.errors.push({ message: 'what it refers to is too large, or nested too deeply', place: { file } });
      return undefined;
    }
  }

  async attemptAsync<T>(step: () => Promise<T>): Promise<T | undefined> {
    try {
      return await step();
    } catch (error) {
      if (!(error instanceof BadInput)) throw error;
      this.errors.push(error);
      return undefined;
    }
  }

  eachCase({ name, place, systems }: Subject, given: When, evaluate: (scenario: Scenario) => void): void {
    try {
      eachCase(given, evaluate);
    } catch (error) {
      if (!(error instanceof TooManyCases)) throw error;
      const message = `${name} depends on conditions that make more than ${MOST_CASES} cases`;
      this.strays.push({ subject: name, systems, place, message, help: 'settle some of them with --param' });
    }
  }

  /** Says so if a consumer is not there only because of what some value defaults to. */
  leaveOut(name: string, place: Place, { defaults, when }: Scenario): void {
    if (defaults.length === 0 || when.length > 0) return;
    const help = 'to check with another value, add --param NAME=VALUE';
    this.notes.push({ message: `${name} is left out, with ${describeDefaults(defaults)}`, place, help });
  }

  spend(work: number, { source, start }: Origin): void {
    this.#work += work;
    if (this.#work > MOST_WORK) throw source.error({ start }, 'the expressions of this project take too much work');
    watchMemory(source.name);
  }
}
