import { useId } from 'preact/hooks';

interface Props<T extends string> {
  label: string;
  value: T;
  /** The text for each value. */
  options: Record<T, string>;
  onChange: (value: T) => void;
}

/** Radio buttons, drawn as one segmented control. */
export function Segments<T extends string>({ label, value, options, onChange }: Props<T>) {
  const group = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {(Object.keys(options) as T[]).map((option) => (
        <label key={option}>
          <input type="radio" name={group} checked={option === value} onChange={() => onChange(option)} />
          <span>{options[option]}</span>
        </label>
      ))}
    </div>
  );
}

/** `lockedBy` says why it cannot be changed now. */
export function Select<T extends string>({
  label,
  value,
  options,
  onChange,
  lockedBy,
}: Props<T> & { lockedBy?: string | undefined }) {
  return (
    <select
      aria-label={label}
      value={value}
      disabled={lockedBy !== undefined}
      title={lockedBy}
      onChange={(event) => onChange(event.currentTarget.value as T)}
    >
      {(Object.keys(options) as T[]).map((option) => (
        <option key={option} value={option}>
          {options[option]}
        </option>
      ))}
    </select>
  );
}
