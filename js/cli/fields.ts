// The labelled lines of a report.
import type { Witness } from 'message-selector/check';
import { jsonText } from './shared/json-text.js';

export const field = (label: string, value: string) => `  ${`${label}:`.padEnd(13)}${value}`;

/** A long list is of no use to read; --json has all of it. */
export function some(names: readonly string[], most = 20): string {
  const rest = names.length > most ? ` and ${names.length - most} more` : '';
  return names.slice(0, most).join(', ') + rest;
}

export function witnessLines({ headers, body, placeholders }: Witness): string[] {
  const lines = [field('headers', jsonText(headers))];
  if (body !== undefined) lines.push(field('body', jsonText(body)));
  if (placeholders) lines.push(field('guessed', `${some(placeholders)}; any valid value there shows the same`));
  return lines;
}

/** A whole result, for --json. */
export const jsonLines = (result: object) => jsonText(result, { indent: true, strict: true }).split('\n');
