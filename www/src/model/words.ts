export const formatCount = (count: number) => count.toLocaleString('en');

export const plural = (count: number, noun: string) => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

export const shorten = (text: string, most: number) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

const RESERVED = /^(and|between|escape|false|in|is|like|not|null|or|true)$/i;

/** A header's name as JMS text must write it. */
export function jmsName(name: string): string {
  return /^[\p{L}_$][\p{L}\d_$]*$/u.test(name) && !RESERVED.test(name) ? name : `"${name.replaceAll('"', '""')}"`;
}

export type Scalar = string | number | bigint | boolean;

/** A value that a selector can write. */
export const isScalar = (value: unknown): value is Scalar =>
  typeof value === 'number' ? Number.isFinite(value) : ['string', 'bigint', 'boolean'].includes(typeof value);

/** An attribute's name as a Pub/Sub filter must write it. */
export const pubSubKey = (name: string) => (/^[A-Za-z_][\w-]*$/.test(name) ? name : JSON.stringify(name));

export function jmsLiteral(value: Scalar): string {
  if (typeof value === 'string') return `'${value.replaceAll("'", "''")}'`;
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  // Plain digits would be read as a long, which a large double need not fit.
  return typeof value === 'number' && Math.abs(value) >= 2 ** 53 ? value.toExponential() : String(value);
}
