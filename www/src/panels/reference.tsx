import { useState } from 'preact/hooks';
import { drafts } from '../model/store';
import { SYNTAX_TITLES } from '../model/syntaxes';
import { draft } from '../model/workspace';
import { Segments } from '../ui/choice';
import { Dialog } from '../ui/dialog';
import { Prose } from '../ui/prose';
import { SYNTAX_GUIDES } from './guides';
import { addIfRoom, wantsFocus } from './selector-actions';

/** The forms of each syntax, any of which can be added as a selector. */
export function Reference({ onClose }: { onClose: () => void }) {
  const [syntax, setSyntax] = useState(drafts.peek().at(-1)?.syntax ?? 'jms');
  const { about, forms } = SYNTAX_GUIDES[syntax];
  const add = (source: string) => {
    onClose();
    wantsFocus.value = addIfRoom(draft('example', source, { syntax }));
  };
  return (
    <Dialog title="Syntax reference" onClose={onClose}>
      <Segments label="Syntax" value={syntax} options={SYNTAX_TITLES} onChange={setSyntax} />
      <p class="muted">
        <Prose text={about} />
      </p>
      <ul class="forms">
        {forms.map(([source, meaning]) => (
          <li key={source}>
            <code>{source}</code>
            <p class="muted">
              <Prose text={meaning} />
            </p>
            <button type="button" class="small" aria-label={`Add ${source}`} onClick={() => add(source)}>
              Add
            </button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
