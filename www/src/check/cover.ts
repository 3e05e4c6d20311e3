import type { Report } from 'message-selector/check';
import type { Source } from '../model/compile';

export type Gap = Report['coverage']['gaps'][number];

/** A selector that takes a gap and overlaps no other: in the syntax of the rest, where that can say it. */
export const coverOf = ({ cover, selector }: Gap): Source | undefined =>
  cover ?? (selector === undefined ? undefined : { syntax: 'jms', source: selector });
