import type { EditorView } from '@codemirror/view';
import { useState } from 'preact/hooks';
import { mend, reveal } from '../editor/editor';
import type { Problem } from '../model/compile';
import { Icon } from './icon';
import { More } from './more';
import { Prose } from './prose';

const MOST_SHOWN = 4;

interface Props {
  problems: Problem[];
  editor: { current: EditorView | null };
  /** Leads each with a link to its line. */
  withLines?: boolean;
}

/** An editor's errors and warnings, written out under it: a tooltip alone would need a mouse. */
export function ProblemList({ problems, editor, withLines }: Props) {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <div class="problems" aria-live="polite">
      {problems.slice(0, isOpen ? undefined : MOST_SHOWN).map((problem, at) => (
        <div key={at} class={`problem is-${problem.severity}`}>
          <Icon name={problem.severity} />
          <p>
            <span class="unseen">{problem.severity}: </span>
            {withLines && problem.line !== undefined && (
              <>
                <button type="button" class="link" onClick={() => reveal(editor.current, problem.span?.start ?? 0)}>
                  Line {problem.line}
                </button>
                {': '}
              </>
            )}
            <Prose text={problem.message} />
            {problem.help && (
              <span class="help">
                <Prose text={problem.help} />
              </span>
            )}
          </p>
          {problem.fix && (
            <button type="button" class="small" onClick={() => mend(editor.current, problem)}>
              Fix
            </button>
          )}
        </div>
      ))}
      <More hidden={problems.length - MOST_SHOWN} isOpen={isOpen} onToggle={setIsOpen} />
    </div>
  );
}
