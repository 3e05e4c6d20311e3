import { draft } from '../model/workspace';
import { bus, webhooks } from './events';
import { content, type Example } from './example';
import { bands, billing, exchange, logins, move, systems } from './headers';
import { sensors } from './topics';

const blank: Example = {
  title: 'Blank',
  about: 'Start from nothing.',
  content: content([draft('consumer-1', '')], {}),
};

export const EXAMPLES = [billing, webhooks, bus, sensors, move, bands, logins, exchange, systems, blank];
export const DEFAULT_EXAMPLE = billing;
