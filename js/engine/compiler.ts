// The workshop's calls on one selector.

import type { Diagnostic, Span } from '../errors/diagnostic.js';
import { OutOfMemory, SelectorError } from '../errors/error.js';
import { DEFAULT_LIMITS } from '../generated/constants.js';
import type { Glue } from '../generated/engine.js';
import type { Source } from '../headers.js';
import {
  type Bounds,
  type Definition,
  type Part,
  type Problem,
  type Recipe,
  revive,
  toDiagnostic,
  type WireText,
  wire,
  wireDefinition,
} from './crossing.js';

import { workshop } from './instances.js';
import { Places } from './places.js';
import { type Bytecode, Program } from './program.js';
import { withSurvey } from './survey.js';

interface Compiled extends Bytecode {
  source?: WireText;
}

/** One clause of an explanation. Its parts follow it. */
export interface Finding {
  span: Span;
  result?: boolean;
  reason?: string;
  help?: string;
  parts: number;
}

/** Throws if a source that is still being written or copied has passed a limit. Only then does it cost a call. */
export function checkSize(length: number, depth: number, bounds: Bounds): void {
  if (length > bounds.maxLength || depth > bounds.maxDepth) {
    workshop.call((glue) => glue.check_size(length, depth, bounds));
  }
}

/** Parses a recipe. A selector that the memory cannot hold is over a limit, as one that is too long is. */
function parsing<Result>(
  { definition, bounds }: Recipe,
  call: (glue: Glue, definition: unknown, limits: unknown, memory: WebAssembly.Memory) => Result,
): Result {
  checkSize(textOf(definition)?.length ?? 0, 0, bounds);
  try {
    const limits = bounds === DEFAULT_LIMITS ? undefined : bounds;
    return workshop.call((glue, memory) => call(glue, wireDefinition(definition), limits, memory));
  } catch (error) {
    if (!(error instanceof OutOfMemory)) throw error;
    const message = 'too large for the memory that is left';
    throw new SelectorError({ code: 'limit', message, help: 'shorten it, or split it into several selectors' });
  }
}

function textOf(definition: Definition): string | undefined {
  const source = typeof definition === 'string' ? definition : definition.source;
  return typeof source === 'string' ? source : undefined;
}

/** Compiles a selector to run alone. `literals` is where a template put its values. */
export function compile(recipe: Recipe, literals?: number[]): { program: Program; source: string } {
  const known = textOf(recipe.definition);
  const compiled: Compiled = parsing(recipe, (glue, definition, limits) =>
    glue.compile(definition, limits, literals && Uint32Array.from(literals), known === undefined),
  );
  return { program: new Program(compiled), source: known ?? revive(compiled.source as WireText) };
}

/**
 * Compiles a selector for a set or a queue. `orderBy` is the header that names a sequential consumer's lanes. The
 * filing is good until the next is made.
 */
export function file(recipe: Recipe, orderBy?: string): Uint32Array {
  return parsing(recipe, (glue, definition, limits, memory) => {
    const length = glue.file(definition, limits, orderBy && wire(orderBy));
    return new Uint32Array(memory.buffer, glue.output_address(), length);
  });
}

export function disassemble(definition: Definition): string {
  return workshop.call((glue) => glue.disassemble(wireDefinition(definition)));
}

/** A schema as JSON text. */
export interface SchemaText {
  readonly text: string;
  readonly isOfEvents: boolean;
}

/** Throws if it is not a schema. */
export function checkSchema({ text, isOfEvents }: SchemaText): void {
  workshop.call((glue) => glue.check_schema(text, isOfEvents));
}

export function findWarnings(definition: Definition, schema: SchemaText | undefined): Diagnostic[] {
  const problems: Problem[] = workshop.call((glue) =>
    glue.warnings(wireDefinition(definition), schema?.text, schema?.isOfEvents ?? false),
  );
  return problems.map(toDiagnostic);
}

/** What a selector reads. `ofInputs` has a name or a path for each input. */
export function findPlaces(definition: Definition): Record<'names' | 'paths' | 'ofInputs', readonly string[]> {
  const lists: WireText[][] = workshop.call((glue) => glue.places(wireDefinition(definition)));
  const [names = [], paths = [], ofInputs = []] = lists.map((list) => Object.freeze(list.map(revive)));
  return { names, paths, ofInputs };
}

/** The strings of which a header must be one for the selector to match, if it says so plainly. */
export function findRequiredTexts(definition: Definition, header: string): string[] | undefined {
  const texts: WireText[] | undefined = workshop.call((glue) =>
    glue.required_texts(wireDefinition(definition), header),
  );
  return texts?.map(revive);
}

export function findReasons(definition: Definition, source: Source): Finding[] {
  const wired = wireDefinition(definition);
  const places = new Places(workshop.call((glue) => glue.plan_explaining(wired)));
  return withSurvey(places, source, (...frame) => workshop.call((glue) => glue.explain(wired, ...frame)));
}

export function store(definition: Definition): Part & { version: number } {
  return workshop.call((glue) => glue.store(wireDefinition(definition)));
}

/** Throws unless this release reads stored selectors of this version. */
export function checkVersion(version: unknown): void {
  workshop.call((glue) => glue.check_version(typeof version === 'number' ? { version } : {}));
}

/** Checks the rest of a stored selector, which must hold no getter or proxy. */
export function restore(stored: unknown): Part {
  return workshop.call((glue) => glue.restore(stored));
}

/** The limits of a join, from those of its parts. */
export function joinBounds(parts: Bounds[]): Bounds {
  const distinct = [...new Set(parts)];
  if (distinct.every((bounds) => bounds === DEFAULT_LIMITS)) return DEFAULT_LIMITS;
  return workshop.call((glue) => glue.join_limits(distinct));
}

/** The number that decimal text spells, as `coerce` reads it. */
export function parseNumber(text: string): number | bigint | undefined {
  return workshop.call((glue) => glue.parse_number(text));
}
