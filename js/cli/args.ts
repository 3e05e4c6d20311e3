// Reads a command's arguments. Node's strict mode would do, but its errors speak to programmers.
import { parseArgs } from 'node:util';
import { BadInput } from './problem.js';

export interface Args {
  readonly words: string[];
  has(flag: string): boolean;
  all(option: string): string[];
  one(option: string): string | undefined;
}

export function usageError(command: string, message: string): BadInput {
  return new BadInput(message, { help: `see \`message-selector ${command} --help\`` });
}

export function oneOf<Choice extends string>(command: string, args: Args, option: string, choices: readonly Choice[]) {
  const given = args.one(option);
  if (given === undefined || choices.includes(given as Choice)) return given as Choice | undefined;
  throw usageError(command, `--${option} takes one of ${choices.join(', ')}`);
}

export function readArgs(command: string, args: string[], flags: string[], valued: string[] = []): Args {
  const options = Object.fromEntries(valued.map((name) => [name, { type: 'string' as const }]));
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const given = tokens.filter((token) => token.kind === 'option');
  for (const { name, rawName, value, index } of given) {
    if (valued.includes(name)) {
      if (!value || value.startsWith('--')) throw usageError(command, `${rawName} needs a value`);
    } else if (!flags.includes(name)) {
      const known = [...flags, ...valued].map((option) => `--${option}`).join(', ');
      const help = rawName.startsWith('--')
        ? `it has ${known}`
        : `it has ${known}; if this is no option, put -- before it`;
      throw new BadInput(`${command} has no option \`${args[index]}\``, { help });
    } else if (value !== undefined) throw usageError(command, `${rawName} takes no value`);
  }
  const all = (option: string) => given.filter(({ name }) => name === option).map(({ value }) => value ?? '');
  return {
    words: positionals,
    all,
    has: (flag) => all(flag).length > 0,
    one(option) {
      if (all(option).length > 1) throw usageError(command, `--${option} can be given only once`);
      return all(option)[0];
    },
  };
}
