// Compiles text in any of the syntaxes, and rewords the library's diagnostics as problems.
import { type Diagnostic, Selector, SelectorError } from 'message-selector';
import { type Args, usageError } from './args.js';
import { BadInput, describeProblem } from './problem.js';
import { plainAttributes } from './sns-message.js';
import { stderr } from './terminal.js';

const PROTOCOLS = ['amqp', 'mqtt', 'nats'] as const;

const topics = (protocol: (typeof PROTOCOLS)[number]) => ({
  noun: 'topic pattern',
  compile: (text: string, header?: string) => Selector.fromTopicPattern(text, { protocol, header }),
});

const SYNTAXES = {
  jms: { noun: 'selector', compile: (text) => Selector.compile(text) },
  where: { noun: 'selector', compile: (text) => Selector.where(text) },
  sns: { noun: 'filter policy', compile: (text) => Selector.fromSnsPolicy(text) },
  'sns-body': { noun: 'filter policy', compile: (text) => Selector.fromSnsPolicy(text, { scope: 'MessageBody' }) },
  amqp: { noun: 'binding', compile: (text) => Selector.fromAmqpBinding(text) },
  eventbridge: { noun: 'event pattern', compile: (text) => Selector.fromEventPattern(text) },
  pubsub: { noun: 'filter', compile: (text) => Selector.fromPubSubFilter(text) },
  'amqp-topic': topics('amqp'),
  'mqtt-topic': topics('mqtt'),
  'nats-topic': topics('nats'),
} satisfies Record<string, { noun: string; compile(text: string, topicHeader?: string): Selector }>;

export type Syntax = keyof typeof SYNTAXES;

export const SYNTAX_NAMES = Object.keys(SYNTAXES) as Syntax[];
export const SYNTAX_FLAGS: Syntax[] = ['where', 'sns', 'sns-body', 'amqp', 'eventbridge', 'pubsub'];
export const SYNTAX_OPTIONS = ['topic', 'topic-header'];

/** `blame` turns the diagnostic of a failure into the error to throw, given one that lacks only a place. */
export function compile(
  syntax: Syntax,
  text: string,
  blame: (error: BadInput, diagnostic: Diagnostic) => BadInput,
  topicHeader?: string,
): Selector {
  try {
    return SYNTAXES[syntax].compile(text, topicHeader);
  } catch (error) {
    if (!(error instanceof SelectorError)) throw error;
    throw blame(asBadInput(error, `invalid ${SYNTAXES[syntax].noun}`), error.toJSON());
  }
}

export function asBadInput(error: SelectorError, summary: string): BadInput {
  const excerpt = error.span ? error.message.split('\n').slice(1, 3) : undefined;
  // The help for a limit names an option that only code can set.
  const help = error.code === 'limit' ? undefined : error.help;
  return new BadInput(`${summary}: ${error.toJSON().message}`, { excerpt, help });
}

export function chosenSyntax(command: string, args: Args): Syntax {
  const chosen = [...SYNTAX_FLAGS, 'topic' as const].filter((flag) => args.has(flag));
  if (chosen.length > 1) throw usageError(command, `choose one of ${chosen.map((flag) => `--${flag}`).join(' and ')}`);
  const [flag = 'jms'] = chosen;
  if (flag !== 'topic') {
    if (args.has('topic-header')) throw usageError(command, '--topic-header goes with --topic');
    return flag;
  }
  const protocol = PROTOCOLS.find((name) => name === args.one('topic')?.toLowerCase());
  if (!protocol) throw usageError(command, '--topic takes amqp, mqtt or nats, and the pattern comes after that');
  return `${protocol}-topic`;
}

/** The selector that is a command's first word, or another. */
export function compileArgument(args: Args, syntax: Syntax, position = 0): Selector {
  const text = args.words[position] ?? '';
  const blame = (error: BadInput) => {
    const help = syntax === 'jms' || syntax === 'where' ? otherSyntax(text) : undefined;
    return help ? new BadInput(error.message, { excerpt: error.excerpt, help }) : error;
  };
  return compile(syntax, text, blame, args.one('topic-header'));
}

/** The first, with its warnings printed. */
export async function selectorArgument(command: string, args: Args, syntax: Syntax): Promise<Selector> {
  const selector = compileArgument(args, syntax);
  // What a broker would refuse is of no concern to someone who is searching a file.
  const warnings = selector.warnings.filter(({ code }) => command !== 'filter' || code !== 'not-portable');
  await stderr.print(warnings.flatMap((warning) => describeProblem(warning, 'warning', stderr)));
  return selector;
}

/** The advice for text that is in another syntax than the one chosen. */
function otherSyntax(text: string): string | undefined {
  if (text.trimStart().startsWith('{')) {
    return 'for a policy, a binding or a pattern in JSON, add --sns, --sns-body, --amqp or --eventbridge';
  }
  const advice = whereAdvice(text);
  if (advice) return advice;
  if (compiles('pubsub', text)) return 'this is a Pub/Sub filter: add --pubsub';
  const isTopic = /^[^\s'"=<]*(?:^|[./])[*#+>](?:$|[./][^\s'"=<]*$)/.test(text.slice(0, 256));
  return isTopic ? 'for a topic pattern, add --topic amqp, --topic mqtt or --topic nats' : undefined;
}

export function whereAdvice(text: string): string | undefined {
  return compiles('where', text) ? 'this is a condition on nested JSON: add --where' : undefined;
}

export function compiles(syntax: Syntax, text: string): boolean {
  try {
    SYNTAXES[syntax].compile(text);
    return true;
  } catch {
    return false;
  }
}

/** A JSON object as the arguments of `matches` and `explain`. */
export function asMessage(syntax: Syntax, json: object): [headers: object, body?: unknown] {
  if (syntax === 'sns') return [plainAttributes(json)];
  return syntax === 'sns-body' ? [{}, json] : [json];
}
