// What a module or a nested stack that was not read is given, and so may consume from.
import { holesOf, rootOf, type Text } from '../../project/text.js';
import { membersOf, textsIn, type Value } from '../../project/value.js';
import { DEFAULT_BUS } from './arn.js';

const OF_A_DESTINATION = /topic|sns|bus|queue|sqs|stream/i;

function hasOpenDestination(value: Value, key: string): boolean {
  if (value.kind === 'list') return value.items.some((item) => hasOpenDestination(item, key));
  if (value.kind === 'unknown') return OF_A_DESTINATION.test(key) && value.text.length === 1;
  return [...membersOf(value)].some(([name, item]) =>
    hasOpenDestination(item, OF_A_DESTINATION.test(key) ? key : name),
  );
}

/** Undefined if it may be any destination: a whole resource or module, or an unknown under a name such as `topic_arn`. */
export function handedIn(given: Value | undefined): Text[] | undefined {
  const texts = given ? textsIn(given) : [];
  const isOpen =
    texts.flatMap(holesOf).some((hole) => rootOf(hole).isWhole) || (given && hasOpenDestination(given, ''));
  return isOpen ? undefined : [...texts, DEFAULT_BUS];
}
