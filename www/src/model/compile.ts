import { type Diagnostic, type Schema, Selector, SelectorError } from 'message-selector';
import { forThePage } from './advice';
import { factsOf, type Part } from './syntaxes';
import { type Draft, LONGEST_SELECTOR } from './workspace';

export type Source = Pick<Draft, 'syntax' | 'source'>;
export type Schemas = Partial<Record<Part, Schema | undefined>>;

export interface Problem extends Diagnostic {
  severity: 'error' | 'warning';
}

export interface Compiled {
  /** Absent if the source has an error. */
  selector?: Selector;
  problems: Problem[];
}

function toProblem(diagnostic: Diagnostic, severity: Problem['severity']): Problem {
  return { ...diagnostic, help: forThePage(diagnostic.help), severity };
}

/** A schema only adds warnings. */
export function toSelector({ syntax, source }: Source, schemas: Schemas = {}): Selector {
  const { method, options, reads, language } = factsOf(syntax);
  const compile = Selector[method] as (text: string, options: object) => Selector;
  return compile(source, language === 'topic' ? { ...options } : { ...options, schema: schemas[reads] });
}

export function compile(source: Source, schemas?: Schemas): Compiled {
  if (source.source.length > LONGEST_SELECTOR) {
    const message = `the playground takes selectors of up to ${LONGEST_SELECTOR.toLocaleString('en')} characters`;
    return { problems: [{ severity: 'error', code: 'limit', message }] };
  }
  try {
    const selector = toSelector(source, schemas);
    return { selector, problems: selector.warnings.map((warning) => toProblem(warning, 'warning')) };
  } catch (error) {
    if (!(error instanceof SelectorError)) throw error;
    // A schema's fault is shown with the schema.
    if (error.code === 'schema' && schemas) return compile(source);
    return { problems: [toProblem(error.toJSON(), 'error')] };
  }
}
