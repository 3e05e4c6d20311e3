import { SelectorError } from 'message-selector';
import { toSql, translate } from 'message-selector/translate';
import type { Translation } from '../analysis/protocol';
import { type Schemas, type Source, toSelector } from '../model/compile';
import type { TranslationSettings } from '../model/workspace';
import { isSql, SQL_COLUMN, translateOptions } from './targets';

const VERDICTS = { equivalent: 'proved', different: 'refuted', undecided: 'undecided' } as const;

export function translateOne(
  source: Source & { label: string },
  settings: TranslationSettings & { schemas: Schemas },
): Translation {
  const [selector, { to }] = [toSelector(source), settings];
  const about = { label: source.label, original: source.source };
  try {
    if (isSql(to)) return { ...about, kind: 'sql', ...toSql(selector, { dialect: to, column: SQL_COLUMN }) };
    const { part, under } = translateOptions(selector, settings);
    const {
      source: text,
      verdict,
      reason,
      witness,
      warnings,
    } = translate(selector, to, { schema: settings.schemas[part], under });
    const difference = witness && { witness, isTaken: selector.matches(witness.headers, witness.body) };
    return { ...about, kind: 'text', text, verdict: VERDICTS[verdict], reason, difference, warnings: [...warnings] };
  } catch (error) {
    if (!(error instanceof SelectorError)) throw error;
    return { ...about, kind: 'refused', problem: error.toJSON() };
  }
}
