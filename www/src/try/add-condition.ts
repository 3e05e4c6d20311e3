import { spellPath } from '../messages/paths';
import type { Sample } from '../messages/sample';
import { offerUndo } from '../model/notice';
import { drafts, type Entry, editSelector, messages, showInTry, wanted } from '../model/store';
import { isBlank, SYNTAX_TITLES } from '../model/syntaxes';
import { shorten } from '../model/words';
import { draft } from '../model/workspace';
import { addIfRoom } from '../panels/selector-actions';
import { asWhere, type Condition, withCondition } from './conditions';

/** To the selector if it can take it, and otherwise as a new one. `message` stays the one that is explained. */
export function addCondition(entry: Entry, condition: Condition, message: number): void {
  const { id, label, syntax, source } = entry;
  const place = shorten(spellPath(condition.path), 60);
  const text = withCondition(entry, condition, messages.value.samples[message] as Sample);
  if (text !== undefined || isBlank(syntax, source)) {
    editSelector(id, text === undefined ? { syntax: 'where', source: asWhere(condition) } : { source: text });
    showInTry(message, id);
    offerUndo(`Added a condition on ${place} to ${label}.`, () => editSelector(id, { syntax, source }));
    return;
  }
  const added = addIfRoom(
    draft(`${condition.path.findLast((step) => typeof step === 'string')}`, asWhere(condition), { syntax: 'where' }),
  );
  if (added === undefined) return;
  showInTry(message, added);
  offerUndo(
    `Added a selector on ${place}, since ${label} cannot take that condition in ${SYNTAX_TITLES[syntax]}.`,
    () => {
      drafts.value = drafts.value.filter((other) => other.id !== added);
      wanted.value = { message, selector: id };
    },
  );
}
