import type { EditorView } from '@codemirror/view';
import type { Selector } from 'message-selector';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Editor, reveal } from '../editor/editor';
import { selectorEditing } from '../editor/selector-editing';
import { apply } from '../model/applied';
import { compile } from '../model/compile';
import { type Entry, editSelector, schemas, showsSchemas, view } from '../model/store';
import { factsOf, isBlank, SYNTAX_TITLES, type Syntax } from '../model/syntaxes';
import { LONGEST_NAME } from '../model/workspace';
import { clauseMarks, picked, pickSelector } from '../try/picked';
import { Select } from '../ui/choice';
import { Icon } from '../ui/icon';
import { ProblemList } from '../ui/problem-list';
import { ApplyBar } from './apply-bar';
import { removeSelector, wantsFocus } from './selector-actions';

function Bytecode({ label, selector }: { label: string; selector: Selector }) {
  const listing = useRef<HTMLElement>(null);
  useEffect(() => {
    listing.current?.scrollIntoView({ block: 'nearest' });
  }, []);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section ref={listing} class="bytecode" aria-label={`Bytecode listing of ${label}`} tabIndex={0}>
      <pre>{selector.disassemble() || 'No instructions: the result is the same for every message.'}</pre>
    </section>
  );
}

export function SelectorCard({ entry }: { entry: Entry }) {
  const { id, label, name, syntax, source, selector } = entry;
  const editor = useRef<EditorView>(null);
  const [showsBytecode, setShowsBytecode] = useState(false);
  const extension = useMemo(() => selectorEditing(syntax, () => apply(id)), [syntax, id]);
  // A schema warns only where it can be seen.
  const under = showsSchemas.value ? schemas.value : undefined;
  const problems = useMemo(() => (under ? compile(entry, under).problems : entry.problems), [entry.problems, under]);
  const foot = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (editor.current?.hasFocus && foot.current?.offsetHeight) foot.current.scrollIntoView({ block: 'nearest' });
  }, [problems]);
  useEffect(() => {
    if (wantsFocus.peek() !== id) return;
    wantsFocus.value = undefined;
    reveal(editor.current, 1);
  }, [id]);

  const isPicked = view.value === 'try' && picked.value?.entry.id === id;
  const edit = (text: string) => {
    if (view.value === 'try') pickSelector(id);
    editSelector(id, { source: text });
  };
  const changeSyntax = (next: Syntax) =>
    editSelector(id, { syntax: next, source: isBlank(syntax, source) ? factsOf(next).everything : source });

  return (
    <li class={`card selector ${isPicked ? 'is-picked' : ''}`}>
      <div class="bar">
        <input
          class="name"
          aria-label={`Name of ${label}`}
          value={name}
          placeholder={label}
          style={{ '--length': label.length }}
          maxLength={LONGEST_NAME}
          spellcheck={false}
          onInput={(event) => editSelector(id, { name: event.currentTarget.value })}
        />
        {label !== name.trim() && <span class="muted alias">shown as {label}</span>}
        <div class="bar controls">
          <Select label={`Syntax of ${label}`} value={syntax} options={SYNTAX_TITLES} onChange={changeSyntax} />
          <button
            type="button"
            class="quiet small"
            aria-label={`Bytecode of ${label}`}
            aria-expanded={showsBytecode && selector !== undefined}
            disabled={!selector}
            onClick={() => setShowsBytecode(!showsBytecode)}
          >
            Bytecode
          </button>
          <button
            type="button"
            class="quiet small"
            aria-label={`Remove ${label}`}
            onClick={() => removeSelector(entry)}
          >
            <Icon name="cross" />
          </button>
        </div>
      </div>
      <Editor
        label={`Selector ${label}`}
        value={source}
        onChange={edit}
        extension={extension}
        problems={problems}
        marks={isPicked ? clauseMarks.value : undefined}
        handle={editor}
      />
      <div ref={foot}>
        <ProblemList problems={problems} editor={editor} withLines={source.includes('\n')} />
        {view.value === 'channel' && (
          <ApplyBar entry={entry} label={`Apply ${label}`} refocus={() => editor.current?.focus()} />
        )}
      </div>
      {showsBytecode && selector && <Bytecode label={label} selector={selector} />}
    </li>
  );
}
