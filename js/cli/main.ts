#!/usr/bin/env node
// Picks the command, and turns whatever goes wrong into a message and exit code 2.

import { HELP } from './help.js';
import { BadInput, describeProblem, EXIT } from './problem.js';
import { stderr, stdout } from './terminal.js';
import { VERSION } from './version.js';

const COMMANDS = {
  check: () => import('./check/check.js'),
  test: () => import('./test/test.js'),
  filter: () => import('./filter/filter.js'),
  explain: () => import('./explain.js'),
  translate: () => import('./translate.js'),
  compare: () => import('./compare.js'),
};

const isCommand = (word: string | undefined): word is keyof typeof COMMANDS => Object.hasOwn(COMMANDS, word ?? '');

async function main(args: string[]): Promise<number> {
  const [first, ...rest] = args;
  const options = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  if (first === 'help' || options.includes('--help') || options.includes('-h')) {
    await stdout.write(HELP[args.find(isCommand) ?? 'all']);
    return EXIT.fine;
  }
  if (first === '--version' || first === '-V') {
    await stdout.print([VERSION]);
    return EXIT.fine;
  }
  if (first === undefined) {
    await stderr.write(HELP.all);
    return EXIT.badInput;
  }
  if (!isCommand(first)) {
    throw new BadInput(`there is no command \`${first}\``, {
      help: 'start with check, test, filter, explain, translate or compare; see --help',
    });
  }
  return (await COMMANDS[first]()).run(rest);
}

try {
  process.exitCode = await main(process.argv.slice(2));
} catch (error) {
  const problem = error instanceof BadInput ? error : new BadInput(`could not finish: ${error}`);
  process.exitCode = EXIT.badInput;
  await stderr.print(describeProblem(problem, 'error', stderr)).catch(() => {});
}
