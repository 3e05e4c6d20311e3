// A message as a tree, in which the values that a selector reads are marked.
// biome-ignore-all lint/a11y/useFocusableInteractive: the tree holds the focus, and names its active row
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the tree handles the keys
import { useId, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { childrenOf } from '../messages/paths';
import { type Reader, readingsOf } from '../messages/readings';
import type { Message } from '../messages/sample';
import { formatCount, isScalar, plural, shorten } from '../model/words';
import { Icon } from '../ui/icon';
import { Value } from '../ui/summary';
import { PAGE, type Row, rowsOf, type Shape } from './rows';

/** A message with no more values than this needs no search box. */
const FEW_VALUES = 24;

interface Props {
  message: Message;
  reader?: Reader;
  /** Called for a plain value that is clicked. */
  onValue?: (row: Row) => void;
}

const countValues = (value: unknown): number =>
  childrenOf(value).reduce((sum, [, child]) => sum + countValues(child), 1);

function Label({ row: { part, path, value, isOpen, rest } }: { row: Row }) {
  if (rest !== undefined) return <span class="muted">and {formatCount(rest)} more</span>;
  const key = path.at(-1) ?? (part === 'headers' ? 'headers' : 'body');
  const size = plural(childrenOf(value).length, Array.isArray(value) ? 'item' : 'key');
  return (
    <span class="entry" title={typeof value === 'string' ? shorten(value, 1000) : undefined}>
      <span class="key">{shorten(`${key}`, 80) || '""'}:</span>{' '}
      {typeof value === 'object' && value !== null ? (
        !isOpen && <span class="muted">{size}</span>
      ) : (
        <Value value={value} longest={1000} />
      )}
    </span>
  );
}

/** A drag over a value selects its text, to be copied, and ends in a click. */
function isBeingSelected(row: HTMLElement): boolean {
  const selection = getSelection();
  return selection?.isCollapsed === false && row.contains(selection.anchorNode) && !row.ariaExpanded;
}

/** Scrolls the tree alone: `scrollIntoView` would move the page too. */
function show(tree: HTMLElement | null, selector: string): void {
  const row = tree?.querySelector<HTMLElement>(selector);
  if (!tree || !row) return;
  const spare = Math.max(tree.clientHeight - row.offsetHeight, 0);
  const isInSight = tree.scrollTop <= row.offsetTop && tree.scrollTop >= row.offsetTop - spare;
  if (!isInSight) tree.scrollTop = row.offsetTop - spare / 2;
}

export function Tree({ message, reader, onValue }: Props) {
  const [prefix, tree] = [useId(), useRef<HTMLDivElement>(null)];
  const [shape, setShape] = useState<Shape>({ toggled: new Map(), lengths: new Map(), search: '' });
  const [activeId, setActiveId] = useState<string>();
  const { rows, isFindCutShort } = useMemo(
    () => rowsOf(message, reader ? readingsOf(reader, message) : [], shape),
    [message, reader?.selector, shape],
  );
  const isLarge = useMemo(() => countValues(message.body ?? message.headers) > FEW_VALUES, [message]);
  const active = Math.max(
    rows.findIndex((row) => (activeId === undefined ? row.isRead : row.id === activeId)),
    0,
  );
  useLayoutEffect(() => show(tree.current, '.is-active'), [rows[active]?.id, message, shape.search]);

  const isUsable = ({ value, path }: Row) =>
    onValue !== undefined && path.length > 0 && (value === null || isScalar(value));
  const use = (row: Row, at: number) => {
    setActiveId(row.rest === undefined ? row.id : rows[at - 1]?.id);
    const holder = row.id.slice(0, -1);
    if (row.rest !== undefined) {
      setShape({ ...shape, lengths: new Map(shape.lengths).set(holder, (shape.lengths.get(holder) ?? PAGE) + PAGE) });
    } else if (row.isOpen !== undefined) {
      setShape({ ...shape, toggled: new Map(shape.toggled).set(row.id, !row.isOpen) });
    } else if (isUsable(row)) onValue?.(row);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const row = rows[active];
    if (!row || event.altKey || event.ctrlKey || event.metaKey) return;
    const moves: Record<string, number> = {
      ArrowUp: active - 1,
      ArrowDown: active + 1,
      ArrowRight: row.isOpen ? active + 1 : active,
      ArrowLeft: rows.findLastIndex(({ depth }, at) => at < active && depth < row.depth),
      Home: 0,
      End: rows.length - 1,
    };
    const toggler = row.isOpen === undefined ? undefined : row.isOpen ? 'ArrowLeft' : 'ArrowRight';
    const target = moves[event.key];
    if (['Enter', ' ', toggler].includes(event.key)) use(row, active);
    else if (target === undefined) return;
    else setActiveId((rows[target] ?? row).id);
    event.preventDefault();
  };

  return (
    <div class={onValue ? 'message-tree is-compact' : 'message-tree'}>
      {(isLarge || shape.search !== '') && (
        <input
          type="search"
          aria-label="Find a key or a value"
          placeholder="Find a key or a value"
          value={shape.search}
          onInput={({ currentTarget }) => setShape({ ...shape, toggled: new Map(), search: currentTarget.value })}
        />
      )}
      {rows.length === 0 && <p class="muted">{shape.search ? 'Nothing found.' : 'The message is empty.'}</p>}
      {rows.length > 0 && (
        <div
          ref={tree}
          role="tree"
          aria-label="Message"
          aria-activedescendant={`${prefix}-${active}`}
          tabIndex={0}
          onKeyDown={onKeyDown}
        >
          {rows.map((row, at) => (
            <div
              key={row.id}
              id={`${prefix}-${at}`}
              role="treeitem"
              aria-level={row.depth + 1}
              aria-expanded={row.isOpen}
              class={[row.isRead && 'is-read', at === active && 'is-active', isUsable(row) && 'is-usable']
                .filter(Boolean)
                .join(' ')}
              style={{ '--depth': row.depth }}
              onClick={({ currentTarget }) => isBeingSelected(currentTarget) || use(row, at)}
            >
              <span class="twisty">{row.isOpen !== undefined && <Icon name="chevron" />}</span>
              <Label row={row} />
              {row.isRead && <span class="tag">read</span>}
              {isUsable(row) && <Icon name="plus" />}
            </div>
          ))}
        </div>
      )}
      {isFindCutShort && <p class="footnote">There are more. Type more of it to find them.</p>}
    </div>
  );
}
