// `translate`: prints a selector in another syntax with the checker's verdict, or as SQL.
import { type Selector, SelectorError } from 'message-selector';
import { type Syntax, toSql, translate } from 'message-selector/translate';
import { type Args, oneOf, readArgs, usageError } from './args.js';
import { jsonLines, witnessLines } from './fields.js';
import { schemaArgument } from './input/schema.js';
import { describeProblem, EXIT } from './problem.js';
import { jsonText } from './shared/json-text.js';
import { asBadInput, chosenSyntax, SYNTAX_FLAGS, SYNTAX_OPTIONS, selectorArgument } from './syntax.js';
import { printable, stderr, stdout } from './terminal.js';

const TARGETS = ['jms', 'where', 'sns', 'sns-body', 'eventbridge', 'pubsub', 'amqp', 'postgres', 'sqlite'] as const;

export async function run(argv: string[]): Promise<number> {
  const args = readArgs(
    'translate',
    argv,
    ['json', ...SYNTAX_FLAGS],
    ['to', 'schema', 'under', 'column', ...SYNTAX_OPTIONS],
  );
  const target = oneOf('translate', args, 'to', TARGETS);
  if (args.words.length !== 1 || !target)
    throw usageError('translate', 'translate takes one selector, in quotes, and --to');
  const isSql = target === 'postgres' || target === 'sqlite';
  const stray = (isSql ? ['schema', 'under'] : ['column']).find(args.has);
  if (stray) throw usageError('translate', `--${stray} does not go with --to ${target}`);
  const selector = await selectorArgument('translate', args, chosenSyntax('translate', args));
  try {
    return await (isSql ? printSql(selector, target, args) : printTranslation(selector, target, args));
  } catch (error) {
    throw error instanceof SelectorError ? asBadInput(error, `cannot translate to ${target}`) : error;
  }
}

async function printSql(selector: Selector, dialect: 'postgres' | 'sqlite', args: Args): Promise<number> {
  const column = args.one('column') ?? 'event';
  if (printable(column) !== column)
    throw usageError('translate', '--column must be a name, with no control characters');
  const sql = toSql(selector, { dialect, column });
  if (args.has('json')) await stdout.print(jsonLines(sql));
  else await stdout.print([sql.text, `-- values: ${jsonText(sql.values)}`]);
  return EXIT.fine;
}

async function printTranslation(from: Selector, target: Syntax, args: Args): Promise<number> {
  const schema = await schemaArgument(args.one('schema'), from.paths.length > 0 ? 'eventSchema' : 'schema');
  const { selector, ...result } = translate(from, target, { schema, under: args.one('under') });
  const { source, verdict, witness, reason, warnings } = result;
  if (args.has('json')) await stdout.print(jsonLines(result));
  else {
    // A file must get the very text, and a terminal no control characters.
    await (stdout.isTerminal ? stdout.print([source]) : stdout.write(`${source}\n`));
    const sentence = {
      equivalent: 'proved to match the same messages',
      different: 'only one of the two matches this message',
      undecided: reason,
    }[verdict];
    await stderr.print([
      [stderr.paint(verdict, verdict === 'equivalent' ? 'green' : 'red'), `: ${sentence}`],
      ...(witness ? witnessLines(witness) : []),
      ...warnings.flatMap((warning) => describeProblem(warning, 'warning', stderr)),
    ]);
  }
  return verdict === 'equivalent' ? EXIT.fine : EXIT.findings;
}
