// The configuration file: which files to read, and what to require of each destination.
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { readData } from '../input/data.js';
import { isFile, isFolder } from '../input/files.js';
import { Form } from '../input/form.js';
import { readFileSource } from '../input/source.js';
import { BadInput, type Place } from '../problem.js';
import { type Property, REQUIRE_TAKES, requirementsIn } from './requirements.js';

const NAMES = ['message-selector.yaml', 'message-selector.yml', 'message-selector.json'];
const SETTINGS = ['schema', 'eventSchema', 'require'];
const KEYS = ['files', 'ignore', 'params', 'where', 'notConsumers', 'tests', 'destinations', ...SETTINGS];

/** Paths are from the working folder. */
export interface Settings {
  readonly schema?: string | undefined;
  readonly eventSchema?: string | undefined;
  readonly required?: readonly Property[] | undefined;
}

export interface DestinationConfig extends Settings {
  readonly name: string;
  readonly place: Place;
  readonly within: string | undefined;
  readonly aliases: readonly string[];
  readonly isDistinct: boolean;
}

export interface Config extends Settings {
  readonly file: string;
  readonly folder: string;
  readonly files: readonly string[];
  readonly ignore: readonly string[];
  readonly params: ReadonlyMap<string, string>;
  readonly isWhere: boolean;
  readonly notConsumers: readonly string[];
  readonly tests: readonly string[];
  readonly destinations: readonly DestinationConfig[];
}

export const isConfigName = (name: string) => NAMES.includes(name);

/** The one in the only folder that is given, or else in the working folder. */
export function findConfig(paths: readonly string[]): string | undefined {
  const folders = paths.length === 1 ? paths.filter(isFolder) : [];
  for (const folder of [...folders, '.']) {
    const found = NAMES.map((name) => join(folder, name)).filter(isFile);
    // A file that is given to be checked is a map of selectors, whatever it is called.
    const [first, second] = found.filter((file) => !paths.some((path) => resolve(path) === resolve(file)));
    if (second) throw new BadInput(`there are two configurations, ${first} and ${second}`, { help: 'keep one' });
    if (first) return first;
  }
  return undefined;
}

export function readConfig(file: string): Config {
  const source = readFileSource(file);
  const form = Form.ofFile(source, readData(source), 'the configuration', KEYS);
  const folder = dirname(file);
  const locate = (path: string) => (isAbsolute(path) ? path : join(folder, path.replaceAll('\\', '/')));

  const settingsIn = (part: Form): Settings => {
    const [schema, eventSchema, words] = [part.text('schema'), part.text('eventSchema'), part.texts('require')];
    const required = words && requirementsIn(words);
    if (words && !required) throw source.error(part.get('require') ?? part.node, `\`require\` ${REQUIRE_TAKES}`);
    return { schema: schema && locate(schema), eventSchema: eventSchema && locate(eventSchema), required };
  };
  const destinations = Array.from(form.entries('destinations'), ([name, { start, value }]) => {
    const part = new Form(source, value, 'a destination', [...SETTINGS, 'within', 'aliases', 'distinct']);
    return {
      ...settingsIn(part),
      name,
      place: source.place(start),
      within: part.text('within'),
      aliases: part.texts('aliases') ?? [],
      isDistinct: part.flag('distinct'),
    };
  });
  return {
    ...settingsIn(form),
    file,
    folder,
    files: (form.texts('files') ?? ['.']).map(locate),
    ignore: form.texts('ignore') ?? [],
    params: form.params(),
    isWhere: form.flag('where'),
    notConsumers: form.texts('notConsumers') ?? [],
    tests: (form.texts('tests') ?? []).map(locate),
    destinations,
  };
}
