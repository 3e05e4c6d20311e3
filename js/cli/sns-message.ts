// SNS attributes as people have them at hand: plain, with their types, or inside a notification.

import { snsAttributes } from 'message-selector';
import { isRecord, type Json } from './shared/record.js';

/** A line without this has no typed attribute. */
export const TYPE_KEY = 'Type"';

function plain([name, value]: [string, unknown]): [string, unknown] {
  try {
    return isRecord(value) ? [name, Object.values(snsAttributes({ [name]: value }))[0]] : [name, value];
  } catch (error) {
    // It is some other object, which matches nothing.
    if (error instanceof TypeError) return [name, value];
    throw error;
  }
}

export function plainAttributes(json: object): object {
  const { Sns: notification = json } = json as Json;
  const { MessageAttributes, messageAttributes } = isRecord(notification) ? notification : (json as Json);
  const inner = MessageAttributes ?? messageAttributes;
  return Object.fromEntries([...Object.entries(json), ...Object.entries(isRecord(inner) ? inner : {})].map(plain));
}
