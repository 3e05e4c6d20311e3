// A selector's logic, as `wasm/src/logic.rs` gives it.
import { type Definition, type WireText, wireDefinition } from './crossing.js';
import { workshop } from './instances.js';

export type Sign = '=' | '<>' | '<' | '<=' | '>' | '>=';
export type Place = readonly ['headers' | 'event', path: WireText[]];

export type Test =
  | readonly ['null']
  | readonly ['string', Sign, WireText]
  | readonly ['number', Sign, number]
  | readonly ['boolean', Sign, boolean]
  | readonly ['strings', WireText[]]
  | readonly ['numbers', number[]]
  /** The texts between its runs. */
  | readonly ['like', WireText[]];

export type Logic =
  | readonly ['constant', boolean]
  | readonly ['all' | 'any', Logic[]]
  | readonly ['not', Logic]
  /** Whether the place has a value that passes. Inside, UNKNOWN is FALSE. */
  | readonly ['some', Place, Logic]
  | readonly ['test', Place, Test];

/** Undefined if only the VM can decide it. */
export function findLogic(definition: Definition): Logic | undefined {
  return workshop.call((glue) => glue.logic(wireDefinition(definition)));
}
