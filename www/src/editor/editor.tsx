// CodeMirror as a component.
import { closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching } from '@codemirror/language';
import { type Diagnostic, setDiagnostics } from '@codemirror/lint';
import { Compartment, type Extension } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap, tooltips } from '@codemirror/view';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Problem } from '../model/compile';
import { colouring } from './languages';
import { type Mark, marks, setMarks } from './marks';

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
  /** Applied again whenever it is another object. */
  extension: Extension;
  problems: Problem[];
  marks?: Mark[] | undefined;
  handle?: { current: EditorView | null };
}

/** Text longer than this is reported after a pause in the typing, as each report has all of it read again. */
const LONG_TEXT = 100_000;
const PAUSE_MS = 250;

const COMMON = [
  history(),
  highlightSpecialChars(),
  bracketMatching(),
  closeBrackets(),
  colouring,
  marks,
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
];

/** Makes the edit that a problem's `fix` gives. */
export function mend(view: EditorView | null, { fix }: Problem): void {
  if (fix) view?.dispatch({ changes: { from: fix.span.start, to: fix.span.end, insert: fix.text } });
  view?.focus();
}

function toDiagnostic(problem: Problem, length: number): Diagnostic {
  const { severity, message, help, span, fix } = problem;
  return {
    from: Math.min(span?.start ?? 0, length),
    to: Math.min(span?.end ?? 0, length),
    severity,
    message: help ? `${message}\n${help}` : message,
    actions: fix && [{ name: 'Fix', apply: (view) => mend(view, problem) }],
  };
}

/** Puts the cursor at an offset and shows it. */
export function reveal(view: EditorView | null, offset: number): void {
  view?.dispatch({ selection: { anchor: Math.min(offset, view.state.doc.length) }, scrollIntoView: true });
  view?.focus();
}

export function Editor(props: Props) {
  const { label, value, extension, problems, handle } = props;
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<{ view: EditorView; options: Compartment }>(null);
  const latest = useRef(props);
  latest.current = props;
  /** The text that the editor and its owner last agreed on. */
  const agreed = useRef(value);

  useLayoutEffect(() => {
    const options = new Compartment();
    let pause: ReturnType<typeof setTimeout> | undefined;
    const report = () => {
      clearTimeout(pause);
      pause = undefined;
      const text = view.state.doc.toString();
      if (text === agreed.current) return;
      agreed.current = text;
      latest.current.onChange(text);
    };
    const listener = EditorView.updateListener.of(({ docChanged, state }) => {
      if (!docChanged) return;
      clearTimeout(pause);
      if (state.doc.length < LONG_TEXT) report();
      else pause = setTimeout(report, PAUSE_MS);
    });
    const flush = () => {
      if (pause !== undefined) report();
    };
    const view = new EditorView({
      doc: agreed.current,
      parent: host.current ?? undefined,
      extensions: [
        COMMON,
        listener,
        EditorView.domEventHandlers({ blur: flush }),
        // Outside the panels, which would clip them.
        tooltips({ parent: document.getElementById('tooltips') ?? undefined }),
        options.of([]),
      ],
    });
    editor.current = { view, options };
    if (handle) handle.current = view;
    // In the capture phase, so as to come before the workspace is kept for a reload.
    addEventListener('pagehide', flush, { capture: true });
    return () => {
      removeEventListener('pagehide', flush, { capture: true });
      clearTimeout(pause);
      view.destroy();
    };
  }, [handle]);

  useLayoutEffect(() => {
    const attributes = EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' });
    editor.current?.view.dispatch({ effects: editor.current.options.reconfigure([extension, attributes]) });
  }, [extension, label]);

  useLayoutEffect(() => {
    const view = editor.current?.view;
    if (!view || value === agreed.current) return;
    agreed.current = value;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: value } });
  }, [value]);

  useLayoutEffect(() => {
    const view = editor.current?.view;
    const diagnostics = problems.map((problem) => toDiagnostic(problem, view?.state.doc.length ?? 0));
    view?.dispatch(setDiagnostics(view.state, diagnostics));
  }, [problems]);

  useLayoutEffect(() => editor.current?.view.dispatch({ effects: setMarks.of(props.marks ?? []) }), [props.marks]);

  return <div class="editor" ref={host} />;
}
