// Receiving without a handler: the caller settles the delivery.
import type { SelectorLike } from '../../selector/selector.js';
import { onAbort } from '../callbacks.js';
import { asChannelError, inChannel } from '../error.js';
import type { Attempt } from './attempt.js';
import type { Broker } from './broker.js';
import type { PendingReceive } from './iterate.js';
import type { Delivery } from './types.js';

export function receiveNow<T>(broker: Broker<T>, selector: SelectorLike): Delivery<T> | undefined {
  const view = inChannel(() => broker.views.acquire(selector, false));
  broker.advance();
  const attempt = broker.poll(view.id);
  broker.views.release(view);
  if (attempt) broker.changed();
  return attempt?.delivery;
}

/** Waits its turn among the queue's other takers. Going through the pump keeps a `for await` loop from starving timers. */
export function receiveLater<T>(
  broker: Broker<T>,
  selector: SelectorLike,
  timeoutMs: number,
  signal: AbortSignal | undefined,
): PendingReceive<Delivery<T>> {
  const { state } = broker.store;
  const deadline = timeoutMs === Infinity ? Infinity : broker.settings.now() + timeoutMs;
  const view = inChannel(() => broker.views.acquire(selector, timeoutMs > 0));
  let id: number;
  try {
    id = state.openReceiver(view.id, deadline);
  } catch (error) {
    broker.views.release(view);
    throw asChannelError(error);
  }
  let cancel = () => {};
  const delivery = new Promise<Delivery<T> | undefined>((resolve, reject) => {
    let waiting = true;
    const finish = (attempt?: Attempt<T>) => {
      if (!waiting) return;
      waiting = false;
      stopListening();
      state.closeTaker(id);
      broker.takers[id] = undefined;
      broker.views.release(view);
      resolve(attempt?.delivery);
      if (attempt) broker.changed();
      else broker.react();
    };
    const fail = (error: unknown) => {
      reject(error);
      finish();
    };
    const giveUp = (timedOut: boolean) => {
      // A last look, so that a timeout of 0 still gets a message that is there.
      if (timedOut) broker.store.catchUp.finishFor(view.id);
      if (waiting) finish(timedOut ? broker.poll(view.id) : undefined);
    };
    const stopListening = onAbort(signal, () => fail(signal?.reason));
    cancel = finish;
    broker.takers[id] = { view: view.id, take: finish, fail, giveUp };
  });
  if (deadline < Infinity) broker.deadlineMoved();
  broker.react();
  broker.advance();
  return { delivery, cancel: () => cancel() };
}
