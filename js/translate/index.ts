// 'message-selector/translate': a selector in another syntax, with the checker's verdict; or as SQL.
import { toWitness, type Witness } from '../check/witness.js';
import { joinBounds } from '../engine/compiler.js';
import { toDiagnostic } from '../engine/crossing.js';
import { sqlOfDefinition, translateDefinition } from '../engine/translator.js';
import { type Diagnostic, locate } from '../errors/diagnostic.js';
import { checkOptions, choiceOption, integerOption, optional, required } from '../options.js';
import { type Schema, schemaText } from '../selector/schema.js';
import {
  compileRecipe,
  definitionOf,
  recipeOf,
  type Selector,
  type SelectorLike,
  toSelector,
} from '../selector/selector.js';
import { fromPart } from '../selector/stored.js';
import { SYNTAXES, type Syntax } from '../selector/syntaxes.js';

export type { Syntax };

/**
 * Writes a selector in another syntax, and asks the checker whether the two select the same valid messages. Throws a
 * `SelectorError` of code 'untranslatable', whose span is the clause that the target cannot say.
 */
export function translate(
  selector: SelectorLike,
  to: Syntax,
  options?: {
    /** Describes what the source reads: its event if it has one, and otherwise its headers. */
    schema?: Schema | undefined;
    /** From headers to an event: header `x` is found at this dotted path and then `x`. */
    under?: string | undefined;
    /** The most work for the checker, as in `compare`. */
    maxSteps?: number | undefined;
  },
): {
  /** Text to paste; JSON text for the JSON syntaxes. */
  source: string;
  selector: Selector;
  verdict: 'equivalent' | 'different' | 'undecided';
  /** With 'different': a valid message for the source on which they disagree. */
  witness?: Witness;
  /** With 'undecided': why. */
  reason?: string;
  /** The target's quotas that it exceeds, what a real broker reads otherwise, and a schema under which the two agree. */
  warnings: readonly Diagnostic[];
} {
  const { schema, under, maxSteps } = checkOptions(options, 'translate', ['schema', 'under', 'maxSteps']);
  const target = choiceOption(to ?? null, 'the syntax', SYNTAXES) as Syntax;
  const from = toSelector(selector);
  const { definition, witness, reason, warnings } = translateDefinition(definitionOf(from), target, {
    schema: schema === undefined ? undefined : schemaText(schema),
    under: optional(under, 'under', 'string') || undefined,
    maxSteps: integerOption(maxSteps, 'maxSteps', 1),
  });
  const translation = compileRecipe({ definition: fromPart(definition), bounds: joinBounds([recipeOf(from).bounds]) });
  const agreement =
    reason === undefined ? ({ verdict: 'equivalent' } as const) : ({ verdict: 'undecided', reason } as const);
  return {
    source: translation.source,
    selector: translation,
    ...(witness ? { verdict: 'different', witness: toWitness(witness) } : agreement),
    warnings: locate(warnings.map(toDiagnostic), translation.source),
  };
}

/**
 * A boolean SQL expression over one JSON column, true for just the rows that `selector.matches(jsonEvent(row))`, and
 * never an error whatever a row holds. Throws 'untranslatable' where the database cannot give the same answer.
 */
export function toSql(
  selector: SelectorLike,
  options: {
    dialect: 'postgres' | 'sqlite';
    /** Of type `jsonb`, or in SQLite JSON text. It is quoted as one identifier. */
    column: string;
    /** The number of PostgreSQL's first parameter. Default 1. SQLite's are plain `?`. */
    firstParameter?: number | undefined;
  },
): { text: string; values: (string | number)[] } {
  const { dialect, column, firstParameter } = checkOptions(options, 'toSql', ['dialect', 'column', 'firstParameter']);
  const name = required(column, 'column', 'string') as string;
  if (!/^[^\p{Control}\p{Surrogate}]+$/u.test(name))
    throw new RangeError('column must be a name, with no control characters');
  const [text, values] = sqlOfDefinition(
    definitionOf(toSelector(selector)),
    choiceOption(dialect ?? null, 'dialect', ['postgres', 'sqlite']) as string,
    name,
    integerOption(firstParameter, 'firstParameter', 1, 65_535) ?? 1,
  );
  return { text, values };
}
