// Whether an EventBridge rule has anywhere to send its events.
import { spelling } from '../../input/syntax-node.js';
import type { Definition } from './folders.js';
import type { Block } from './syntax.js';

const RULE = 'aws_cloudwatch_event_rule';

/** For each module, the rules that its targets refer to. Undefined if a target names its rule in some other way. */
const targeted = new WeakMap<Definition, Set<string> | undefined>();

function rulesTargetedIn({ blocks }: Definition): Set<string> | undefined {
  const rules = new Set<string>();
  for (const { labels, attributes, origin } of blocks.values()) {
    if (labels[0] !== 'aws_cloudwatch_event_target') continue;
    const [type, name] = spelling(origin.source, attributes.get('rule')?.origin).split(/[.[]/);
    if (type !== RULE || name === undefined) return undefined;
    rules.add(name);
  }
  return rules;
}

export function lacksTarget(definition: Definition, { labels: [type, name = ''], attributes }: Block): boolean {
  if (type !== RULE || !attributes.has('event_pattern')) return false;
  if (!targeted.has(definition)) targeted.set(definition, rulesTargetedIn(definition));
  return targeted.get(definition)?.has(name) === false;
}
