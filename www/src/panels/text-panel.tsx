import { EditorView, lineNumbers, placeholder } from '@codemirror/view';
import type { Signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useId, useMemo, useRef } from 'preact/hooks';
import { Editor } from '../editor/editor';
import { jsonLanguage } from '../editor/languages';
import type { Problem } from '../model/compile';
import { ProblemList } from '../ui/problem-list';
import { isDragging, loadFiles } from './files';

interface Props {
  title: string;
  summary: ComponentChildren;
  whenEmpty: string;
  text: Signal<string>;
  problems: Problem[];
  warning?: string | undefined;
  wraps?: boolean;
  isHidden: boolean;
  /** Further buttons. */
  children?: ComponentChildren;
}

/** JSON that is typed, pasted, dropped or opened. */
export function TextPanel({ title, summary, whenEmpty, text, problems, warning, wraps, isHidden, children }: Props) {
  const titleId = useId();
  const editor = useRef<EditorView>(null);
  const chooser = useRef<HTMLInputElement>(null);
  const extension = useMemo(
    () => [jsonLanguage, lineNumbers(), placeholder(whenEmpty), wraps ? EditorView.lineWrapping : []],
    [whenEmpty, wraps],
  );
  const choose = async (input: HTMLInputElement) => {
    await loadFiles([...(input.files ?? [])], text);
    // Or choosing the same file again would be no change.
    input.value = '';
  };
  return (
    <section class="panel text" aria-labelledby={titleId} hidden={isHidden}>
      <div class="bar panel-bar">
        <h2 id={titleId}>{title}</h2>
        <div class="muted summary">{summary}</div>
        <div class="bar end">
          {children}
          <button type="button" class="small" onClick={() => chooser.current?.click()}>
            Open file
          </button>
        </div>
        <input ref={chooser} type="file" hidden onChange={(event) => choose(event.currentTarget)} />
      </div>
      <div class="card">
        <Editor
          label={title}
          value={text.value}
          onChange={(next) => {
            text.value = next;
          }}
          extension={extension}
          problems={problems}
          handle={editor}
        />
        <ProblemList problems={problems} editor={editor} withLines />
        {warning && <p class="problem is-warning">{warning}</p>}
        {isDragging.value && <p class="drop-cover">Drop to replace the {title.toLowerCase()}</p>}
      </div>
    </section>
  );
}
