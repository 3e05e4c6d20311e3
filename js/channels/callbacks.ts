// Calling users' code so that its failure harms nobody else.
import { describe } from '../values.js';
import type { Message } from './message.js';

export type ErrorHandler<T> = (error: unknown, message: Message<T>) => void;

/** With no message, the error is the channel's own. */
export type Reporter<T> = (error: unknown, message?: Message<T>) => void;

/** What to wait for, if a callback's result is a promise or like one. */
export function promiseOf(result: unknown): Promise<unknown> | undefined {
  return typeof (result as PromiseLike<unknown> | undefined)?.then === 'function' ? Promise.resolve(result) : undefined;
}

/** Runs `action`, and then one of the two: at once, or when the promise that it returns settles. */
export function attempt(action: () => unknown, succeeded: () => void, failed: (error: unknown) => void): void {
  let pending: Promise<unknown> | undefined;
  try {
    pending = promiseOf(action());
  } catch (error) {
    failed(error);
    return;
  }
  if (pending) pending.then(succeeded, failed);
  else succeeded();
}

export function ignore(): void {}

/** Runs a callback that has nobody to report to. */
export function notify(action: () => unknown): void {
  attempt(action, ignore, (error) => console.error('message-selector: a callback failed:', error));
}

/** The user's `onError`, or console.error, made safe to call. */
export function reporter<T>(onError: ErrorHandler<T> | undefined): Reporter<T> {
  const log: Reporter<T> = (error, message) =>
    console.error(`message-selector: ${message ? `handling ${message.id}` : 'looking after a queue'} failed:`, error);
  if (!onError) return log;
  return (error, message) =>
    attempt(
      () => onError(error, message as Message<T>),
      ignore,
      (fault) => {
        // A handler that expects a message must not hide what it was told of.
        if (!message) log(error);
        console.error('message-selector: a callback failed:', fault);
      },
    );
}

export function signalOption(signal: AbortSignal | undefined): AbortSignal | undefined {
  if (signal === undefined || typeof signal?.addEventListener === 'function') return signal;
  throw new TypeError(`signal must be an AbortSignal, not ${describe(signal)}`);
}

/** Calls `listener` when `signal` aborts, and gives the function that stops listening. */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (!signal) return ignore;
  signal.addEventListener('abort', listener, { once: true });
  return () => signal.removeEventListener('abort', listener);
}

/** `name`, if nobody has it, or else the first generated name that is free. */
export function claimName(
  taken: ReadonlyMap<string, unknown>,
  name: string | undefined,
  generate: () => string,
): string {
  if (name !== undefined && taken.has(name)) throw new RangeError(`the name ${describe(name)} is already in use`);
  let free = name ?? generate();
  while (taken.has(free)) free = generate();
  return free;
}

/** The last result of an iterator. */
export const END: IteratorReturnResult<undefined> = Object.freeze({ done: true, value: undefined });
