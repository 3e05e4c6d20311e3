// 'message-selector/jit': selectors as generated JavaScript. No other entry makes code.
import { findLogic, type Logic } from '../engine/logic.js';
import { AS_SOURCE, eventIn, type HeaderSource } from '../headers.js';
import { recipeOf, type SelectorLike, toSelector } from '../selector/selector.js';
import { isPlain, TooLong, Writer } from './write.js';

type Matches = (headers: HeaderSource, body?: unknown) => boolean;

let made = 0;
/** Set once the runtime has refused, since each try may be reported as a breach of its policy. */
let isForbidden = false;

/**
 * The same answers as `selector.matches`, from generated JavaScript. The VM answers where the runtime forbids that, for a
 * selector with more than plain tests of names and paths, and for a message that is not a plain object of plain values.
 */
export function toFunction(selector: SelectorLike): Matches {
  const compiled = toSelector(selector);
  const byVm: Matches = (headers, body) => compiled.matches(headers, body);
  const logic = isForbidden ? undefined : findLogic(recipeOf(compiled).definition);
  try {
    return logic ? generate(logic, byVm) : byVm;
  } catch (error) {
    // A selector may also nest more deeply than the stack allows.
    if (error instanceof TooLong || error instanceof RangeError) return byVm;
    if (error instanceof SyntaxError) throw error;
    isForbidden = true;
    return byVm;
  }
}

function generate(logic: Logic, byVm: Matches): Matches {
  const writer = new Writer();
  const condition = writer.write(logic, true);
  const given = {
    byVm,
    eventIn,
    AS_SOURCE,
    INHERITED: Object.prototype,
    prototypeOf: Object.getPrototypeOf,
    hasOwn: Object.hasOwn,
  };
  const findEvent = `let event = eventIn(body, headers); if (event === undefined) event = headers;
    else if (!${isPlain('event')}) return byVm(headers, body);`;
  // Functions with one source would share what the engine learns of their reads, so each is numbered.
  // `body` is no parameter, since V8 takes as long to fill in a missing one as to run a small selector.
  const source = `'use strict'; // ${++made}
    const { ${Object.keys(given)} } = given;
    ${writer.constants.map((_, at) => `const constant${at} = constants[${at}];`).join(' ')}
    return function matches(headers) {
      const body = arguments.length > 1 ? arguments[1] : undefined;
      if (!${isPlain('headers')}) return byVm(headers, body);
      let value, isRare = false;
      try {
        ${writer.readsEvent ? findEvent : ''}
        const matched = ${condition};
        if (!isRare) return matched;
      } catch {}
      return byVm(headers, body);
    };`;
  return new Function('given', 'constants', source)(given, writer.constants);
}
