// `explain`: prints a selector's clauses as a tree, each with its result for one message.
import { existsSync } from 'node:fs';
import { readArgs, usageError } from './args.js';
import { treeLines } from './explanation.js';
import { readJson } from './input/json.js';
import { readSource, Source } from './input/source.js';
import { BadInput, EXIT } from './problem.js';
import { shorten } from './shared/shorten.js';
import { describeNode, exactValue } from './shared/tree.js';
import { asMessage, chosenSyntax, SYNTAX_FLAGS, SYNTAX_OPTIONS, selectorArgument } from './syntax.js';
import { stdout } from './terminal.js';

export async function run(argv: string[]): Promise<number> {
  const args = readArgs('explain', argv, SYNTAX_FLAGS, ['headers', ...SYNTAX_OPTIONS]);
  const syntax = chosenSyntax('explain', args);
  const [, message, extra] = args.words;
  if (message === undefined || extra !== undefined) {
    throw usageError('explain', 'explain takes a selector and a message, each in quotes');
  }
  const selector = await selectorArgument('explain', args, syntax);
  const [json, headers] = [await readMessage(message), args.one('headers')];
  const explanation =
    headers === undefined
      ? selector.explain(...asMessage(syntax, json))
      : selector.explain(await readMessage(headers), json);
  await stdout.print([...treeLines(explanation), '', conclusion(explanation.result)]);
  return EXIT.fine;
}

async function readMessage(word: string): Promise<object> {
  const isFile = word === '-' || existsSync(word);
  if (!isFile && !/^\s*['[{]/.test(word)) {
    throw new BadInput(`the message \`${shorten(word)}\` is neither a JSON object nor a file`, {
      help: `write it as in '{"region":"EU"}'`,
    });
  }
  const source = isFile ? await readSource(word) : new Source('the message', word);
  const node = readJson(source);
  if (node.kind !== 'map') throw source.error(node, `expected a JSON object, not ${describeNode(node)}`);
  return exactValue(node) as object;
}

function conclusion(result: boolean | null): string {
  if (result === null) return 'The message does not match: the result is UNKNOWN, and only TRUE selects.';
  return result ? 'The message matches.' : 'The message does not match.';
}
