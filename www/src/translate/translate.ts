import { SelectorError } from 'message-selector';
import { toSql, translate } from 'message-selector/translate';
import { firstOf, outliersIn } from '../analysis/outliers';
import type { Translation } from '../analysis/protocol';
import type { Sample } from '../messages/sample';
import { type Schemas, type Source, toSelector } from '../model/compile';
import type { Part } from '../model/syntaxes';
import type { TranslationSettings } from '../model/workspace';
import { isSql, SQL_COLUMN, translateOptions } from './targets';

const VERDICTS = { equivalent: 'proved', different: 'refuted', undecided: 'undecided' } as const;

type Named = Source & { label: string };
type Settings = TranslationSettings & { schemas: Schemas };

function moveOf(from: Part, to: Part, under: string | undefined): string | undefined {
  if (from === to) return undefined;
  if (from === 'events') return "once the event's members are sent as headers";
  return under
    ? `once the headers are sent in the event, under \`${under}\``
    : 'once the headers are sent as the event';
}

/** `differsOn` is there for a proof that needs no message to be moved. */
function translateOne(source: Named, settings: Settings): Translation & { differsOn?: (sample: Sample) => boolean } {
  const [selector, { to }] = [toSelector(source), settings];
  const about = { label: source.label, original: source.source };
  try {
    if (isSql(to)) return { ...about, kind: 'sql', ...toSql(selector, { dialect: to, column: SQL_COLUMN }) };
    const { part, under } = translateOptions(selector, settings);
    const outcome = translate(selector, to, { schema: settings.schemas[part], under });
    const { source: text, selector: written, verdict, reason, witness, warnings } = outcome;
    const move = moveOf(part, written.paths.length > 0 ? 'events' : 'headers', under);
    const difference = witness && { witness, isTaken: selector.matches(witness.headers, witness.body) };
    const differsOn = ({ headers, body }: Sample) => selector.matches(headers, body) !== written.matches(headers, body);
    return {
      ...about,
      ...{ kind: 'text', text, verdict: VERDICTS[verdict], reason, move, difference, warnings: [...warnings] },
      ...(verdict === 'equivalent' && !move && { differsOn }),
    };
  } catch (error) {
    // A schema's fault is no verdict on this selector.
    if (!(error instanceof SelectorError) || error.code === 'schema') throw error;
    return { ...about, kind: 'refused', problem: error.toJSON() };
  }
}

export function translateAll(sources: Named[], settings: Settings, samples: Sample[]) {
  const translated = sources.map((source) => translateOne(source, settings));
  // SQL is for any row, whatever the schema.
  const outliers = outliersIn(isSql(settings.to) ? [] : samples, settings.schemas, (sample) => {
    const label = translated.find(({ differsOn }) => differsOn?.(sample))?.label;
    return { fate: label && `Only one of ${label} and its translation matches it.`, refutes: label !== undefined };
  });
  return {
    translations: translated.map(({ differsOn: _, ...translation }) => translation),
    outliers: firstOf(outliers),
  };
}
