// Imports by name, as users do, so that bundlers shake the tree.
import {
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
import { toSql, translate } from 'message-selector/translate';
import { scenario } from './scenario.js';

export const run = (options) =>
  scenario(
    { jsonEvent, MessageFilter, Queue, Selector, SelectorError, SelectorSet, selector, Topic, check, toSql, translate },
    options,
  );
