// Runs sample messages past the consumers of their destinations.

import type { Explanation } from 'message-selector';
import { sentenceOf, unknownsOf } from '../check/analyse.js';
import { type Compiled, compileAll } from '../check/compile.js';
import { type Request, type Survey, survey } from '../check/survey.js';
import type { Config } from '../config/config.js';
import { some } from '../fields.js';
import { BadInput, describePlace, type Place } from '../problem.js';
import { describeWhen, eachCase, TooManyCases, type When } from '../project/cases.js';
import { called, choose } from '../project/destinations.js';
import { type Consumer, type Destination, deletesMisses, selects, titleOf } from '../project/model.js';
import { shorten } from '../shared/shorten.js';
import { deliver, explanationsOf, type Message, messageFor } from './deliver.js';
import { readTestFile, type Sample, type TestFile } from './file.js';

export interface Failure {
  readonly kind: 'missed' | 'unexpected' | 'undecided';
  readonly consumer: string | undefined;
  readonly place: Place;
  readonly message: string;
  readonly help?: string | undefined;
  readonly explanations: readonly { place: Place; tree: Explanation }[];
}

export interface TestResult {
  readonly sample: Sample;
  readonly destination: Destination;
  readonly failures: readonly Failure[];
}

/** A file with parameters of its own needs the project read again. Errors go to the project of `base`. */
export async function runTestFiles(
  paths: readonly string[],
  config: Config | undefined,
  request: Request,
  base: Survey,
): Promise<TestResult[]> {
  const results: TestResult[] = [];
  for (const path of paths) {
    const file = await base.project.attemptAsync(() => readTestFile(path));
    if (!file) continue;
    const params = new Map([...file.params, ...request.params]);
    const own = file.params.size > 0 ? await survey(config, { ...request, params }) : base;
    for (const result of runTests(file, own)) results.push(result);
    if (own !== base) base.project.errors.push(...own.project.errors);
  }
  return results;
}

export function runTests({ source, samples }: TestFile, { project, destinations }: Survey): TestResult[] {
  if (project.errors.length > 0) return [];
  project.notes.push(...source.notes);
  const compiled = new Map<Destination, Compiled | undefined>();
  const run = (sample: Sample): TestResult[] => {
    const destination = destinationOf(sample, destinations);
    if (!compiled.has(destination)) {
      const [errors, selectors] = [project.errors.length, compileAll(project, [destination])];
      compiled.set(destination, project.errors.length === errors ? selectors : undefined);
    }
    const selectors = compiled.get(destination);
    return selectors ? [{ sample, destination, failures: failuresOf(sample, destination, selectors) }] : [];
  };
  return samples.flatMap((sample) => project.attempt(source.name, () => run(sample)) ?? []);
}

function destinationOf({ destination: name, place }: Sample, all: readonly Destination[]): Destination {
  const filtered = all.filter(({ consumers }) => consumers.some(selects));
  const candidates = name === undefined ? filtered : choose(all, name, place);
  const consumed = candidates.filter(({ consumers }) => consumers.length > 0);
  const [only, second] = consumed.length > 0 ? consumed : candidates;
  if (only && !second) return only;
  if (name === undefined) {
    const help = `choose from ${some(filtered.map(({ aliases }) => aliases[0] ?? ''))}`;
    throw new BadInput('this test has no `destination`, and there are several', { place, help });
  }
  const help = `name only the files that the test is about: it is in ${some(candidates.map((one) => describePlace(one.place)))}`;
  throw new BadInput(`there are several destinations \`${shorten(name)}\``, { place, help });
}

function expectedNames({ consumers: names, place }: Sample, destination: Destination): Set<string> {
  const namesOf = ({ name, aliases = [] }: Consumer) => [name, ...aliases];
  const resolved = names.map((name) => {
    const found = new Set(called(destination.consumers, name, namesOf).map((one) => one.name));
    if (found.size < 2) return [...found][0] ?? name;
    throw new BadInput(`several consumers are called \`${shorten(name)}\``, {
      place,
      help: `write ${some([...found])}`,
    });
  });
  return new Set(resolved);
}

function failuresOf(sample: Sample, destination: Destination, compiled: Compiled): Failure[] {
  const message = messageFor(destination, sample);
  const expected = expectedNames(sample, destination);
  const unknowns = unknownsOf(destination, []).map((finding): Failure => {
    const { place, help, consumers } = finding;
    return {
      kind: 'undecided',
      consumer: consumers[0]?.name,
      place,
      message: sentenceOf(finding),
      help,
      explanations: [],
    };
  });
  const open = new Set(destination.consumers.filter(({ unresolved }) => unresolved).map(({ name }) => name));
  // One that misses the message and is not expected makes no difference, whether it exists or not.
  const known = destination.consumers.filter((one) => compiled.has(one));
  const { matched } = deliver(known, compiled, message);
  const relevant = known.filter((one) => matched.has(one) || expected.has(one.name) || deletesMisses(destination));

  const failures = new Map<string, Failure>();
  const inCase = (present: readonly Consumer[], when: When) => {
    for (const failure of compare(present, { sample, destination, compiled, message, expected })) {
      const id = `${failure.kind} ${failure.consumer}`;
      if (failures.has(id) || open.has(failure.consumer ?? '')) continue;
      const condition = when.length > 0 ? `, when ${describeWhen(when).join(' and ')}` : '';
      const help =
        failure.help ?? (condition ? 'to test one case only, give its parameters under `params`' : undefined);
      failures.set(id, { ...failure, message: failure.message + condition, help });
    }
  };
  try {
    for (const given of destination.exists) {
      eachCase(given, (scenario) => {
        const exists = ({ when }: Consumer) => when.every(({ question, holds }) => scenario.holds(question) === holds);
        inCase(relevant.filter(exists), scenario.when.slice(given.length));
      });
    }
  } catch (error) {
    if (!(error instanceof TooManyCases)) throw error;
    const [why, help] = ['its conditions make too many cases', 'settle some under `params`'];
    unknowns.push({
      kind: 'undecided',
      consumer: undefined,
      place: destination.place,
      message: why,
      help,
      explanations: [],
    });
  }
  return [...failures.values(), ...unknowns];
}

interface Trial {
  readonly sample: Sample;
  readonly destination: Destination;
  readonly compiled: Compiled;
  readonly message: Message;
  readonly expected: ReadonlySet<string>;
}

function compare(present: readonly Consumer[], { sample, destination, compiled, message, expected }: Trial): Failure[] {
  const { matched, takers } = deliver(present, compiled, message);
  const about = (consumer: Consumer, kind: Failure['kind'], what: string): Failure => {
    const explanations = explanationsOf(consumer, message);
    const place = explanations[0]?.place ?? consumer.place;
    return { kind, consumer: consumer.name, place, message: `${consumer.name} ${what}`, explanations };
  };
  const missed = [...expected].flatMap((name): Failure[] => {
    if (takers.some((one) => one.name === name)) return [];
    const consumer = present.find((one) => one.name === name);
    if (consumer && !matched.has(consumer)) return [about(consumer, 'missed', 'does not get it')];
    if (consumer) return [about(consumer, 'missed', `does not get it, as ${takers[0]?.name} takes it first`)];
    const absent = destination.consumers.find((one) => one.name === name);
    const help = absent
      ? undefined
      : `it has ${some([...new Set(destination.consumers.map((one) => one.name))]) || 'none'}`;
    const why = absent ? `${name} does not exist` : `the ${titleOf(destination)} has no consumer ${shorten(name)}`;
    return [{ kind: 'missed', consumer: name, place: (absent ?? sample).place, message: why, help, explanations: [] }];
  });
  const unexpected = takers.filter(({ name }) => !expected.has(name));
  const deleters = deletesMisses(destination) && expected.size > 0 ? present.filter((one) => !matched.has(one)) : [];
  return [
    ...missed,
    ...unexpected.map((one) => about(one, 'unexpected', `gets it too${selects(one) ? '' : ', as it has no filter'}`)),
    ...deleters
      .filter(({ name }) => !expected.has(name))
      .map((one) => about(one, 'unexpected', 'polls the same queue, and deletes it if it comes first')),
  ];
}
