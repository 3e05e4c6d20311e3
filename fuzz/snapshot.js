// @ts-check
// Damaged snapshots: each is refused, or gives a queue that works.
import { restoreMutant } from '../pkg-tests/channels/support/snapshot-mutants.js';
import { fuzz } from './damage.js';

await fuzz((_, seed) => restoreMutant(seed));
