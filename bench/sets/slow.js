// Shapes that no table of equal values can narrow.
import { compare } from './compare.js';

export function report() {
  const input = { size: 10_000, sampleOnly: true };
  return [
    compare('10,000 negations', { workload: 'negations', ...input }, 2),
    compare('10,000 infix LIKEs', { workload: 'infixes', ...input }, 2),
    compare('10,000 cidr blocks', { workload: 'blocks', ...input }, 2),
  ];
}
