// The left of the picture: the producer, and the channel that it sends to.
import { computed } from '@preact/signals';
import { sendableHeaders } from '../messages/sample';
import { channelSettings, messages, validEntries } from '../model/store';
import type { ChannelSettings } from '../model/workspace';
import { Segments, Select } from '../ui/choice';
import { Icon } from '../ui/icon';
import { Summary } from '../ui/summary';
import { isStreaming, nextSample, perSecond, reset, sendNext } from './live';

const TTL_CHOICES = [0, 2, 5, 10, 30, 60];

const RULES = {
  queue: 'Each message goes to one consumer, or else waits.',
  topic: 'Each message is copied to every match, or else dropped.',
};

const hasObjects = computed(() => messages.value.samples.some(({ headers }) => sendableHeaders(headers) !== headers));

export function Producer() {
  const next = nextSample.value;
  const toggle = () => {
    isStreaming.value = !isStreaming.value;
    if (isStreaming.value) sendNext();
  };
  return (
    <section class="card producer" aria-labelledby="producer-title">
      <h3 id="producer-title">Producer</h3>
      <p class="next">{next ? <Summary message={next} readers={validEntries.value} /> : 'Add a message to send.'}</p>
      <div class="bar">
        <button type="button" disabled={!next} data-repeats onClick={sendNext}>
          Send one
        </button>
        <button type="button" class="primary" disabled={!next && !isStreaming.value} onClick={toggle}>
          <Icon name={isStreaming.value ? 'pause' : 'play'} />
          {isStreaming.value ? 'Stop' : 'Stream'}
        </button>
      </div>
      <div class="bar">
        <input
          type="range"
          aria-label="Messages a second"
          min={1}
          max={30}
          value={perSecond.value}
          onInput={({ currentTarget }) => {
            perSecond.value = currentTarget.valueAsNumber;
          }}
        />
        <span class="muted rate">{perSecond.value}/s</span>
      </div>
      {hasObjects.value && <p class="muted">An object cannot be a header, and goes in the body only.</p>}
    </section>
  );
}

export function Hub() {
  const { kind, ttlSeconds } = channelSettings.value;
  const change = (part: Partial<ChannelSettings>) => reset({ kind, ttlSeconds, ...part });
  const expiries = Object.fromEntries(
    [...TTL_CHOICES, ttlSeconds].map((seconds) => [seconds, seconds ? `Expire after ${seconds} s` : 'Never expire']),
  );
  return (
    <section class="card hub" aria-labelledby="hub-title">
      <h3 id="hub-title">Channel</h3>
      <Segments
        label="Kind of channel"
        value={kind}
        options={{ queue: 'Queue', topic: 'Topic' }}
        onChange={(next) => change({ kind: next })}
      />
      <p class="muted">{RULES[kind]}</p>
      <Select
        label="Expiry"
        value={String(ttlSeconds)}
        options={expiries}
        onChange={(seconds) => change({ ttlSeconds: Number(seconds) })}
      />
    </section>
  );
}
