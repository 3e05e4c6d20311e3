// A file of sample messages, each with the consumers that must get it.
import { dirname, isAbsolute, join } from 'node:path';
import { readData, typedValue } from '../input/data.js';
import { Form } from '../input/form.js';
import { readFileSource, readSource, type Source } from '../input/source.js';
import type { Place } from '../problem.js';
import { describeNode, type Node } from '../shared/tree.js';

export interface Sample {
  readonly name: string;
  readonly place: Place;
  readonly destination: string | undefined;
  readonly headers: object | undefined;
  readonly event: unknown;
  /** Whether that was given as `body`. */
  readonly isBody: boolean;
  readonly routingKey: string | undefined;
  readonly consumers: readonly string[];
}

export interface TestFile {
  readonly source: Source;
  readonly params: ReadonlyMap<string, string>;
  readonly samples: readonly Sample[];
}

const KEYS = ['name', 'destination', 'headers', 'event', 'body', 'eventFile', 'routingKey', 'consumers'];

export async function readTestFile(path: string): Promise<TestFile> {
  const source = await readSource(path);
  const form = Form.ofFile(source, readData(source), 'a file of tests', ['params', 'destination', 'tests']);
  const items = form.items('tests') ?? [];
  if (items.length === 0) {
    const help = 'under `tests`, list messages, each with `headers` or `event`, and its `consumers`';
    throw source.error(form.node, 'there are no tests in it', help);
  }
  const samples = items.map((item, at) =>
    readSample(new Form(source, item, 'a test', KEYS), at, form.text('destination')),
  );
  return { source, params: form.params(), samples };
}

function readSample(form: Form, position: number, destination: string | undefined): Sample {
  const { source, node } = form;
  const consumers = form.texts('consumers');
  if (!consumers)
    throw source.error(node, 'this test has no `consumers`', 'if none is to get it, write `consumers: []`');
  const [key, second] = ['event', 'body', 'eventFile'].filter((one) => form.get(one));
  if (second) throw source.error(node, `this test has both \`${key}\` and \`${second}\``, 'keep one');
  const headers = form.get('headers');
  if (headers && headers.kind !== 'map')
    throw source.error(headers, `\`headers\` is ${describeNode(headers)}, not a map`);
  const event = key === undefined ? undefined : form.get(key);
  return {
    name: form.text('name') ?? `test ${position + 1}`,
    place: form.place,
    destination: form.text('destination') ?? destination,
    headers: headers && (typedValue(source, headers) as object),
    event: event && (key === 'eventFile' ? eventIn(form, event) : typedValue(source, event)),
    isBody: key === 'body',
    routingKey: form.text('routingKey'),
    consumers,
  };
}

function eventIn(form: Form, node: Node): unknown {
  const path = form.text('eventFile') as string;
  const source = readFileSource(isAbsolute(path) ? path : join(dirname(form.source.name), path.replaceAll('\\', '/')));
  const root = readData(source);
  if (!root) throw form.source.error(node, `${source.name} is empty`);
  return typedValue(source, root);
}
