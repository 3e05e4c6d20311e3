// How the page's channel is set up, which Copy as code repeats.
import type { Draft } from '../model/workspace';

export const QUEUE_OPTIONS = { maxMessages: 2000, maxAttempts: 3, retryDelayMs: 400 };

/** How many handlers one consumer runs at once. */
const CONCURRENCY = 3;

export type Ordering = Pick<Draft, 'sequential' | 'orderBy'>;

export function consumerOptions({ sequential, orderBy }: Ordering) {
  return { ...(sequential && (orderBy ? { orderBy } : { sequential })), concurrency: CONCURRENCY };
}
