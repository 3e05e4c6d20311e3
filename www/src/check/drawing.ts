// A header or a path, with its values cut into cells.

/** How many of a cell's valid messages something is true of. */
export type Extent = 'all' | 'some' | 'none' | 'undecided';

export interface Cell {
  /** A value, the numbers between two values, or all that is no such cell: `absent` and `other`. */
  kind: 'value' | 'interval' | 'rest';
  label: string;
  /** The cell as a selector. */
  condition: string;
  /** False if the schema allows no message in it. */
  isValid: boolean;
  /** One for each selector. */
  taken: Extent[];
  gap: Extent;
  overlap: Extent;
}

export interface Drawing {
  title: string;
  shape: 'line' | 'row';
  /** The selectors, in the order of each cell's `taken`. */
  labels: string[];
  cells: Cell[];
}
