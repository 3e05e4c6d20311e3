// One attempt at a message, and the delivery through which its user settles it.
import { ignore } from '../../channels/callbacks.js';
import { type Envelope, PublicMessage } from '../../channels/message.js';
import { makeReplaceable, reasonOf, timeoutError } from '../../channels/queue/attempt.js';
import { retryDelay } from '../../channels/queue/settings.js';
import { checkOptions, durationOption, optional } from '../../options.js';

import type { Ending } from '../model/endings.js';
import type { Kept } from '../model/ledger.js';
import type { Host } from './host.js';
import { Lease } from './lease.js';
import type { DurableDelivery } from './types.js';

export class Attempt<T> extends Lease<T> {
  readonly number: number;
  readonly delivery: DurableDelivery<T>;
  /** What the user has asked for. If the store refuses that, it must not become an ack when the handler returns. */
  #wish: Ending | undefined;
  #isSettling = false;
  #controller: AbortController | undefined;
  #abortion: Error | undefined;
  /** Called once, when its handler ends or times out. Undefined for a delivery that was received. */
  #free: (() => void) | undefined;

  constructor(host: Host<T>, kept: Kept, envelope: Envelope<T>, free?: () => void) {
    super(host, kept, free !== undefined);
    this.#free = free;
    this.number = kept.standing.attempts;
    this.delivery = new PublicDelivery(envelope, this);
    this.#restartTimeout();
  }

  override get isRunning(): boolean {
    return this.#free !== undefined;
  }

  /** Made on first use, since most attempts never need one. */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.#abortion) this.#controller.abort(this.#abortion);
    return this.#controller.signal;
  }

  failure(error: unknown, delayMs?: number): Ending {
    const { settings } = this.host;
    const report = (fault: unknown) => settings.report(fault, this.delivery);
    return { kind: 'fail', reason: reasonOf(error), delayMs: delayMs ?? retryDelay(settings, this.number, report) };
  }

  settle(ending: Ending): Promise<boolean> {
    if (!this.#isOpen()) return Promise.resolve(false);
    [this.#wish, this.#isSettling] = [ending, true];
    const settled = this.inTurn((queue) => this.apply(queue, ending)).finally(() => {
      this.#isSettling = false;
    });
    // A handler need not await this: when it ends, its wish is tried again.
    if (this.isInUse) settled.catch(ignore);
    return settled;
  }

  extend(): Promise<boolean> {
    if (!this.#isOpen()) return Promise.resolve(false);
    this.#restartTimeout();
    return this.inTurn((queue) => this.renew(queue));
  }

  override finish(ending: Ending): void {
    this.checkTimeout();
    this.#freeSlot();
    super.finish(this.#wish ?? ending);
  }

  override checkTimeout(): void {
    if (this.timeoutAt === Infinity || this.host.settings.now() < this.timeoutAt) return;
    this.timeoutAt = Infinity;
    if (this.isOver || this.owed) return;
    const error = timeoutError(this.host.settings.ackTimeoutMs);
    this.owed = this.#wish ?? this.failure(error);
    this.host.request();
    if (this.#wish) return;
    this.#freeSlot();
    this.#abort(error);
  }

  protected override lost(): void {
    if (this.#abortion) return;
    const message = 'the lease ran out, so another worker may have the message';
    const error = Object.assign(new Error(message), { name: 'TimeoutError' });
    this.#abort(error);
    this.host.settings.report(error, this.delivery);
  }

  #isOpen(): boolean {
    this.checkTimeout();
    return !this.isOver && !this.owed && !this.#isSettling;
  }

  #restartTimeout(): void {
    const { now, ackTimeoutMs } = this.host.settings;
    this.timeoutAt = now() + ackTimeoutMs;
  }

  #freeSlot(): void {
    const free = this.#free;
    this.#free = undefined;
    free?.();
  }

  #abort(error: Error): void {
    this.#abortion ??= error;
    this.#controller?.abort(error);
  }
}

class PublicDelivery<T> extends PublicMessage<T> implements DurableDelivery<T> {
  readonly attempts: number;
  readonly #attempt: Attempt<T>;

  constructor(envelope: Envelope<T>, attempt: Attempt<T>) {
    super(envelope);
    this.attempts = attempt.number;
    this.#attempt = attempt;
  }

  get signal(): AbortSignal {
    return this.#attempt.signal;
  }

  // Getters, so that `const { ack } = delivery` works, and a spread of it has only data.

  get ack(): DurableDelivery['ack'] {
    return () => this.#attempt.settle({ kind: 'ack' });
  }

  get retry(): DurableDelivery['retry'] {
    return (options) => {
      const delayMs = durationOption(checkOptions(options, 'retry', ['delayMs']).delayMs, 'delayMs', 'finite');
      return this.#attempt.settle(this.#attempt.failure(undefined, delayMs));
    };
  }

  get release(): DurableDelivery['release'] {
    return () => this.#attempt.settle({ kind: 'release' });
  }

  get deadLetter(): DurableDelivery['deadLetter'] {
    return (reason) => this.#attempt.settle({ kind: 'reject', reason: optional(reason, 'the reason', 'string') });
  }

  get extend(): DurableDelivery['extend'] {
    return () => this.#attempt.extend();
  }

  static {
    makeReplaceable(PublicDelivery.prototype);
  }
}
