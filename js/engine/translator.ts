// The analyser's calls that write. `wasm/src/translate.rs` has the other side.
import { analyser, type WireWitness, wireSchema } from './analyser.js';
import { type Part, type Problem, type WireText, wire } from './crossing.js';

interface Translated {
  definition: Part;
  /** If they differ. */
  witness: WireWitness | undefined;
  /** If that is undecided. */
  reason: string | undefined;
  warnings: Problem[];
}

export function translateDefinition(
  definition: WireText | Part,
  target: string,
  { schema, under, maxSteps }: { schema: string | undefined; under: string | undefined; maxSteps: number | undefined },
): Translated {
  const path = under === undefined ? undefined : wire(under);
  return analyser.call((glue) => glue.translate(definition, target, wireSchema(schema), path, maxSteps));
}

export function sqlOfDefinition(
  definition: WireText | Part,
  dialect: string,
  column: string,
  firstParameter: number,
): [text: string, values: (string | number)[]] {
  return analyser.call((glue) => glue.to_sql(definition, dialect, column, firstParameter));
}
