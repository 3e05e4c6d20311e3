// Imports by name, as users do, so that bundlers shake the tree.
import {
  ChannelError,
  jsonEvent,
  MessageFilter,
  Queue,
  Selector,
  SelectorError,
  SelectorSet,
  selector,
  Topic,
} from 'message-selector';
import { check } from 'message-selector/check';
import { DurableQueue, sqliteStore } from 'message-selector/durable';
import { toFunction } from 'message-selector/jit';
import { toSql, translate } from 'message-selector/translate';
import { scenario } from './scenario.js';

const main = { ChannelError, jsonEvent, MessageFilter, Queue, Selector, SelectorError, SelectorSet, selector, Topic };

export const run = (options) =>
  scenario({ ...main, check, DurableQueue, sqliteStore, toFunction, toSql, translate }, options);
