// The analyser's own instance, which only the entries `check` and `translate` load. `wasm/src/check.rs` has the other side.
import loadModule from '#check.wasm';
import makeGlue, { type Glue } from '../generated/check.js';
import type { Syntax } from '../selector/syntaxes.js';
import { type Part, type Problem, revive, type WireText, wire } from './crossing.js';
import { Workshop } from './workshop.js';

type Definition = WireText | Part;

/** An object is a Map, and null is undefined. */
export type WireValue = undefined | boolean | number | bigint | WireText | WireValue[] | Map<WireText, WireValue>;

export interface WireWitness {
  headers: Map<WireText, WireValue>;
  body: Map<WireText, WireValue> | WireValue[] | undefined;
  placeholders: WireText[];
}

interface Decision<Found> {
  verdict: 'proved' | 'refuted' | 'undecided';
  reason?: string;
  found: Found[];
}

/** Selectors are named by their positions. */
interface Checked {
  ok: boolean;
  names: WireText[];
  coverage: Decision<[WireWitness, selector: WireText | undefined]>;
  /** One for each gap. */
  covers: ([Syntax, source: WireText] | undefined)[];
  exclusivity: Decision<[WireWitness, pair: [number, number]]>;
  unreachable: number[];
  undecided: [selectors: number[], reason: string] | undefined;
  warnings: WireWarning[];
}

/** It has no selector if it is about the schema. */
export type WireWarning = [selector: number | undefined, Problem];

type Relation = 'equivalent' | 'narrower' | 'wider' | 'different';

interface Compared {
  relation: Relation | 'undecided';
  undecided: [possible: Relation[], reason: string] | undefined;
  lost: WireWitness | undefined;
  gained: WireWitness | undefined;
  warnings: WireWarning[];
}

interface WireSchema {
  type?: string | string[];
  enum?: WireText[];
  examples?: WireText[];
  properties?: Map<WireText, WireSchema>;
  required?: WireText[];
  patternProperties?: Map<string, boolean>;
  items?: WireSchema;
}

export interface Inferred {
  type?: string | string[];
  enum?: string[];
  examples?: string[];
  properties?: Record<string, Inferred>;
  required?: string[];
  patternProperties?: Record<string, boolean>;
  items?: Inferred;
}

export interface Settings {
  /** Both as JSON text. */
  schema: string | undefined;
  eventSchema: string | undefined;
  within: Definition | undefined;
  maxSteps: number | undefined;
}

export const analyser = new Workshop<Glue>(loadModule, makeGlue);

export const wireSchema = (schema: string | undefined) => (schema === undefined ? undefined : wire(schema));

export function checkDefinitions(
  definitions: Definition[],
  { schema, eventSchema, within, maxSteps }: Settings,
  required: readonly string[],
  maxFindings: number | undefined,
): Checked {
  return analyser.call((glue) =>
    glue.check(definitions, wireSchema(schema), wireSchema(eventSchema), within, required, maxSteps, maxFindings),
  );
}

export function compareDefinitions(
  before: Definition,
  after: Definition,
  { schema, eventSchema, within, maxSteps }: Settings,
): Compared {
  return analyser.call((glue) =>
    glue.compare(before, after, wireSchema(schema), wireSchema(eventSchema), within, maxSteps),
  );
}

export function inferFromDefinitions(definitions: Definition[], isOfEvents: boolean): Inferred {
  return toInferred(analyser.call((glue) => glue.infer_schema(definitions, isOfEvents)));
}

function toInferred({
  type,
  enum: listed,
  examples,
  properties,
  required,
  patternProperties,
  items,
}: WireSchema): Inferred {
  const entries = Array.from(properties ?? [], ([name, member]) => [revive(name), toInferred(member)]);
  return {
    ...(type && { type }),
    ...(listed && { enum: listed.map(revive) }),
    ...(examples && { examples: examples.map(revive) }),
    ...(properties && { properties: Object.fromEntries(entries) }),
    ...(required && { required: required.map(revive) }),
    ...(patternProperties && { patternProperties: Object.fromEntries(patternProperties) }),
    ...(items && { items: toInferred(items) }),
  };
}
