import { draft } from '../model/workspace';
import { content, type Example, lines, schema } from './example';

const mqtt = (name: string, pattern: string) => draft(name, pattern, { syntax: 'mqtt-topic' });

export const sensors: Example = {
  title: 'Sensors (MQTT topics)',
  about: 'Subscriptions with wildcards, and a topic that even `#` misses.',
  hints: {
    try: 'The topic is the header `topic`. `+` is one level and `#` is all the rest, but neither matches a first level that starts with `$`.',
    channel: 'Each subscriber gets a copy of what its pattern matches. The broker’s own `$SYS` topics reach nobody.',
    check: 'The gap is the topics that start with `$`. Each overlap comes with a topic that both patterns match.',
  },
  content: content(
    [mqtt('temperatures', 'plant/+/temperature'), mqtt('boiler-room', 'plant/boiler/#'), mqtt('recorder', '#')],
    {
      messages: lines(
        { topic: 'plant/boiler/temperature', value: 81.5 },
        { topic: 'plant/boiler/valve/3', value: 1 },
        { topic: 'plant/store/temperature', value: 4.2 },
        { topic: 'plant/store/door/temperature', value: 9 },
        { topic: '$SYS/broker/uptime', value: 86400 },
      ),
      schema: schema({ topic: { type: 'string', minLength: 1 } }),
      channel: { kind: 'topic', ttlSeconds: 0 },
    },
  ),
};
