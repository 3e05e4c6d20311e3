// Settles which destinations are checked, against which schemas, and what is required of each.
import type { Selector } from 'message-selector';
import type { DestinationConfig, Settings } from '../config/config.js';
import type { Property } from '../config/requirements.js';
import { readSchema } from '../input/schema.js';
import { BadInput } from '../problem.js';
import { called, choose } from '../project/destinations.js';
import { type Destination, selects, titleOf } from '../project/model.js';
import { compile } from '../syntax.js';
import type { Messages } from './checker.js';
import type { Survey } from './survey.js';

export interface Planned {
  readonly destination: Destination;
  readonly messages: Messages;
  readonly required: readonly Property[] | undefined;
}

/** A flag overrides a destination's own settings, and those override the general ones. */
export async function plan(survey: Survey, flags: Settings, wanted: string | undefined): Promise<Planned[]> {
  const { project, config } = survey;
  const schemas = new Map<string, object | undefined>();
  const schemaOf = async (option: 'schema' | 'eventSchema', own?: Settings) => {
    const path = flags[option] ?? own?.[option] ?? config?.[option];
    const key = `${option} ${path}`;
    if (path !== undefined && !schemas.has(key)) {
      const read = await project.attemptAsync(() => readSchema(path, option));
      project.notes.push(...(read?.notes ?? []));
      schemas.set(key, read?.schema);
    }
    return schemas.get(key);
  };
  // A bad schema is reported even if no destination could be read.
  for (const option of ['schema', 'eventSchema'] as const) await schemaOf(option);

  const configured = configuredIn(survey);
  const planned: Planned[] = [];
  for (const destination of chosenIn(survey, configured, wanted)) {
    const own = configured.get(destination);
    const [schema, eventSchema] = [await schemaOf('schema', own), await schemaOf('eventSchema', own)];
    const within = own && project.attempt(own.place.file, () => scopeOf(own, destination));
    const required = flags.required ?? own?.required ?? config?.required;
    planned.push({ destination, messages: { schema, eventSchema, within }, required });
  }
  return planned;
}

function configuredIn({ project, config, destinations, isWhole }: Survey): Map<Destination, DestinationConfig> {
  const configured = new Map<Destination, DestinationConfig>();
  // A misspelt name would drop its requirements. But the name may be in a file that was left out, or not read.
  const mustExist = isWhole && project.errors.length === 0;
  for (const own of config?.destinations ?? []) {
    project.attempt(own.place.file, () => {
      for (const name of mustExist ? own.aliases : []) choose(destinations, name, own.place);
      const all = mustExist
        ? choose(destinations, own.name, own.place)
        : called(destinations, own.name, (one) => one.aliases);
      for (const destination of all) {
        const earlier = configured.get(destination);
        if (earlier) throw new BadInput(`${own.name} and ${earlier.name} are one destination`, { place: own.place });
        configured.set(destination, own);
      }
    });
  }
  return configured;
}

function chosenIn(
  { project, destinations }: Survey,
  configured: Map<Destination, unknown>,
  wanted: string | undefined,
) {
  const isChecked = (one: Destination) => {
    // Where filters are the exception, to list all that has none would bury those that do.
    const needsFilter = one.system === 'lambda' || one.kind === 'address';
    return configured.has(one) || (needsFilter ? one.consumers.some(selects) : one.consumers.length > 0);
  };
  if (wanted !== undefined) {
    // It may well be in a file that could not be read.
    if (project.errors.length > 0) return called(destinations, wanted, ({ aliases }) => aliases);
    return project.attempt(wanted, () => choose(destinations, wanted)) ?? [];
  }
  for (const one of destinations.filter((destination) => !isChecked(destination))) {
    if (one.system !== 'sns' && one.system !== 'rabbitmq') continue;
    const why = one.system === 'sns' ? 'nothing that was read subscribes to it' : 'nothing is bound to it';
    project.notes.push({ message: `the ${titleOf(one)} is not checked: ${why}`, place: one.place });
  }
  return destinations.filter(isChecked);
}

function scopeOf({ within, place }: DestinationConfig, { system, consumers }: Destination): Selector | undefined {
  if (within === undefined) return undefined;
  const syntaxes = consumers.flatMap(({ rules }) => rules.map(({ syntax }) => syntax));
  const isOfEvent = system === 'eventbridge' || system === 'lambda' || syntaxes.includes('where');
  const isOfBody = syntaxes.length > 0 && syntaxes.every((syntax) => syntax === 'sns-body');
  const blame = ({ message, excerpt, help }: BadInput) => new BadInput(`within: ${message}`, { place, excerpt, help });
  return compile(isOfEvent || isOfBody ? 'where' : 'jms', within, blame);
}
