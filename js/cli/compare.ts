// `compare`: says what one selector is to another, with a message that is lost or gained.
import { compare } from 'message-selector/check';
import { oneOf, readArgs, usageError } from './args.js';
import { jsonLines, witnessLines } from './fields.js';
import { schemaArgument } from './input/schema.js';
import { describeProblem, EXIT } from './problem.js';
import { chosenSyntax, compileArgument, SYNTAX_FLAGS, SYNTAX_NAMES, SYNTAX_OPTIONS } from './syntax.js';
import { stderr, stdout } from './terminal.js';

export async function run(argv: string[]): Promise<number> {
  const valued = ['before', 'after', 'schema', 'event-schema', ...SYNTAX_OPTIONS];
  const args = readArgs('compare', argv, ['json', ...SYNTAX_FLAGS], valued);
  if (args.words.length !== 2) throw usageError('compare', 'compare takes two selectors, each in quotes');
  const shared = chosenSyntax('compare', args);
  const side = (name: string, position: number) =>
    compileArgument(args, oneOf('compare', args, name, SYNTAX_NAMES) ?? shared, position);
  const result = compare(side('before', 0), side('after', 1), {
    schema: await schemaArgument(args.one('schema'), 'schema'),
    eventSchema: await schemaArgument(args.one('event-schema'), 'eventSchema'),
  });
  const { relation, reason, lost, gained, warnings = [] } = result;
  if (args.has('json')) await stdout.print(jsonLines(result));
  else {
    const named = warnings.map(({ name, message, help }) => ({
      message: name ? `${name}: ${message}` : message,
      help,
    }));
    await stderr.print(named.flatMap((warning) => describeProblem(warning, 'warning', stderr)));
    const sentence = {
      equivalent: 'proved to match the same messages',
      narrower: 'the second matches only some of what the first does',
      wider: 'the second matches all that the first does, and more',
      different: 'each matches a message that the other does not',
      undecided: reason,
    }[relation];
    await stdout.print([
      [stdout.paint(relation, relation === 'equivalent' ? 'green' : 'red'), `: ${sentence}`],
      ...(lost ? ['lost:', ...witnessLines(lost)] : []),
      ...(gained ? ['gained:', ...witnessLines(gained)] : []),
    ]);
  }
  return relation === 'equivalent' ? EXIT.fine : EXIT.findings;
}
