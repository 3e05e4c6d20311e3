// The typed values of cold calls. `wasm/src/crossing.rs` has the other side.
import type { Diagnostic, Span } from '../errors/diagnostic.js';

/** A string, or its UTF-16 units as bytes if it holds a lone surrogate, which a Rust `String` would lose. */
export type WireText = string | Uint8Array;

const LONE_SURROGATE = /\p{Surrogate}/u;

export function wire(text: string): WireText {
  if (!LONE_SURROGATE.test(text)) return text;
  const units = new Uint16Array(text.length);
  for (let at = 0; at < text.length; at++) units[at] = text.charCodeAt(at);
  return new Uint8Array(units.buffer);
}

/** Each unit is an argument, and takes stack. */
const UNITS_AT_ONCE = 4096;

export function revive(text: WireText): string {
  if (typeof text === 'string') return text;
  const units = new Uint16Array(text.slice().buffer);
  let revived = '';
  for (let at = 0; at < units.length; at += UNITS_AT_ONCE) {
    revived += String.fromCharCode(...units.subarray(at, at + UNITS_AT_ONCE));
  }
  return revived;
}

/** A selector's stored form, without the version. */
export interface Part {
  readonly kind: string;
  readonly source?: WireText;
  readonly coerce?: ReadonlyMap<WireText, string>;
  readonly scope?: string;
  readonly protocol?: string;
  readonly header?: WireText;
  readonly parts?: readonly Part[];
}

/** What a selector was made from. JMS text with no options, which most are, stands alone. */
export type Definition = string | Part;

export function wireDefinition(definition: Definition): WireText | Part {
  return typeof definition === 'string' ? wire(definition) : definition;
}

/** `Limits`, with nothing left to a default. */
export interface Bounds {
  readonly maxLength: number;
  readonly maxDepth: number;
}

/** A definition with the limits that it is compiled under. */
export interface Recipe {
  readonly definition: Definition;
  readonly bounds: Bounds;
}

export interface Problem extends Omit<Diagnostic, 'fix'> {
  fix?: { span: Span; text: WireText };
}

export function toDiagnostic({ fix, ...rest }: Problem): Diagnostic {
  return fix ? { ...rest, fix: { span: fix.span, text: revive(fix.text) } } : rest;
}

/** What a cold call throws for a fault in what it was given. */
export interface Failure {
  problem: Problem;
  source: WireText;
  path?: WireText[];
}
