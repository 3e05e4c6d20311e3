// The first click of a double click may remove its button, and bring another under the pointer. So the second counts only
// on the same control, and only if that is meant to be pressed again and again.

const REPEATABLE = 'input, summary, [aria-expanded], [aria-pressed], [data-repeats]';

function controlAt(target: EventTarget | null): Element | undefined {
  const control = (target as Element).closest?.('button, label, input, summary, [role="treeitem"]');
  return (control instanceof HTMLLabelElement ? control.control : control) ?? undefined;
}

export function ignoreDoubleClicks(): void {
  let first: Element | undefined;
  const onClick = (event: MouseEvent) => {
    const control = controlAt(event.target);
    if (event.detail <= 1) first = control;
    else if (control && !(control === first && control.matches(REPEATABLE))) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener('click', onClick, { capture: true });
}
