// Each view as a program that runs on the package.
import type { Selector } from 'message-selector';
import { consumerOptions, QUEUE_OPTIONS } from '../channel/options';
import { type Sample, sendableHeaders } from '../messages/sample';
import type { Schemas } from '../model/compile';
import { factsOf } from '../model/syntaxes';
import { formatCount } from '../model/words';
import type { ChannelSettings, Draft, TranslationSettings, View } from '../model/workspace';
import { isSql, SQL_COLUMN, translateOptions } from '../translate/targets';
import { literal, stringLiteral } from './literal';

export interface Parts {
  selectors: (Draft & { label: string; selector: Selector })[];
  samples: Sample[];
  schemas: Schemas;
  channel: ChannelSettings;
  translation: TranslationSettings;
}

export const MOST_MESSAGES = 100;

const SCHEMA_NAMES = { headers: 'schema', events: 'eventSchema' } as const;

function compileCall({ syntax, source }: Draft): string {
  const { method, options } = factsOf(syntax);
  return `Selector.${method}(${stringLiteral(source)}${options ? `, ${literal(options)}` : ''})`;
}

const list = (items: string[]) => `[\n${items.map((item) => `  ${item},\n`).join('')}]`;

function selectorMap({ selectors }: Parts): string {
  const pairs = selectors.map((entry) => `[${stringLiteral(entry.label)}, ${compileCall(entry)}]`);
  return `const selectors = new Map(${list(pairs)});`;
}

function messageList({ samples, selectors }: Parts, headersOf = (sample: Sample) => sample.headers): string {
  // Only a body tells `{ headers }` from a flat message to a policy, and only a body can hold objects in a channel.
  const readsBody = selectors.some(({ syntax }) => factsOf(syntax).reads === 'events');
  const items = samples.slice(0, MOST_MESSAGES).map((sample) => {
    const headers = headersOf(sample);
    const needsBody = sample.body !== undefined && (readsBody || sample.body !== headers);
    return literal(needsBody ? { headers, body: sample.body } : { headers }, '  ');
  });
  const note =
    samples.length > MOST_MESSAGES ? `// The first ${MOST_MESSAGES} of ${formatCount(samples.length)}.\n` : '';
  return `${note}const messages = ${list(items)};`;
}

const tryProgram = (parts: Parts) => `import { Selector } from 'message-selector';

${selectorMap(parts)}

${messageList(parts)}

for (const [at, { headers, body }] of messages.entries()) {
  for (const [name, selector] of selectors) {
    // true, false, or null for unknown. Only true is a match.
    console.log(\`message \${at + 1}, \${name}: \${selector.evaluate(headers, body) ?? 'unknown'}\`);
  }
}
`;

const sendable = (sample: Sample) => sendableHeaders(sample.headers);

function channelParts(parts: Parts): string {
  const { ttlSeconds } = parts.channel;
  const consumers = parts.selectors.map(
    (entry) => `[${compileCall(entry)}, ${literal({ name: entry.label, ...consumerOptions(entry) }, '  ')}]`,
  );
  return `const consumers = ${list(consumers)};

const queueOptions = ${literal({ ...QUEUE_OPTIONS, ...(ttlSeconds > 0 && { ttlMs: ttlSeconds * 1000 }) })};

${messageList(parts, sendable)}`;
}

const queueProgram = (parts: Parts) => `import { Queue, Selector } from 'message-selector';

${channelParts(parts)}

const queue = new Queue(queueOptions);
for (const [selector, options] of consumers) {
  // Returning acknowledges the message, and throwing retries it.
  queue.consume(selector, (message) => console.log(\`\${options.name} took \${message.id}\`), options);
}
for (const { headers, body } of messages) queue.send(body, { headers });

await queue.idle();
for (const message of queue.unmatched()) console.log(\`nobody took \${message.id}\`);
await queue.close();
`;

const topicProgram = (parts: Parts) => `import { Queue, Selector, Topic } from 'message-selector';

${channelParts(parts)}

const topic = new Topic();
const queues = consumers.map(([selector, options]) => {
  // Each subscriber has a queue of its own, in which the published message is the body.
  const queue = new Queue(queueOptions);
  topic.subscribe(selector, (message) => queue.send(message, { headers: message.headers }));
  // Returning acknowledges the copy, and throwing retries it.
  queue.consume('', (copy) => console.log(\`\${options.name} took \${copy.body.id}\`), options);
  return queue;
});
for (const { headers, body } of messages) {
  const { id, matched } = topic.publish(body, { headers });
  if (matched === 0) console.log(\`nobody took \${id}\`);
}

topic.close();
for (const queue of queues) await queue.idle().then(() => queue.close());
`;

const writtenSchemas = ({ schemas }: Parts) => (['headers', 'events'] as const).filter((part) => schemas[part]);

const schemaConstants = (parts: Parts) =>
  writtenSchemas(parts)
    .map((part) => `\nconst ${SCHEMA_NAMES[part]} = ${literal(parts.schemas[part])};\n`)
    .join('');

const inBraces = (members: string[]) => (members.length > 0 ? `{ ${members.join(', ')} }` : '{}');

function translateProgram(parts: Parts): string {
  const { to } = parts.translation;
  const jobs = parts.selectors.map((entry) => {
    const { part, under } = translateOptions(entry.selector, parts.translation);
    const schema = parts.schemas[part] ? [part === 'headers' ? 'schema' : 'schema: eventSchema'] : [];
    const options = inBraces([...schema, ...(under ? [`under: ${stringLiteral(under)}`] : [])]);
    return `[${stringLiteral(entry.label)}, ${compileCall(entry)}${isSql(to) ? '' : `, ${options}`}]`;
  });
  const work = isSql(to)
    ? `const { text, values } = toSql(selector, ${literal({ dialect: to, column: SQL_COLUMN })});
    console.log(\`\${name}:\`, text, values);`
    : `const { source, verdict, witness } = translate(selector, ${literal(to)}, options);
    console.log(\`\${name}: \${verdict}:\`, source);
    if (witness) console.log('  they differ on', witness);`;
  return `import { Selector, SelectorError } from 'message-selector';
import { ${isSql(to) ? 'toSql' : 'translate'} } from 'message-selector/translate';
${isSql(to) ? '' : schemaConstants(parts)}
const selectors = ${list(jobs)};

for (const [name, selector${isSql(to) ? '' : ', options'}] of selectors) {
  try {
    ${work}
  } catch (error) {
    if (!(error instanceof SelectorError)) throw error;
    console.log(\`\${name}: not possible:\`, error.toJSON().message);
  }
}
`;
}

const checkProgram = (parts: Parts) => `import { Selector } from 'message-selector';
import { check } from 'message-selector/check';

${selectorMap(parts)}
${schemaConstants(parts)}
const report = check(selectors, ${inBraces(writtenSchemas(parts).map((part) => SCHEMA_NAMES[part]))});

console.log('coverage:', report.coverage.verdict);
for (const gap of report.coverage.gaps) console.log('  gap:', gap);
console.log('exclusivity:', report.exclusivity.verdict);
for (const overlap of report.exclusivity.overlaps) console.log('  overlap:', overlap);
for (const name of report.unreachable) console.log('unreachable:', name);
console.log('ok:', report.ok);
`;

export function writeProgram(view: View, parts: Parts): string {
  if (view === 'channel') return parts.channel.kind === 'queue' ? queueProgram(parts) : topicProgram(parts);
  return { try: tryProgram, check: checkProgram, translate: translateProgram }[view](parts);
}
