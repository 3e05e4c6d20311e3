// The running channel. It outlasts the view, so that a consumer added under Check finds the messages still waiting.
import { batch, computed, effect, signal } from '@preact/signals';
import { ChannelError } from 'message-selector';
import { sendableHeaders } from '../messages/sample';
import { applied, halted, running, stopFollowingEdits } from '../model/applied';
import { offerUndo } from '../model/notice';
import { channelSettings, generation, messages, view } from '../model/store';
import type { ChannelSettings } from '../model/workspace';
import type { Destination, Picture } from './picture';
import { QueueRig } from './queue-rig';
import type { Rig } from './rig';
import { laneKey } from './station';
import { TopicRig } from './topic-rig';

const REDRAW_MS = 100;
const SAMPLES_FOR_LANES = 200;
export const FEW_LANES = 6;

export const picture = signal<Picture | undefined>(undefined);
export const isStreaming = signal(false);
export const perSecond = signal(3);
/** Whether the last message was refused by a queue. */
export const isFull = signal(false);
/** The position of the sample that is sent next. */
const cursor = signal(0);
export const nextSample = computed(() => messages.value.samples[cursor.value % messages.value.samples.length]);
/** Each is told of every message that goes to a lane. */
export const routeListeners = new Set<(to: Destination) => void>();

let rig: Rig | undefined;
/** The workspace that it belongs to. */
let rigGeneration: number | undefined;

/** A channel with the texts that it runs. */
interface Running {
  rig: Rig;
  texts: typeof applied.value;
}

/** Those that were replaced, kept for Undo: under a workspace's number, or under a key of their own. */
const setAside = new Map<unknown, Running>();
const MOST_SET_ASIDE = 8;

/** The lanes that the samples would make, so that one can be set to fail before it has a message. */
const expectedLanes = computed(() => {
  const lanes = running.value.map((entry) => {
    const keys = new Set<string>();
    const samples = entry.sequential && entry.orderBy ? messages.value.samples.slice(0, SAMPLES_FOR_LANES) : [];
    for (const { headers, body } of samples) {
      const sendable = sendableHeaders(headers);
      if (entry.selector?.matches(sendable, body)) keys.add(laneKey(entry, sendable));
    }
    return [entry.id, keys.size > 0 ? [...keys] : ['']] as const;
  });
  return new Map(lanes);
});

function redraw(): void {
  const next = rig?.picture((id) => expectedLanes.peek().get(id) ?? []);
  picture.value = next;
  const stuck = [...(next?.stations ?? [])]
    .filter(([, { lanes }]) => lanes.some(({ isHalted }) => isHalted))
    .map(([id]) => id);
  if (String(stuck) !== String(halted.peek())) halted.value = stuck;
}

/** Acts on the channel, and shows the outcome at once. */
export function act(action: (rig: Rig) => void): void {
  if (rig) action(rig);
  redraw();
}

export function sendNext(): void {
  const sample = nextSample.peek();
  if (!sample) return;
  stopFollowingEdits();
  act((channel) => {
    try {
      channel.send(sample);
      isFull.value = false;
    } catch (error) {
      if (!(error instanceof ChannelError)) throw error;
      isStreaming.value = false;
      isFull.value = true;
    }
    cursor.value = channel.sent;
  });
}

/** Runs the channel that was set aside under `from`, or else an empty one. Gives whether the last was kept under `to`. */
function swap(from: unknown, to: unknown): boolean {
  const { rig: next = emptyRig(), texts } = setAside.get(from) ?? {};
  setAside.delete(from);
  if (rig?.sent) setAside.set(to, { rig, texts: applied.peek() });
  else rig?.close();
  for (const [key, old] of [...setAside].slice(0, -MOST_SET_ASIDE)) {
    setAside.delete(key);
    old.rig.close();
  }
  rig = next;
  batch(() => {
    applied.value = texts;
    isStreaming.value = false;
    isFull.value = false;
    cursor.value = next.sent;
  });
  act((channel) => channel.follow(running.peek()));
  return setAside.has(to);
}

function emptyRig(): Rig {
  const { kind, ttlSeconds } = channelSettings.peek();
  return new (kind === 'queue' ? QueueRig : TopicRig)(ttlSeconds * 1000 || undefined, (to) => {
    for (const listener of routeListeners) listener(to);
  });
}

function replace(settings: ChannelSettings, from: unknown, news: string): void {
  const [before, key] = [channelSettings.peek(), {}];
  channelSettings.value = settings;
  if (swap(from, key)) offerUndo(news, () => replace(before, key, 'Brought back the other channel.'));
}

/** Starts an empty channel, and offers to bring back one that has had messages. */
export function reset(settings = channelSettings.peek()): void {
  replace(settings, undefined, `Started an empty ${settings.kind}.`);
}

function repeat(action: () => void, periodMs: number): () => void {
  const timer = setInterval(action, periodMs);
  return () => clearInterval(timer);
}

// As one, so that a channel never follows the selectors of another workspace.
computed(() => [generation.value, running.value] as const).subscribe(([current, entries]) => {
  const last = rigGeneration;
  rigGeneration = current;
  if (current === last) act((channel) => channel.follow(entries));
  else swap(current, last);
});
effect(() => (view.value === 'channel' ? repeat(redraw, REDRAW_MS) : undefined));
effect(() => (view.value === 'channel' && isStreaming.value ? repeat(sendNext, 1000 / perSecond.value) : undefined));
