// Warnings about a destination as a whole: AWS's quotas, and its way of losing messages.

import type { Problem } from '../problem.js';
import { type Consumer, type Destination, deletesMisses, selects } from '../project/model.js';

export interface Warning extends Problem {
  readonly code: string;
  readonly consumer: string | undefined;
}

const POLICIES_PER_TOPIC = 200;
const RULES_PER_BUS = 300;
const FILTERS_PER_MAPPING = 5;

export function serviceWarnings(destination: Destination): Warning[] {
  const { system, place, consumers } = destination;
  const warnings: Warning[] = [];
  const count = new Set(consumers.filter(selects).map(({ name }) => name)).size;
  const overQuota = (message: string, consumer?: Consumer) =>
    warnings.push({
      code: 'over-quota',
      message,
      help: 'ask AWS to raise the quota, or merge some',
      place: consumer?.place ?? place,
      consumer: consumer?.name,
    });

  if (system === 'sns' && count > POLICIES_PER_TOPIC) {
    overQuota(`the topic has ${count} filter policies, and SNS allows ${POLICIES_PER_TOPIC} by default`);
  }
  if (system === 'eventbridge' && count > RULES_PER_BUS) {
    overQuota(`the bus has ${count} rules, and EventBridge allows ${RULES_PER_BUS} by default`);
  }
  for (const consumer of system === 'lambda' ? consumers.filter(selects) : []) {
    const { name, place, rules } = consumer;
    if (rules.length > FILTERS_PER_MAPPING) {
      overQuota(`it has ${rules.length} filters, and Lambda allows ${FILTERS_PER_MAPPING} by default`, consumer);
    }
    if (!deletesMisses(destination)) continue;
    const message = 'a message that its filter misses is deleted from the queue, and no other consumer gets it';
    const help = 'to share messages out, give each consumer a queue of its own behind an SNS topic';
    warnings.push({ code: 'miss-deletes', message, help, place, consumer: name });
  }
  return warnings;
}
