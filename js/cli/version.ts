// The version of the installed package.
import { createRequire } from 'node:module';

export const VERSION: string = createRequire(import.meta.url)('message-selector/package.json').version;
