// `check`: proves coverage and exclusivity for each destination in the files, or shows what breaks them.
import type { Selector } from 'message-selector';
import { readArgs, usageError } from '../args.js';
import type { Consumer, Destination } from '../formats/model.js';
import { readSchema } from '../input/schema.js';
import { describeProblem, EXIT, type Problem } from '../problem.js';
import { stderr, stdout } from '../terminal.js';
import { analyse, compileConsumer, PROPERTIES, type Property } from './analyse.js';
import { attempt, choose, gather } from './gather.js';
import { jsonReport } from './json-report.js';
import { textReport } from './text-report.js';

export async function run(argv: string[]): Promise<number> {
  const args = readArgs('check', argv, ['json', 'where'], ['schema', 'event-schema', 'require', 'destination']);
  const [schemaPath, eventSchemaPath, wanted, required] = [
    args.one('schema'),
    args.one('event-schema'),
    args.one('destination'),
    requirements(args.all('require')),
  ];
  if (args.words.length === 0) throw usageError('check', 'check needs a file of selectors');

  const errors: Problem[] = [];
  const read = (path: string | undefined, option: 'schema' | 'eventSchema') =>
    path === undefined ? undefined : attempt(errors, () => readSchema(path, option));
  const [valid, validEvents] = [await read(schemaPath, 'schema'), await read(eventSchemaPath, 'eventSchema')];
  const all = await gather(args.words, errors);
  if (args.has('where')) all.destinations = all.destinations.map(asNested);
  // The destination that is asked for may well be in a file that could not be read.
  const destinations =
    wanted === undefined
      ? all.destinations
      : ((await attempt(errors.length > 0 ? [] : errors, () => choose(all.destinations, wanted))) ?? []);
  const compiled = new Map<Consumer, Selector[]>();
  for (const { kind, consumers } of destinations) {
    for (const consumer of consumers.filter(({ unresolved }) => !unresolved)) {
      await attempt(errors, () => compiled.set(consumer, compileConsumer(consumer, kind === 'map')));
    }
  }
  if (errors.length > 0) {
    if (args.has('json')) await stdout.print(jsonReport([], [], errors));
    await stderr.print(errors.flatMap((error) => describeProblem(error, 'error', stderr)));
    return EXIT.badInput;
  }

  const options = { schema: valid?.schema, eventSchema: validEvents?.schema, required };
  const results = destinations.map((one) => analyse(one, compiled, options));
  const notes = [...(valid?.notes ?? []), ...(validEvents?.notes ?? []), ...all.notes];
  if (validEvents && results.every(({ paths }) => paths.length === 0)) {
    const help = 'to read a map of selectors as conditions on nested JSON, add --where';
    notes.push({ message: 'no selector reads an event or a body, so --event-schema is not used', help });
  }
  const has = { schema: valid !== undefined, eventSchema: validEvents !== undefined };
  await stdout.print(args.has('json') ? jsonReport(results, notes, []) : textReport(results, notes, has));
  return results.every(({ ok }) => ok) ? EXIT.fine : EXIT.findings;
}

/** Only a map leaves its syntax open. */
function asNested(destination: Destination): Destination {
  const nested = (consumer: Consumer): Consumer => ({
    ...consumer,
    rules: consumer.rules.map((rule) => ({ ...rule, syntax: 'where' })),
  });
  return destination.kind === 'map' ? { ...destination, consumers: destination.consumers.map(nested) } : destination;
}

function requirements(values: string[]): Property[] | undefined {
  if (values.length === 0) return undefined;
  const words = values.flatMap((value) => value.toLowerCase().split(',')).map((word) => word.trim());
  if (words.every((word) => word === 'none')) return [];
  if (words.some((word) => word !== 'both' && !PROPERTIES.includes(word as Property))) {
    throw usageError('check', `--require takes coverage, exclusivity, both or none, not \`${values.join(',')}\``);
  }
  return PROPERTIES.filter((property) => words.includes(property) || words.includes('both'));
}
