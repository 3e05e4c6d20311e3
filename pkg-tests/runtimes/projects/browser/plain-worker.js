// An import map does not reach a worker.
import { check } from './node_modules/message-selector/dist/check.js';
import { DurableQueue, sqliteStore } from './node_modules/message-selector/dist/durable.js';
import * as library from './node_modules/message-selector/dist/index.js';
import { toFunction } from './node_modules/message-selector/dist/jit.js';
import { toSql, translate } from './node_modules/message-selector/dist/translate.js';
import { scenario } from './scenario.js';

scenario({ ...library, check, DurableQueue, sqliteStore, toFunction, toSql, translate }).then(
  (result) => postMessage(result),
  reportError,
);
