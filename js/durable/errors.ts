import { asChannelError, ChannelError } from '../channels/error.js';
import { reasonOf } from '../channels/queue/attempt.js';
import { FORMAT } from './backend.js';

/** What a call rejects with, when its transaction has thrown `cause`. */
export function storeError(cause: unknown): ChannelError {
  const error = asChannelError(cause);
  if (error instanceof ChannelError) return error;
  // A refused connection to several addresses has only a code.
  const reason = reasonOf(cause) || reasonOf((cause as { code?: unknown } | undefined)?.code);
  return new ChannelError('store', `the store failed: ${reason}`, { cause });
}

export const deleted = () =>
  new ChannelError(
    'closed',
    'it has been deleted from its store, by `unsubscribe` or with all the data: open it again',
  );

/** For stored data that contradicts itself, on which a call would otherwise go round for ever. */
export const damaged = (what: string) =>
  new ChannelError(
    'store',
    `the store is damaged: ${what}; restore it from a backup, and let nothing else write to its tables`,
  );

export function laterVersion(version: unknown, cause?: unknown): ChannelError {
  const message = `the store is of version ${version}, and this release reads up to ${FORMAT}: upgrade message-selector`;
  return new ChannelError('version', message, cause === undefined ? undefined : { cause });
}

/** The steps that bring a store of `version` up to date. `steps[n]` goes from version n to the next. */
export function upgradesFrom<Step>(version: number, steps: readonly Step[]): Step[] {
  if (!(version <= steps.length)) throw laterVersion(version);
  return steps.slice(version);
}
